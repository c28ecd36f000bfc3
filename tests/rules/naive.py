"""The rules of each variant again, stated plainly and without the product's tables."""

import random
from functools import cache
from itertools import pairwise

from seahaven_towers.rules import Position, Rules, begin, deal, legal_moves, play

RANKS = "A23456789TJQK"
KINGS_ONLY = ("seahaven", "relaxed_seahaven")


def rank(card):
    return RANKS.index(card[0]) + 1


def goes_on(card, under, variant):
    suits_fit = (
        (card[1] in "DH") != (under[1] in "DH") if variant == "freecell" else card[1] == under[1]
    )
    return suits_fit and rank(card) + 1 == rank(under)


def home(position, suit):
    return position.foundations["CDHS".index(suit)]


def run_limit(position, target):
    if position.variant == "relaxed_seahaven":
        return 13
    others = [pile for number, pile in enumerate(position.columns) if number != target]
    empty = 0 if position.variant == "seahaven" else others.count(())
    return (position.cells.count(None) + 1) * 2**empty


def moves(position, sequence_moves):
    variant, found = position.variant, set()
    lifts = [(f"cell:{number}", (card,)) for number, card in enumerate(position.cells) if card]
    for number, pile in enumerate(position.columns):
        lifts += [(f"column:{number}", pile[start:]) for start in range(len(pile))]
    for source, cards in lifts:
        head, count = cards[0], len(cards)
        if count == 1:
            targets = [f"cell:{number}" for number, it in enumerate(position.cells) if not it]
            targets += ["foundation"] * (home(position, head[1]) + 1 == rank(head))
        elif sequence_moves and all(goes_on(b, a, variant) for a, b in pairwise(cards)):
            targets = []
        else:
            continue
        for number, pile in enumerate(position.columns):
            fills = head[0] == "K" or variant not in KINGS_ONLY
            fits = goes_on(head, pile[-1], variant) if pile else fills
            if fits and count <= run_limit(position, number):
                targets.append(f"column:{number}")
        found |= {(head, source, target, count) for target in targets}
    return found


def is_safe(position, card):
    others = "CS" if card[1] in "DH" else "DH"
    lower_are_home = all(home(position, suit) >= rank(card) - 1 for suit in others)
    return position.variant != "freecell" or rank(card) <= 2 or lower_are_home


def pile_at(position, place):
    return position.columns[int(place[-1])] if place.startswith("column") else None


def is_useless(position, move):
    _, source, target, count = move
    if source.startswith("cell"):
        return target.startswith("cell")
    return pile_at(position, target) == () and len(pile_at(position, source)) == count


def tap(position, card, sequence_moves):
    """None if the card has nowhere to go."""

    def order(move):
        _, source, target, _ = move
        kinds = ["foundation", "card", "cell", "empty"]
        pile = pile_at(position, source) or (card,)
        if card[0] == "K":
            kinds = ["foundation", "empty", "cell"]
        elif pile[0] != card and goes_on(card, pile[pile.index(card) - 1], position.variant):
            kinds = ["foundation", "cell", "card", "empty"]
        kind = target.split(":")[0]
        if kind == "column":
            kind = "card" if pile_at(position, target) else "empty"
        return kinds.index(kind), target

    own = [move for move in moves(position, sequence_moves) if move[0] == card]
    return min((move for move in own if not is_useless(position, move)), key=order, default=None)


def after(position, move):
    """The position after the move alone."""
    head, source, target, count = move
    cards = (pile_at(position, source) or (head,))[-count:]
    columns = [tuple(card for card in pile if card not in cards) for pile in position.columns]
    cells = [None if card == head else card for card in position.cells]
    tops = list(position.foundations)
    if target == "foundation":
        tops["CDHS".index(head[1])] += 1
    elif target.startswith("cell"):
        cells[int(target[-1])] = head
    else:
        columns[int(target[-1])] += cards
    return Position(tuple(columns), tuple(cells), tuple(tops), position.variant)


def thinned(start, chance):
    """A deal with its low cards home, since random play seldom empties a column by itself."""
    level = chance.randrange(10)
    tops = tuple(chance.randint(level, level + 2) for _ in range(4))

    def stays(card):
        return card and rank(card) > tops["CDHS".index(card[1])]

    columns = tuple(tuple(filter(stays, pile)) for pile in start.columns)
    cells = tuple(card if stays(card) else None for card in start.cells)
    return Position(columns, cells, tops, start.variant)


@cache
def wander(variant, rules=Rules(autoplay=False), games=20):  # noqa: B008  # It is immutable.
    """The positions of seeded random play that likes to build runs."""
    chance, positions = random.Random(1), []
    for number in range(1, games + 1):
        start = deal(number, variant)
        position = begin(thinned(start, chance) if number % 4 else start, rules).position
        for _ in range(25):
            positions.append(position)
            if not (legal := legal_moves(position, rules)):
                break
            weights = [10 if pile_at(position, move.target) else 1 for move in legal]
            position = play(position, chance.choices(legal, weights)[0], rules).position
    return positions
