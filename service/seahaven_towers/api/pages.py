"""What is served for people rather than programs: the game, the reference and the spec."""

from importlib.resources import files

from flask import Flask, Response, send_from_directory
from flask_swagger_ui import get_swaggerui_blueprint

from .responses import respond
from .spec import spec, spec_yaml

_WEB = str(files("seahaven_towers.web"))
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def register(app: Flask) -> None:
    @app.get("/")
    @app.get("/web/<path:name>")
    def page(name: str = "index.html") -> Response:
        response = send_from_directory(_WEB, name, conditional=False)
        response.headers["Content-Security-Policy"] = _PAGE_POLICY
        return response

    @app.get("/openapi.yaml")
    def openapi_yaml() -> Response:
        return respond(spec_yaml().encode(), media_type="application/yaml")

    @app.get("/openapi.json")
    def openapi_json() -> Response:
        return respond(spec())

    # Without `validatorUrl`, the reference would send the spec's address to an outside service.
    config = {"app_name": "Seahaven Towers API", "layout": "BaseLayout", "validatorUrl": None}
    app.register_blueprint(get_swaggerui_blueprint("/docs", "/openapi.json", config))
    app.add_url_rule("/docs", "docs", app.view_functions["swagger_ui.show"])
