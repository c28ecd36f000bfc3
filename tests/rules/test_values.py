import copy
import pickle
import subprocess
import sys

import pytest

from seahaven_towers.rules import Card, InvalidPosition, InvalidValue, Place, Position, deal
from tests.support.reference import DEALS


@pytest.mark.parametrize("text", ["TH", "th", "10h", "10♥", " tH\t", "T♡", "10♥\ufe0f", "\xa0TH"])
def test_spellings_of_a_card(text):
    card = Card(text)
    assert (card, card.rank, card.suit, card.name) == ("TH", 10, "H", "10 of hearts")


@pytest.mark.parametrize("text", ["", "T", "1H", "11H", "TX", "T H", "THH", "A\u017f", 7, None, []])
def test_what_is_no_card(text):
    with pytest.raises(InvalidValue, match="is not a card"):
        Card(text)


@pytest.mark.parametrize("text", ["column:10", "cell:4", "cell", "column:0\n", "column:-1", 3])
def test_what_is_no_place(text):
    with pytest.raises(InvalidValue, match="is not a place"):
        Place(text)


@pytest.mark.parametrize("known", DEALS, ids=lambda known: known["deal"])
def test_deals_match_pysolfc(known):
    assert deal(known["deal"]).to_dict() == known["position"]
    assert deal(int(known["deal"])) == Position.from_dict(known["position"])


@pytest.mark.parametrize("number", [0, -1, 10**20, "1.0", "1\n", "٣", "", True, 1.0, "9" * 5000])
def test_what_is_no_deal_number(number):
    with pytest.raises(InvalidValue, match="is not a deal number"):
        deal(number)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda p: p["columns"][0].__setitem__(0, "2H"), "2H is present twice; JD is missing"),
        (lambda p: p["columns"][0].clear(), "4D, 6D, JD, 9S, JS are missing"),
        (lambda p: p["foundations"].update(S=1), "AS is present twice"),
        (lambda p: p["foundations"].update(S=14), "Foundation S must be an integer from 0 to 13"),
        (lambda p: p["foundations"].pop("S"), "must be C, D, H and S"),
        (lambda p: p["columns"].pop(), "Found 9 columns; a position of seahaven needs 10"),
        (lambda p: p["cells"].pop(), "Found 3 cells; a position needs 4"),
        (lambda p: p["columns"][0].append("1X"), "'1X' is not a card"),
        (lambda p: p.pop("cells"), "A position needs columns"),
    ],
)
def test_a_bad_position_names_its_fault(spoil, message):
    data = deal(1).to_dict()
    spoil(data)
    with pytest.raises(InvalidPosition, match=message):
        Position.from_dict(data)


def test_positions_can_be_copied_and_sent_between_processes():
    assert pickle.loads(pickle.dumps(deal(1))) == copy.deepcopy(deal(1)) == deal(1)


def test_the_rules_load_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); import seahaven_towers.rules;"
        "print({name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.strip() == "{'seahaven_towers'}"


def test_a_deal_number_is_taken_as_it_is_typed_and_as_any_integer():
    class Integer:  # As NumPy's are: no subclass of int.
        def __index__(self):
            return 32_000

    assert {deal(each) for each in ("#32000", "32,000", " # 32,000 ", Integer())} == {deal(32_000)}
    assert deal("99,999,999,999,999,999,999") == deal(10**20 - 1)
    for ambiguous in (
        "1.5",
        "1-100",
        "2026-12-27",
        "1,000.000",
        "3,2000",
        "32,00",
        "##7",
        "999,999,999,999,999,999,999",
    ):
        with pytest.raises(InvalidValue):
            deal(ambiguous)


def test_deal_numbers_as_people_type_them():
    typed = {"12 345": 12345, "12.345": 12345, "1234-5678": 12345678, "Game #7": 7, "ms7": 7}
    typed |= {"deal 1\u202f000\u202f000": 10**6, "MS31999": 31999, "Game no. 7": 7}
    assert {text: deal(text) for text in typed} == {text: deal(n) for text, n in typed.items()}
    with pytest.raises(InvalidValue, match="another shuffle"):
        deal("ms32000")
