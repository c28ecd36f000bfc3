"""Starts, replaces and stops the worker processes, through granian."""

import asyncio
import ctypes
import gc
import multiprocessing
import os
import platform
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType
from typing import TYPE_CHECKING, Any
from wsgiref.types import WSGIApplication

from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server import MPServer
from granian.server.mp import WorkerProcess

from ..feed import notifications
from ..model.operator_error import OperatorError
from ..settings import Settings
from ..store import Database, database_at
from .change_listener import ChangeListener

if sys.platform != "win32":
    import resource
if TYPE_CHECKING:
    from .front import Front

MAX_CONNECTIONS = 12_000
"""For each worker. More wait until one closes."""
IDLE_SECONDS = 75
"""For a request's head to arrive. nginx keeps its idle connections for 60, and must close first."""
SHUTDOWN_SECONDS = 10
"""How long requests in flight get to finish."""

Load = Callable[[Settings, Database], WSGIApplication]

_GAUGE_SECONDS = 0.25
_PRESENCE_SLOTS = 1024
_M_MMAP_THRESHOLD = -3
_OTHER_FILES = 2000
"""For bodies, assets and the database."""

_LOGGING = {
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {},
}


class _Server(MPServer):
    """These are granian's own internals, so pyproject.toml caps its version."""

    # Read now, since granian replaces the handler. `nohup` sets it.
    _ignores_hangups = sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN

    @staticmethod
    @WorkerProcess.wrap_target  # type: ignore[untyped-decorator]
    def _spawn_asgi_worker(worker_id: int, front: Any, listening: Any, *more: Any) -> None:
        """On Linux each worker opens a socket. Opening it here is the one way to get at it."""
        address, opened = listening
        if address is not None:
            opened = address.build()
            _drop_stalled_readers(opened.get_fd())
        MPServer._spawn_asgi_worker.__wrapped__(worker_id, front, (None, opened), *more)

    def signal_handler_interrupt(self, *args: Any, **kwargs: Any) -> None:
        # Waking the main loop takes a lock that the code just interrupted may hold.
        if not self.interrupt_signal:
            self.interrupt_signal = True
            threading.Thread(target=self.main_loop_interrupt.set, daemon=True).start()

    def signal_handler_reload(self, *args: Any, **kwargs: Any) -> None:
        # SIGHUP means that the terminal has closed, which granian would take for a reload.
        if not self._ignores_hangups:
            self.signal_handler_interrupt()

    def _respawn_workers(self, workers: list[int], *args: Any, **kwargs: Any) -> None:
        if self.interrupt_signal:  # It came as a worker ended, and granian has cleared its wake-up.
            self.main_loop_interrupt.set()
            return
        # granian quits when a worker ends twice in 5.5 seconds. That suits one that raised as it
        # loaded, but a worker that was killed, as for lack of memory, must always be replaced.
        killed = [index for index in workers if self.wrks[index].inner.exitcode != 1]
        for index in workers:
            _forget_gauges(self.wrks[index].inner.pid)
        super()._respawn_workers(workers, *args, **kwargs)
        for index in killed:
            del self.respawned_wrks[index]

    def shutdown(self, exit_code: int = 0) -> None:
        # A supervisor may signal the workers too, and one that ends first has not failed.
        if self.interrupt_signal:
            self.interrupt_children.clear()
        super().shutdown(exit_code)  # type: ignore[no-untyped-call]


def load_api(settings: Settings, database: Database) -> WSGIApplication:
    # Imported in the worker, since prometheus_client looks for its directory when it is loaded.
    from ..api.app import build_app

    return build_app(settings, database)


def free_address(host: str, port: int) -> str:
    """The IP address of `host`. granian would quietly share a port that another of its kind has."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise OperatorError(f"Cannot listen on {host} port {port}: {cause}.") from None
    return str(address[0])


def run(load: Load, address: str, port: int, workers: int | None) -> None:
    server = _Server(
        "seahaven-towers",
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        # Left to find out which version a client speaks, it waits for a silent one for ever.
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(header_read_timeout=IDLE_SECONDS * 1000),
        backlog=4096,
        backpressure=_connections_allowed(),
        workers=workers or min(os.cpu_count() or 1, 4),
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=SHUTDOWN_SECONDS,
        log_level=LogLevels.warning,
        log_dictconfig=_LOGGING,
    )
    with TemporaryDirectory(prefix="seahaven-metrics-", dir=_metrics_home()) as metrics:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        seen_at = multiprocessing.RawArray(ctypes.c_double, _PRESENCE_SLOTS)
        loader = partial(_start_worker, load, metrics, seen_at)
        server.serve(target_loader=loader, wrap_loader=False)


def _connections_allowed() -> int:
    """Raises the limit on open files as far as is needed and allowed."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + _OTHER_FILES
    files = wanted if hard == resource.RLIM_INFINITY else min(hard, wanted)
    with suppress(ValueError):  # macOS has a lower limit than it reports.
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return min(MAX_CONNECTIONS, max(files - _OTHER_FILES, files // 3))


def _metrics_home() -> str | None:
    """Memory if possible: the files are mapped, so on a full disk they would crash a worker."""
    return "/dev/shm" if "TMPDIR" not in os.environ and os.access("/dev/shm", os.W_OK) else None


def _start_worker(
    load: Load, metrics: str, seen_at: "ctypes.Array[ctypes.c_double]"
) -> Callable[..., Any]:
    # Until granian sets its own, the handler inherited from the master would swallow this.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        # These are left to the master. With its SIGTERM close behind, the kernel may hand both to
        # another thread, and the main one, which alone runs Python's handlers, sleeps on.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    if master := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=(master.pid, metrics), daemon=True).start()
    # Late, for `load_api`'s reason.
    from ..api.admission.presence import Presence
    from .front import Front

    _give_large_blocks_back()
    settings = Settings.from_environment()
    database = database_at(settings.database_url)
    database.start_threads()
    listener = ChangeListener(partial(notifications.since, database))
    asyncio.get_event_loop().call_soon(_also_on_sigterm, listener.close)
    presence = Presence(seen_at) if settings.rate_limit else None
    front = Front(load(settings, database), listener, presence)
    _keep_gauges(front, database)
    gc.set_threshold(20_000)  # Few of a request's objects outlive it, so look seldom.
    gc.freeze()  # What is loaded now lives for good, and collections need not walk it again.
    return front


def _give_large_blocks_back() -> None:
    """Left to adapt, glibc would keep a search's tables for each thread that has made one."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def _also_on_sigterm(action: Callable[[], None]) -> None:
    """granian tells an application of a shutdown only after the requests have ended."""
    loop, granians = asyncio.get_running_loop(), signal.getsignal(signal.SIGTERM)

    def handle(number: int, frame: FrameType | None) -> None:
        assert callable(granians)
        granians(number, frame)
        loop.call_soon_threadsafe(action)

    signal.signal(signal.SIGTERM, handle)


def _drop_stalled_readers(listening: int) -> None:
    """granian has no time limit on writing, so the kernel's is set. Connections inherit it."""
    from .front import STALLED_READER_SECONDS

    with socket.fromfd(listening, socket.AF_INET, socket.SOCK_STREAM) as copy:
        copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_READER_SECONDS * 1000)


def _keep_gauges(front: "Front", database: Database) -> None:
    """Sampled, so that no request pays for them."""
    from ..api.monitoring import set_gauges

    asyncio.get_event_loop().call_later(_GAUGE_SECONDS, _keep_gauges, front, database)
    set_gauges(database.open_breakers(), front.heavy_requests, front.long_polls)


def _forget_gauges(worker_pid: int | None) -> None:
    """prometheus_client's `mark_process_dead` does not know our files' names."""
    for file in Path(os.environ["PROMETHEUS_MULTIPROC_DIR"]).glob(f"gauge_*_{worker_pid}-*"):
        file.unlink(missing_ok=True)


def _end_with(master_pid: int, metrics: str) -> None:
    """granian's workers would outlive a killed master, and keep its port."""
    while os.getppid() == master_pid:
        time.sleep(0.1)
    shutil.rmtree(metrics, ignore_errors=True)
    os._exit(1)
