"""The JavaScript kit under /kit/.

Each of its three named addresses only points into a folder that is named after the kit's content.
So that folder can be cached for good, and an upgrade never mixes old modules with new.
"""

import gzip
from functools import cache
from pathlib import Path

from flask import Flask, Response, abort, request

from .responses import FOR_GOOD, etag_of, respond_if_changed

JAVASCRIPT = "text/javascript; charset=utf-8"

_BUNDLE = Path(__file__).parents[1] / "kit_bundle"
_NAMED = ("seahaven.js", "rules.js", "client.js")


def register(app: Flask) -> None:
    modules = _modules()

    @app.get("/kit/<path:name>")
    def kit(name: str) -> Response:
        plain, compressed = modules.get(name) or abort(404)
        caching = "no-cache" if name in _NAMED else FOR_GOOD
        # The same for every origin, so that no cache can keep a copy that some page cannot use.
        headers = {
            "Access-Control-Allow-Origin": "*",
            "Cache-Control": caching,
            "Vary": "Accept-Encoding",
        }
        if not request.accept_encodings["gzip"]:
            return respond_if_changed(plain, headers, JAVASCRIPT)
        return respond_if_changed(compressed, headers | {"Content-Encoding": "gzip"}, JAVASCRIPT)


@cache
def _modules() -> dict[str, tuple[bytes, bytes]]:
    files = {each.name: each.read_bytes() for each in _BUNDLE.glob("*.js")}
    folder = etag_of(repr(sorted(files.items())).encode())[:12]
    modules = {f"{folder}/{name}": text for name, text in files.items()}
    modules |= {name: f'export * from "./{folder}/{name}";\n'.encode() for name in _NAMED}
    return {name: (text, gzip.compress(text, mtime=0)) for name, text in modules.items()}
