"""The kit's rules give what the server's do, over seeded positions from every stage of play."""

import json
import random
import subprocess
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import pytest

from seahaven_towers.rules import IllegalMove, MoveRequest, Reason, begin, deal, legal_moves, play
from seahaven_towers.rules.cards import DECK
from seahaven_towers.rules.places import PLACES
from seahaven_towers.solver import solve
from tests.support.reference import ALL_RULES

pytestmark = pytest.mark.slow

POSITIONS, LONG_POSITIONS = 2000, 250_000
"""For each of the four sets of rules."""


def positions(chance, rules):
    """Each position of a solution, and short random walks away from some."""
    while True:
        start = deal(chance.randrange(1, 10**9))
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
    return played.position.to_dict(), played.steps


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_legal_moves_taps_steps_and_refusals_agree(rules, pytestconfig):
    count = LONG_POSITIONS if pytestconfig.getoption("--long") else POSITIONS
    chance, reasons, options = random.Random(str(rules)), set(), asdict(rules)
    command, pipe = ["node", Path(__file__).with_name("compare_rules.js")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as node:
        for position in islice(positions(chance, rules), count):
            moves, shown = legal_moves(position, rules), position.to_dict()
            asked = requests(chance, position, moves)
            outcomes = [outcome(position, each, rules, reasons) for each in asked]
            print(json.dumps([shown, options, asked, [moves, outcomes, shown]]), file=node.stdin)
        assert node.communicate()[0] == f"{count}\n"
    impossible = Reason.SEQUENCE_MOVES_OFF if rules.sequence_moves else Reason.SEQUENCE_TOO_LONG
    assert reasons == set(Reason) - {impossible}
