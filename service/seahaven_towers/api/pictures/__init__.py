"""A position as a picture. `drawing` lays it out and writes SVG; `png` rasterises the same."""
