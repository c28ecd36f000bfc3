"""A drawing as a PNG. Rendering it whole is slow, so each shape is rendered once and pasted."""

from functools import cache
from io import BytesIO

import resvg_py
from PIL import Image

from ...rules import Variant, deal
from .drawing import FELT, SHAPE_SIZE, WIDTH, Drawing, Shape, draw, svg_document

SCALE = 2
_MARGIN = 2
"""Around a shape's corner, for its outline."""


def as_png(drawing: Drawing) -> bytes:
    # A byte a pixel takes a third of the time to compress, and of the size.
    palette = _palette(drawing.variant)
    picture = _painted(drawing).quantize(palette=palette, dither=Image.Dither.NONE)
    file = BytesIO()
    picture.save(file, "PNG", compress_level=2)
    return file.getvalue()


def _painted(drawing: Drawing) -> Image.Image:
    picture = Image.new("RGB", (WIDTH * SCALE, drawing.height * SCALE), FELT)
    for shape, x, y in drawing.pieces:
        sprite = _sprite(shape)
        picture.paste(sprite, (round((x - _MARGIN) * SCALE), round((y - _MARGIN) * SCALE)), sprite)
    return picture


@cache  # There are about 440 shapes.
def _sprite(shape: Shape) -> Image.Image:
    width, height = (side + 2 * _MARGIN for side in SHAPE_SIZE)
    svg = svg_document(width, height, [shape.at(_MARGIN, _MARGIN)])
    png = resvg_py.svg_to_bytes(svg, zoom=SCALE, skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGBA")


@cache
def _palette(variant: Variant) -> Image.Image:
    """The colours of a drawing that has every kind of shape in it."""
    start = deal(1, variant)
    marked = {card for column in start.columns[::2] for card in column}
    return _painted(draw(start, marked)).quantize()
