"""Pictures as answers. A tag follows from the drawing, so a 304 costs no rendering."""

from flask import Response

from ..responses import BYTES, PLAIN_TEXT, own_type_or, respond_if_changed
from .drawing import Drawing
from .png import as_png

SVG, PNG = "image/svg+xml", "image/png"


def respond_with_svg(drawing: Drawing, caching: str) -> Response:
    headers = {"Content-Security-Policy": "default-src 'none'", "Cache-Control": caching}
    return respond_if_changed(drawing.svg().encode(), headers, own_type_or(PLAIN_TEXT, SVG))


def respond_with_png(drawing: Drawing, caching: str) -> Response:
    headers, media_type = {"Cache-Control": caching}, own_type_or(BYTES, PNG)
    return respond_if_changed(drawing.svg().encode(), headers, media_type, lambda: as_png(drawing))
