"""The kit's rules give what the server's do, over seeded positions from every stage of play."""

import json
import random
import subprocess
from dataclasses import asdict
from itertools import islice, product
from pathlib import Path

import pytest

from seahaven_towers.rules import (
    IllegalMove,
    MoveRequest,
    Reason,
    Rules,
    Variant,
    begin,
    deal,
    legal_moves,
    play,
)
from seahaven_towers.rules.cards import DECK, RANKS
from seahaven_towers.rules.places import PLACES
from seahaven_towers.rules.runs import steps_back
from seahaven_towers.solver import solve
from tests.support.reference import layout, rules_of

pytestmark = pytest.mark.slow

POSITIONS, LONG_POSITIONS = 2000, 100_000
"""For each variant with each of its sets of rules."""

GAMES = [(variant, rules) for variant in Variant for rules in (Rules(), *rules_of(variant))]


def positions(chance, variant, rules):
    """Each position of a solution, and short random walks away from some."""
    while True:
        start = deal(chance.randrange(1, 10**9), variant)
        position = begin(start, rules).position
        for move in solve(start, rules).moves or ():
            yield (aside := position)
            while chance.random() < 0.6 and (moves := legal_moves(aside, rules)):
                yield (aside := play(aside, chance.choice(moves), rules).position)
            position = play(position, move, rules).position


def requests(chance, position, moves):
    """A tap, a move that may be wrong in any way, and a legal one."""
    near_the_end = [card for column in position.columns for card in column[-3:]]
    cards = [*near_the_end, *filter(None, position.cells), *chance.sample(DECK, 2)]
    targets = chance.choice([PLACES, PLACES, cards, ["cell", "column"]])
    wrong = {"card": chance.choice(cards), "to": chance.choice(targets)}
    if chance.random() < 0.1:
        wrong |= chance.choice([{"from": chance.choice(PLACES)}, {"count": chance.randint(1, 3)}])
    legal = [chance.choice(moves).to_dict()] if moves else []
    return [{"card": chance.choice(cards)}, wrong, *legal]


def outcome(position, request, rules, reasons):
    try:
        played = play(
            position, MoveRequest(*map(request.get, ("card", "to", "from", "count"))), rules
        )
    except IllegalMove as refusal:
        reasons.add(refusal.reason)
        return refusal.reason, refusal.detail, refusal.limit
    return played.position.to_dict(), played.steps, steps_back(played.steps, position.variant)


def compare(cases, rules):
    """Holds the kit to the server in each position with its requests. Gives the reasons met."""
    reasons, count = set(), 0
    options = {name: value for name, value in asdict(rules).items() if value is not None}
    command, pipe = ["node", Path(__file__).with_name("compare_rules.js")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as node:
        for position, asked in cases:
            moves, shown = legal_moves(position, rules), position.to_dict()
            outcomes = [outcome(position, each, rules, reasons) for each in asked]
            print(json.dumps([shown, options, asked, [moves, outcomes, shown]]), file=node.stdin)
            count += 1
        assert node.communicate()[0] == f"{count}\n"
    return reasons


@pytest.mark.parametrize(("variant", "rules"), GAMES, ids=str)
def test_legal_moves_taps_steps_and_refusals_agree(variant, rules, pytestconfig):
    count = LONG_POSITIONS if pytestconfig.getoption("--long") else POSITIONS
    chance = random.Random(f"{variant} {rules}")
    cases = (
        (position, requests(chance, position, legal_moves(position, rules)))
        for position in islice(positions(chance, variant, rules), count)
    )
    moves_runs, traits = rules.moves_runs_in(variant), variant.traits
    is_possible = {
        Reason.SEQUENCE_MOVES_OFF: not moves_runs,
        Reason.SEQUENCE_TOO_LONG: moves_runs and not traits.lifts_runs,
        Reason.KING_REQUIRED: traits.kings_only,
    }
    assert compare(cases, rules) == {reason for reason in Reason if is_possible.get(reason, True)}


def runs_with_little_room(variant):
    """A run from Queen to 2 with each number of empty cells and columns, on a card or alone."""
    suits = "HS" if variant is Variant.FREECELL else "HH"
    run = [RANKS[rank] + suits[rank % 2] for rank in range(11, 0, -1)]
    king = f"K{suits[0]}"
    lowest = {suit: min(RANKS.index(card[0]) for card in run if card[1] == suit) for suit in suits}
    rest = [card for card in DECK if card not in (*run, king) and card.suit != "D"]
    rest = [card for card in rest if card.rank > lowest.get(card.suit, 0)]
    for cells, columns, below in product(range(5), range(6), (0, 1)):
        others = iter(rest)
        pile = " ".join([*islice(others, below), *run])
        held = " ".join(islice(others, 4 - cells))
        singles = list(islice(others, len(variant.columns) - 3 - columns))
        yield layout(pile, king, " ".join(others), *singles, cells=held, variant=variant), run


@pytest.mark.parametrize("variant", Variant)
def test_long_runs_take_the_same_steps(variant):
    targets = ("column:1", variant.columns[-1])
    cases = [
        (position, [{"card": card, "to": to} for card in run for to in targets])
        for position, run in runs_with_little_room(variant)
    ]
    reasons = compare(cases, Rules(sequence_moves=True, autoplay=False))
    assert (Reason.SEQUENCE_TOO_LONG in reasons) != variant.traits.lifts_runs
