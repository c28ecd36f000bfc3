"""One request as WSGI sees it: its environment, and its answer a piece at a time."""

import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from ..settings import SCRIPT_NAME
from .bodies import Body

PIECE_BYTES = 64 * 1024
PIECE_SECONDS = 0.05


def environ_of(scope: Mapping[str, Any]) -> WSGIEnvironment:
    """All of an ASGI request but its body."""
    path = unquote_to_bytes(scope["raw_path"]).decode("latin-1")
    if f"{path}/".startswith(f"{SCRIPT_NAME}/"):  # A proxy may pass the prefix on, or strip it.
        path = path.removeprefix(SCRIPT_NAME)
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": SCRIPT_NAME,
        "PATH_INFO": path,
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        key = name.decode("latin-1").upper().replace("-", "_")
        text = value.decode("latin-1")
        if b"_" in name and key.startswith(("X_FORWARDED", "CONTENT", "TRANSFER")):
            continue  # It would pass for a header that a proxy or the server has vouched for.
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = text
        else:
            key = f"HTTP_{key}"
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    environ.pop("HTTP_UPGRADE", None)  # Flask would look for a WebSocket route.
    return environ


class Exchange:
    """`begin` and `next_piece` run the application's code, so call them in a thread."""

    def __init__(self, app: WSGIApplication, environ: WSGIEnvironment, body: Body) -> None:
        self._app, self._environ, self._body = app, environ, body
        self._answer: Iterable[bytes] = ()
        self._chunks: Iterator[bytes] = iter(())
        self._length = -1
        self.status = 500
        self.headers: list[tuple[bytes, bytes]] = []
        self.finished = False
        self.broken_off = False

    def begin(self) -> bytes:
        """Ask the application, again for a long poll, and give the first piece."""
        self.close()
        self.finished = False
        self._body.rewind()
        self._environ["wsgi.input"] = self._body
        self._answer = self._app(self._environ, self._start_response)
        self._chunks = iter(self._answer)
        return self.next_piece()

    def next_piece(self) -> bytes:
        piece, deadline = b"", 0.0
        try:
            for chunk in self._chunks:
                piece += chunk
                deadline = deadline or time.monotonic() + PIECE_SECONDS  # It may have had to queue.
                if len(piece) == self._length:  # It came in one, so there is no need to come back.
                    break
                if len(piece) >= PIECE_BYTES or time.monotonic() > deadline:
                    return piece
        except ConnectionAbortedError:
            self.broken_off = True
        self.finished = True
        return piece

    def close(self) -> None:
        if hasattr(self._answer, "close"):
            self._answer.close()

    def _start_response(self, status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
        self.status = int(status[:3])
        self._length = int(dict(headers).get("Content-Length", -1))
        self.headers = [(name.encode(), value.encode("latin-1")) for name, value in headers]
