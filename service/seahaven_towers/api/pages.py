"""What is served for people rather than programs: the game, the reference and the spec."""

from pathlib import Path
from urllib.parse import quote

from flask import Flask, Response, abort, redirect, request
from flask.typing import ResponseReturnValue
from flask_swagger_ui import get_swaggerui_blueprint

from .kit import JAVASCRIPT
from .responses import respond, respond_if_changed, to_json
from .spec import spec, spec_yaml

_WEB = Path(__file__).parents[1] / "web"
# Not `mimetypes`: on Windows it can call a script plain text, and browsers then refuse the module.
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": JAVASCRIPT,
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
    found = (file for file in _WEB.rglob("[!._]*") if file.suffix in _MEDIA_TYPES)
    assets = {file.relative_to(_WEB).as_posix(): file for file in found}
    index = assets.pop("index.html")

    @app.get("/")
    def page() -> Response:
        return _serve(index)

    @app.get("/web/<path:name>")
    def asset(name: str) -> Response:
        return _serve(assets.get(name) or abort(404))

    @app.get("/openapi.yaml")
    def openapi_yaml() -> Response:
        # JSON is YAML too.
        servers = f"servers: {to_json(_servers()).decode()}" if request.script_root else ""
        return respond((spec_yaml() + servers).encode(), media_type="application/yaml")

    @app.get("/openapi.json")
    def openapi_json() -> Response:
        return respond(spec() | {"servers": _servers()} if request.script_root else spec())

    # Without `validatorUrl`, the reference would send the spec's address to an outside service.
    config: dict[str, object] = {
        "app_name": "Seahaven Towers API",
        "layout": "BaseLayout",
        "validatorUrl": None,
        "persistAuthorization": True,
    }
    # Addresses relative to /docs, so that they hold under any path prefix.
    reference = get_swaggerui_blueprint("docs", "openapi.json", config)
    reference.before_request(_tidy_reference_request)
    reference.after_request(_with_media_type)
    app.register_blueprint(reference, url_prefix="/docs")
    app.add_url_rule("/docs", "docs", app.view_functions["swagger_ui.show"])


def _servers() -> list[dict[str, str]]:
    return [{"url": quote(request.script_root)}]


def _serve(file: Path) -> Response:
    return respond_if_changed(file.read_bytes(), _PAGE_HEADERS, _MEDIA_TYPES[file.suffix])


def _tidy_reference_request() -> ResponseReturnValue | None:
    # Flask's file sending would answer these with a 416 or 412 that is not problem JSON.
    for header in ("HTTP_RANGE", "HTTP_IF_MATCH"):
        request.environ.pop(header, None)
    return redirect("../docs") if request.path in ("/docs/", "/docs/index.html") else None


def _with_media_type(response: Response) -> Response:
    media_type = _MEDIA_TYPES.get(Path(request.path).suffix)
    if media_type and response.status_code == 200:
        response.content_type = media_type
    return response
