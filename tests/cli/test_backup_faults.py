"""`backup` and `restore` when they are interrupted, run together, or meet unusual files."""

import os
import shutil
import signal
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from seahaven_towers.store import backups
from tests.support.callers import once_before
from tests.support.commands import complaint_of, invoke, output_of
from tests.support.reference import ROOT
from tests.support.servers import COMMAND, environment
from tests.support.services import wait_until

OLD = ROOT / "tests/data/releases/1.1.0/seahaven.sqlite"
IS_ROOT = os.geteuid() == 0


@pytest.fixture(autouse=True)
def in_a_folder_with_a_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(OLD, "seahaven.db")


def crashed(name, note):
    """Makes a database whose newest commit, this note, is only in its log."""
    with closing(sqlite3.connect(shutil.copyfile(OLD, "live.db"), isolation_level=None)) as live:
        live.executescript(f"PRAGMA journal_mode = WAL; CREATE TABLE notes AS SELECT '{note}' AS a")
        for suffix in ("", "-wal", "-shm"):
            shutil.copyfile(f"live.db{suffix}", f"{name}{suffix}")


def note_in(name, scratch):
    """As a server would find it if the command were killed now. It leaves the files alone."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    for file in scratch.parent.glob(f"{name}*"):
        shutil.copy(file, scratch)
    with closing(sqlite3.connect(scratch / name)) as connection:
        return connection.execute("SELECT a FROM notes").fetchone()[0]


def test_there_is_a_whole_database_at_every_step_of_a_restore(tmp_path, monkeypatch):
    crashed("seahaven.db", "old")
    crashed("backup.db", "new")
    seen = []

    def watched(step):
        def run(*arguments, **options):
            step(*arguments, **options)
            seen.append(note_in("seahaven.db", tmp_path / "seen"))

        return run

    with monkeypatch.context() as patch:
        for name in ("rename", "replace", "link"):
            patch.setattr(os, name, watched(getattr(os, name)))
        kept = output_of(invoke("restore", "backup.db")).rpartition("/")[2].strip()
    assert (set(seen[:-1]), seen[-1]) == ({"old"}, "new")
    assert note_in(kept, tmp_path / "seen") == "old"


def test_a_restore_keeps_the_owner_and_the_mode(tmp_path):
    owner = (4321, 4322) if IS_ROOT else (os.getuid(), os.getgid())
    os.chown("seahaven.db", *owner)
    (tmp_path / "seahaven.db").chmod(0o660)
    output_of(invoke("restore", OLD))
    for name in ("seahaven.db", "seahaven.db-use"):
        found = (tmp_path / name).stat()
        assert (found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)) == (*owner, 0o660)


def test_the_log_beside_an_empty_file_is_kept(tmp_path):
    crashed("seahaven.db", "old")
    log = (tmp_path / "seahaven.db-wal").read_bytes()
    (tmp_path / "seahaven.db").write_bytes(b"")
    assert "There is no database" in complaint_of(invoke("backup", "backup.db"))
    kept = output_of(invoke("restore", OLD)).split()[-1]
    assert "not a backup" in complaint_of(invoke("restore", kept))
    assert (tmp_path / f"{kept}-wal").read_bytes() == log


@pytest.mark.parametrize("logs", [(), ("-wal", "-shm"), ("-wal",)], ids=str)
def test_a_backup_in_a_read_only_folder_is_restored(tmp_path, logs):
    (folder := tmp_path / "backups").mkdir()
    crashed("backups/a.db", "new")
    if not logs:
        with closing(sqlite3.connect("backups/a.db")) as folding_the_log_in:
            folding_the_log_in.execute("SELECT a FROM notes")
    if "-shm" not in logs:
        (folder / "a.db-shm").unlink(missing_ok=True)
    for file in (*folder.iterdir(), folder):
        file.chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if IS_ROOT else []
    assert subprocess.run([*as_a_user, "touch", folder / "b"], capture_output=True).returncode
    command = [*as_a_user, COMMAND, "restore", folder / "a.db"]
    output_of(subprocess.run(command, env=environment(), capture_output=True, text=True))
    assert note_in("seahaven.db", tmp_path / "seen") == "new"


def test_of_two_backups_to_one_name_the_second_to_finish_is_refused(tmp_path, monkeypatch):
    once_before(monkeypatch, backups, "scratch_copy", lambda: output_of(invoke("backup", "a.db")))
    assert "already exists" in complaint_of(invoke("backup", "a.db"))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.db", "seahaven.db"]


@pytest.mark.slow
@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=str)
def test_a_backup_that_is_ended_leaves_no_copy_for_good(tmp_path, end):
    with closing(sqlite3.connect("seahaven.db")) as connection:
        connection.executescript(
            "CREATE TABLE filling AS WITH RECURSIVE n(a) AS"
            " (SELECT 1 UNION ALL SELECT a + 1 FROM n LIMIT 1000000) SELECT random() AS a FROM n;"
            " CREATE INDEX slow_to_check ON filling (a)"
        )
    shutil.copyfile(OLD, "small.db")
    command = [COMMAND, "backup", "a.db"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as backup:
        wait_until(lambda: any(tmp_path.glob(".copy-*/copy")), "the copy to begin")
        backup.send_signal(signal.SIGSTOP)
        output_of(invoke("backup", "b.db", database_url="sqlite:///small.db"))
        assert any(tmp_path.glob(".copy-*/copy")), "another backup took a copy that was in use"
        backup.send_signal(end)
        backup.send_signal(signal.SIGCONT)
    assert backup.returncode != 0
    if end is signal.SIGKILL:
        output_of(invoke("backup", "c.db", database_url="sqlite:///small.db"))
    assert (list(tmp_path.glob(".copy-*")), (tmp_path / "a.db").exists()) == ([], False)


def test_a_restore_leaves_a_backup_and_its_log_as_they_are(tmp_path):
    crashed("a.db", "new")
    (tmp_path / "a.db-shm").unlink()
    before = {file: file.read_bytes() for file in tmp_path.glob("a.db*")}
    output_of(invoke("restore", "a.db"))
    assert {file: file.read_bytes() for file in tmp_path.glob("a.db*")} == before
