"""Searches over single cards that know only the rules, and small positions to try them on."""

from seahaven_towers.rules import Position
from seahaven_towers.rules.cards import BY_SUIT, KINGS, NEXT_LOWER


def can_be_won(position, cells, limit):
    """Try every legal move, in up to `limit` positions; None if there are more."""
    start = _state(position)
    seen, stack = {start}, [start]
    while stack:
        columns, parked = stack.pop()
        if not columns and not parked:
            return True
        if len(seen) > limit:
            return None
        for state in _after_each_move(columns, parked, cells):
            if state not in seen:
                seen.add(state)
                stack.append(state)
    return False


def fewest_moves(position, cells, limit, *, autoplay):
    """Breadth first, in up to `limit` positions; None if there are more, or if none wins.

    With `autoplay` cards go home as soon as they can, which brings larger positions within reach.
    """
    settled = _all_home if autoplay else lambda *state: state
    level = {settled(*_state(position))}
    seen, moves = set(level), 52 - sum(position.foundations) if autoplay else 0
    while level and len(seen) <= limit:
        if (frozenset(), frozenset()) in level:
            return moves
        reached = {after for state in level for after in _after_each_move(*state, cells)} - seen
        level = {settled(*state) for state in reached} - seen
        seen |= level
        moves += 1
    return None


def _all_home(columns, parked):
    in_play = parked.union(*columns)
    for column in columns:
        if NEXT_LOWER.get(column[-1]) not in in_play:
            return _all_home((columns - {column} | {column[:-1]}) - {()}, parked)
    due = {card for card in parked if NEXT_LOWER.get(card) not in in_play}
    return _all_home(columns, parked - due) if due else (columns, parked)


def _state(position):
    return frozenset(filter(None, position.columns)), frozenset(filter(None, position.cells))


def _after_each_move(columns, parked, cells):
    in_play = parked.union(*columns)
    taken = [(card, columns, parked - {card}) for card in sorted(parked)]
    for column in sorted(columns):
        taken.append((column[-1], (columns - {column} | {column[:-1]}) - {()}, parked))
    home = []
    for card, columns, parked in taken:
        if len(parked) < cells:
            yield columns, parked | {card}
        if card in KINGS and len(columns) < 10:
            yield columns | {(card,)}, parked
        for column in columns:
            if NEXT_LOWER.get(column[-1]) == card:
                yield columns - {column} | {(*column, card)}, parked
        if NEXT_LOWER.get(card) not in in_play:
            home.append((columns, parked))
    yield from home  # Last onto the stack, so that a win is found soon.


def random_position(chance, size, cells=4):
    """A made-up position with `size` cards in play. Half of them have no empty column."""
    tops = [13] * 4
    while 52 - sum(tops) < size:
        suit = chance.randrange(4)
        tops[suit] = max(tops[suit] - chance.randint(1, min(3, size - 52 + sum(tops))), 0)
    runs = []
    for suit, top in zip(BY_SUIT, tops, strict=True):
        for card in reversed(suit[top:]):
            if card not in KINGS and chance.random() < 0.25:
                runs[-1].append(card)
            else:
                runs.append([card])
    chance.shuffle(runs)

    parked = [runs[index].pop() for index in range(min(chance.randint(0, cells), len(runs)))]
    runs = [run for run in runs if run]
    columns = [[] for _ in range(10)]
    if chance.random() < 0.5:
        for column in columns[: len(runs)]:
            column += runs.pop()
    long_columns = columns[: chance.randint(2, 7)]
    for run in runs:
        chance.choice(long_columns).extend(run)
    chance.shuffle(columns)
    parked += [None] * (4 - len(parked))
    return Position(tuple(map(tuple, columns)), tuple(parked), tuple(tops))
