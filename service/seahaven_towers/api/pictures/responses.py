"""Pictures as answers. A tag follows from the drawing, so a 304 costs no rendering."""

from flask import Response

from ..limits import Meter
from ..responses import BYTES, PLAIN_TEXT, own_type_or, respond_if_changed
from .drawing import Drawing
from .png import as_png

SVG, PNG = "image/svg+xml", "image/png"


def respond_with_svg(drawing: Drawing, caching: str) -> Response:
    headers = {"Content-Security-Policy": "default-src 'none'", **_cached(caching)}
    return respond_if_changed(drawing.svg().encode(), headers, own_type_or(PLAIN_TEXT, SVG))


def respond_with_png(drawing: Drawing, caching: str, meter: Meter) -> Response:
    def render() -> bytes:
        meter.picture()
        return as_png(drawing)

    media_type = own_type_or(BYTES, PNG)
    return respond_if_changed(drawing.svg().encode(), _cached(caching), media_type, render)


def _cached(caching: str) -> dict[str, str]:
    return {"Cache-Control": caching, "Vary": "Accept"}
