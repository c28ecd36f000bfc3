"""What is served for people rather than programs: the game, the reference and the spec."""

import hashlib
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath

from flask import Flask, Response, abort, request
from flask_swagger_ui import get_swaggerui_blueprint

from .responses import respond
from .spec import spec, spec_yaml

# Not `mimetypes`: on Windows it can call a script plain text, and browsers then refuse the module.
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_PAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
}


def register(app: Flask) -> None:
    # A request's path is only ever a key here, so it cannot reach any other file.
    assets = dict(_assets(files("seahaven_towers.web")))
    index = assets.pop("index.html")

    @app.get("/")
    def page() -> Response:
        return _serve(index)

    @app.get("/web/<path:name>")
    def asset(name: str) -> Response:
        return _serve(assets.get(name) or abort(404))

    @app.get("/openapi.yaml")
    def openapi_yaml() -> Response:
        return respond(spec_yaml().encode(), media_type="application/yaml")

    @app.get("/openapi.json")
    def openapi_json() -> Response:
        return respond(spec())

    # Without `validatorUrl`, the reference would send the spec's address to an outside service.
    config = {"app_name": "Seahaven Towers API", "layout": "BaseLayout", "validatorUrl": None}
    reference = get_swaggerui_blueprint("/docs", "/openapi.json", config)
    reference.before_request(_ignore_ranges_and_preconditions)
    reference.after_request(_with_media_type)
    app.register_blueprint(reference)
    app.add_url_rule("/docs", "docs", app.view_functions["swagger_ui.show"])


def _assets(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.name.startswith((".", "_")):
            continue
        if entry.is_dir():
            yield from _assets(entry, f"{prefix}{entry.name}/")
        elif PurePosixPath(entry.name).suffix in _MEDIA_TYPES:
            yield prefix + entry.name, entry


def _serve(file: Traversable) -> Response:
    data = file.read_bytes()
    # From the content, since installers do not keep a file's time.
    tag = hashlib.sha256(data).hexdigest()[:24]
    headers = {**_PAGE_HEADERS, "ETag": f'"{tag}"'}
    if request.if_none_match.contains_weak(tag):
        return Response(status=304, headers=headers)
    return respond(data, headers=headers, media_type=_MEDIA_TYPES[PurePosixPath(file.name).suffix])


def _ignore_ranges_and_preconditions() -> None:
    # Flask's file sending would answer these with a 416 or 412 that is not problem JSON.
    for header in ("HTTP_RANGE", "HTTP_IF_MATCH"):
        request.environ.pop(header, None)


def _with_media_type(response: Response) -> Response:
    media_type = _MEDIA_TYPES.get(PurePosixPath(request.path).suffix)
    if media_type and response.status_code == 200:
        response.content_type = media_type
    return response
