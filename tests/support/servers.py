"""The real command, in processes of its own."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from .api import Api
from .processes import children_of, open_files_of
from .services import free_port, is_listening, wait_until

COMMAND = Path(sys.executable).with_name("seahaven-towers")
METRICS_TOKEN = "scraper"


def environment(**settings):
    """This process's environment with exactly these settings, as in `rate_limit="off"`."""
    settings = {name: value for name, value in settings.items() if value is not None}
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SEAHAVEN_")}
    return inherited | {f"SEAHAVEN_{name.upper()}": str(v) for name, v in settings.items()}


def run_command(*arguments, cwd=None, timeout=120, command=COMMAND, **settings):
    return subprocess.run(
        [command, *map(str, arguments)],
        env=environment(**settings),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
    )


def command_with(path, prelude):
    """Writes a program to run in place of `seahaven-towers`, which runs `prelude` first."""
    path.write_text(
        f"#!{sys.executable}\n{prelude}\nfrom seahaven_towers.cli import main\nmain()\n"
    )
    path.chmod(0o755)
    return path


def metrics_of(api):
    return api.with_token(METRICS_TOKEN).send("GET", "/metrics")


class Server:
    """`seahaven-towers serve`. It keeps its port and its log through restarts."""

    def __init__(self, directory, workers=1, command=COMMAND, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = directory / f"server-{self.port}.log"
        self.workers, self.command = workers, command
        self.settings = {"rate_limit": "off", "metrics_token": METRICS_TOKEN, **settings}
        self.process = None
        self._http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)
        self.api = Api(self._http)

    def start(self, wait=True, **popen_options):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [self.command, "serve", "--port", str(self.port), "--workers", str(self.workers)],
                env=environment(**self.settings) | {"TMPDIR": str(self.log.parent)},
                cwd=self.log.parent,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **popen_options,
            )
        if wait:
            self.wait_until_up()
        return self

    def wait_until_up(self):
        wait_until(self._answers, "the server")

    def worker_pids(self):
        """The workers that accept connections. Each has a listening socket of its own."""
        pids, listening = children_of(self.process.pid), self.sockets(peer=0)
        return [pid for pid in pids if listening & open_files_of(pid)]

    def wait_for_workers(self):
        wait_until(lambda: len(self.worker_pids()) == self.workers, "every worker")
        return self.worker_pids()

    @contextmanager
    def client_of_each_worker(self):
        """Clients whose one connection each stays with a different worker."""
        pids, found = self.wait_for_workers(), {}
        with ExitStack() as stack:

            def connect():
                limits = httpx.Limits(keepalive_expiry=None)
                http = httpx.Client(base_url=self.url, timeout=30, trust_env=False, limits=limits)
                stream = stack.enter_context(http).get("/healthz").extensions["network_stream"]
                accepted = self.sockets(peer=stream.get_extra_info("client_addr")[1])
                found.update({pid: Api(http) for pid in pids if accepted & open_files_of(pid)})
                return len(found) == len(pids)

            wait_until(connect, "a connection to every worker")
            yield list(found.values())

    def most_megabytes(self):
        """The most memory that any of the workers has held."""
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in self.worker_pids())
        return max(int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) for status in statuses) / 1024

    def gauge(self, name, **labels):
        families = text_string_to_metric_families(metrics_of(self.api).text)
        samples = (sample for family in families for sample in family.samples)
        return next(it.value for it in samples if it[:2] == (f"seahaven_{name}", labels))

    def logged_requests(self):
        return [json.loads(line) for line in re.findall(r'\{"time".*\}', self.log.read_text())]

    def kill(self):
        """`kill -9` of the master and its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_until(lambda: not is_listening(self.port), "the port to close")

    def close(self):
        self._http.close()
        if self.process:
            self.kill()

    def sockets(self, peer):
        """The sockets between this port and another. A listening one has the peer 0."""
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        ends = (f"{self.port:04X}", f"{peer:04X}")
        return {f"socket:[{row[9]}]" for row in rows if (row[1][-4:], row[2][-4:]) == ends}

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self._http.get("/healthz").is_success
