import hashlib
import shutil
import subprocess
from io import BytesIO
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import Image, ImageChops

from seahaven_towers.api.pictures.drawing import draw
from seahaven_towers.api.pictures.png import as_png
from seahaven_towers.rules import Position, Variant, deal
from tests.support.reference import POSITIONS, layout

SVG = "{http://www.w3.org/2000/svg}"
LONG = layout(
    "QH TD QC JC KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S AS", "", "KH", "KD QD JD", cells="- KC"
)
ONE_PILE = layout(" ".join(rank + suit for rank in "A23456789TJQK" for suit in "CDHS"))
LONG_IN_FREECELL = layout(
    "5D 9C 7H 8C JD 5C KS QH JS TD 9S 8H 7C 6D 5S 4H 3C 2D AS",
    "",
    "KH QC JH",
    "KD QS 4S 4C 4D",
    "KC QD JC TH",
    "TS TC 9D 9H 8S 8D",
    "7S 7D 6S 6C 6H 5H",
    "3S",
    cells="- 2S 3D",
    variant="freecell",
)
BOARDS = {
    "deal": deal(1),
    "mid-game": Position.from_dict(POSITIONS[0]["position"]),
    "17 cards": LONG,
    "52 cards": ONE_PILE,
    "won": layout(),
    "Baker's Game": deal(1, "bakers_game"),
    "19 cards in FreeCell": LONG_IN_FREECELL,
}
each_board = pytest.mark.parametrize("position", BOARDS.values(), ids=BOARDS)


def picture(position):
    return ElementTree.fromstring(draw(position).svg())


def card_faces(svg):
    """What is drawn on each card or empty place, by its top left corner."""
    faces = {}
    for shape in svg[3:]:
        if shape.tag == f"{SVG}rect":
            face = faces[float(shape.get("x")), float(shape.get("y"))] = []
        elif faces:
            face.append(shape.get("d"))
    return faces


@each_board
def test_it_needs_nothing_from_outside(position):
    for element in picture(position).iter():
        assert element.tag.removeprefix(SVG) in {"svg", "title", "desc", "rect", "path"}
        for name, value in element.attrib.items():
            assert name != "style"
            assert not name.startswith("on")
            assert "href" not in name
            assert "url(" not in value


@each_board
def test_every_card_lies_inside_and_the_height_fits_the_longest_column(position):
    svg = picture(position)
    width, height = int(svg.get("width")), int(svg.get("height"))
    assert (width, svg.get("viewBox")) == (400, f"0 0 400 {height}")
    boxes = [
        [float(box.get(name)) for name in ("x", "y", "width", "height")]
        for box in svg.findall(f"{SVG}rect")[1:]
    ]
    assert len(boxes) == 8 + sum(len(column) or 1 for column in position.columns)
    assert all(x > 0 and y > 0 and x + across < width for x, y, across, _ in boxes)
    assert 0 < height - max(y + down for _, y, _, down in boxes) <= 12


def test_each_card_has_its_own_face_and_lies_in_its_place():
    pile = [tuple(face[:2]) for face in card_faces(picture(ONE_PILE)).values()][8:60]
    names = dict(zip(pile, ONE_PILE.columns[0], strict=True))
    assert len(names) == 52

    faces = card_faces(picture(LONG))
    top = min(y for _, y in faces)
    seen = {corner: names.get(tuple(faces[corner][:2])) for corner in sorted(faces)}
    top_row = [card for (_, y), card in seen.items() if y == top]
    assert top_row == [None, "KC", None, None, "TC", "9D", "JH", None]
    columns = [
        tuple(card for (x, y), card in seen.items() if card and x == left and y > top)
        for left in sorted({x for x, _ in seen})
    ]
    assert tuple(columns) == LONG.columns


def test_the_text_alternative_gives_the_position():
    svg = picture(layout("KS QS", "", "KH", cells="- KC"))
    assert svg.get("role") == "img"
    assert svg.findtext(f"{SVG}title") == "Seahaven Towers: 48 of 52 cards on the foundations"
    words = svg.findtext(f"{SVG}desc")
    assert (
        "Foundations: Queen of clubs, King of diamonds, Queen of hearts, Jack of spades." in words
    )
    assert "Cell 0: empty. Cell 1: King of clubs." in words
    assert "Column 0: King of spades, Queen of spades. Column 1: empty." in words


def test_eight_columns_are_spread_evenly_and_every_card_shows_its_rank_and_suit():
    corners = list(card_faces(picture(LONG_IN_FREECELL)))[8:]
    lefts = sorted({x for x, _ in corners})
    assert (len(lefts), lefts[0], lefts[-1] + 36) == (8, 6.5, 400 - 6.5)
    assert {right - left for left, right in pairwise(lefts)} <= {50, 50.5}
    tops = [y for x, y in corners if x == lefts[0]]
    assert [below - above for above, below in pairwise(tops)] == [23] * 18


def test_the_title_names_the_variant():
    titles = [picture(deal(1, variant)).findtext(f"{SVG}title") for variant in Variant]
    names = ["Seahaven Towers", "Relaxed Seahaven", "Baker's Game", "FreeCell"]
    assert [title.partition(":")[0] for title in titles] == names


def test_a_png_of_freecell_shows_two_reds_and_two_blacks():
    position = layout("KC", "KD", "KH", "KS", variant="freecell")
    png = Image.open(BytesIO(as_png(draw(position)))).convert("RGB")
    corners = list(card_faces(picture(position)))[8:12]
    inks = [png.getpixel((2 * (x + 18), 2 * (y + 35))) for x, y in corners]  # In the large pip.
    clubs, diamonds, hearts, spades = inks
    assert len(set(inks)) == 4
    assert max(*clubs, *spades) < 64
    assert all(red > 192 and max(others) < 64 for red, *others in (diamonds, hearts))


def test_a_picture_that_callers_keep_for_good_does_not_change():
    assert hashlib.sha256(draw(deal(1)).svg().encode()).hexdigest().startswith("72343ee06e0bfd95")


def test_a_won_board_says_so():
    assert picture(layout()).findtext(f"{SVG}title") == "Seahaven Towers: won"


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="needs rsvg-convert")
@each_board
def test_it_renders(position):
    svg = draw(position).svg().encode()
    result = subprocess.run(["rsvg-convert"], input=svg, capture_output=True, check=True)
    assert result.stdout.startswith(b"\x89PNG")


@each_board
def test_the_png_looks_as_the_svg_does(position):
    drawing = draw(position, {*position.columns[0][-2:], *filter(None, position.cells)})
    whole = resvg_py.svg_to_bytes(drawing.svg(), background="#14504f", width=800)
    pasted, rendered = (Image.open(BytesIO(png)).convert("RGB") for png in (as_png(drawing), whole))
    assert pasted.size == rendered.size == (800, 2 * drawing.height)
    assert ImageChops.difference(pasted, rendered).convert("L").getextrema()[1] < 64


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_a_games_picture_marks_what_moved_and_has_a_tag(guest, kind):
    game = guest.new_game(deal=1)

    def picture(**options):
        return guest.send("GET", f"{game}/board.{kind}", **options)

    dealt = picture()
    assert dealt.headers["Cache-Control"] == "private, no-cache"
    unchanged = {"If-None-Match": dealt.headers["ETag"]}
    assert picture(headers=unchanged).status_code == 304
    assert picture(highlight="last").content == dealt.content
    guest.post(f"{game}/moves", {"card": "8C"})
    assert picture(headers=unchanged, version=0).status_code == 304
    plain, marked = picture(headers=unchanged), picture(highlight="last")
    assert len({each.content for each in (dealt, plain, marked)}) == 3
    assert len({each.headers["ETag"] for each in (dealt, plain, marked)}) == 3
    assert kind == "png" or "Just moved: 8 of clubs." in marked.text
    assert picture(highlight="first").json()["errors"].keys() == {"highlight"}


@pytest.mark.parametrize(("kind", "media_type"), [("svg", "image/svg+xml"), ("png", "image/png")])
def test_a_deals_picture_needs_no_token_and_keeps_for_good(api, guest, kind, media_type):
    picture = api.send("GET", f"/v1/deals/2/board.{kind}")
    assert picture.headers["Content-Type"].startswith(media_type)
    assert "immutable" in picture.headers["Cache-Control"]
    untouched = guest.new_game(deal=2, rules={"autoplay": False})
    assert picture.content == guest.send("GET", f"{untouched}/board.{kind}").content


def test_a_deal_as_text_starts_the_same_position(api):
    text = api.send("GET", "/v1/deals/7/board.txt").text
    start = api.post("/v1/validate", {"board": text, "rules": {"autoplay": False}})
    assert start["position"] == api.get("/v1/deals/7")["position"]
