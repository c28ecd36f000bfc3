"""Searches that use only the public rules, so that they hold in every variant."""

from heapq import heappop, heappush
from itertools import count

from seahaven_towers.rules import begin, legal_moves, play
from seahaven_towers.rules.cards import DECK
from seahaven_towers.rules.legal import is_useless


def shape(position):
    """The same for positions that differ only in the order of their columns and cells."""
    return frozenset(position.columns), position.foundations


def outcomes(position, rules):
    useful = (move for move in legal_moves(position, rules) if not is_useless(position, move))
    # Which cell or empty column a card goes to makes no difference.
    kinds = {(it.card, it.target.kind, _last_of(position, it.target)): it for it in useful}
    return [play(position, move, rules) for move in kinds.values()]


def _last_of(position, place):
    return position.columns[place.number][-1:] if place.kind == "column" else None


def every_line(start, rules, most):
    """The positions that play can reach and the cards that it moves, or None past so many."""
    opening = begin(start, rules)
    moved = {step.card for step in opening.steps}
    seen, queue = {shape(opening.position)}, [opening.position]
    for position in queue:
        for outcome in outcomes(position, rules):
            moved.update(step.card for step in outcome.steps)
            if shape(outcome.position) not in seen:
                seen.add(shape(outcome.position))
                queue.append(outcome.position)
        if len(queue) > most:
            return None
    return queue, moved


def frozen_and_most_home(start, rules, most):
    """None if play can reach more than so many positions."""
    if not (found := every_line(start, rules, most)):
        return None
    queue, moved = found
    in_play = (card for card in DECK if start.place_of(card) != "foundation")
    frozen = tuple(card for card in in_play if card not in moved)
    return frozen, max(sum(each.foundations) for each in queue)


def fewest_card_moves(start, rules, most):
    """By A*. None if that takes more than so many positions, or if nothing wins."""
    opening, order = begin(start, rules), count(0, -1)
    queue, done = [(0, next(order), len(opening.steps), opening.position)], set()
    while queue and len(done) < most:
        _, _, cost, position = heappop(queue)
        if position.won:
            return cost
        if shape(position) not in done:
            done.add(shape(position))
            for outcome in outcomes(position, rules):
                after = cost + len(outcome.steps)
                least = after + _least_moves(outcome.position)
                heappush(queue, (least, next(order), after, outcome.position))
    return None


def _least_moves(position):
    """Each card goes home, and one above a lower card of its suit must first go elsewhere."""
    blockers = sum(
        any(lower.suit == card.suit and lower.rank < card.rank for lower in column[:row])
        for column in position.columns
        for row, card in enumerate(column)
    )
    return len(DECK) - sum(position.foundations) + blockers
