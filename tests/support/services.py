"""A PostgreSQL and a Redis of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class PostgreSQL:
    @staticmethod
    def programs():
        """The directory of the server's programs, which Debian keeps off the PATH."""
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        found = shutil.which("pg_ctl") or (debian and debian[-1])
        return Path(found).resolve().parent if found else None

    def __init__(self, fsync="off"):
        self.fsync = fsync
        self.port = free_port()
        self.directory = Path(tempfile.mkdtemp(prefix="seahaven-postgresql-"))
        self._numbers = count()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.directory, self._user)
        self._run("initdb", "--auth=trust", "--username=seahaven", "--encoding=UTF8", "--no-sync")
        self.start()

    def start(self):
        # Only a power cut needs fsync. With it, a restart would sync every earlier test's database.
        options = f"-h 127.0.0.1 -p {self.port} -k {self.directory} -c fsync={self.fsync}"
        self._run("pg_ctl", "start", "--wait", "--log", self.directory / "log", "-o", options)

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash."""
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    @contextmanager
    def stopped(self, mode="fast"):
        self.stop(mode)
        try:
            yield
        finally:
            self.start()

    @property
    def pid(self):
        return int((self.directory / "data/postmaster.pid").read_text().split()[0])

    def deadlocks(self):
        return (self.directory / "log").read_text().count("deadlock detected")

    def remove(self):
        self.stop("immediate")
        shutil.rmtree(self.directory)

    def new_database(self):
        """The URL of a new, empty database."""
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://seahaven@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self.programs() / program, "--pgdata", self.directory / "data", *arguments],
            user=self._user,
            cwd=self.directory,
            stdout=subprocess.DEVNULL,
            check=True,
        )


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port), "Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()
