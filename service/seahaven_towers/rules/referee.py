"""Turns what a player asks for into a legal move, or says why there is none."""

from .cards import BY_SUIT, KINGS, NEXT_LOWER, SUITS, Card, is_run
from .errors import IllegalMove, InvalidValue, Reason
from .legal import is_useless, legal_moves, longest_run
from .moves import Move, MoveRequest, Rules
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position
from .typed_moves import EMPTY_COLUMN, read_target


def resolve(position: Position, request: Move | MoveRequest, rules: Rules) -> Move:
    """The legal move that `request` means. Raises `IllegalMove` if there is none."""
    card = _card_at(position, request) if request.card is None else Card(request.card)
    target = None if request.target is None else read_target(request.target)
    source = position.place_of(card)
    if source == FOUNDATION:
        raise IllegalMove(Reason.CARD_ON_FOUNDATION, f"The {card.name} is on its foundation.")
    if request.source is not None and Place(request.source) != source:
        raise IllegalMove(Reason.WRONG_SOURCE, f"The {card.name} is in {source}.")

    if isinstance(target, Card):
        target = _place_on(position, target, card)
    count = _pick_up(position, card, source, target, rules)
    if request.count not in (None, count):
        cards = "1 card" if count == 1 else f"{count} cards"
        raise IllegalMove(Reason.WRONG_COUNT, f"Moving the {card.name} moves {cards}.")

    if target is None and count == 1:
        return _tap(position, card, rules)
    if target == EMPTY_COLUMN and card not in KINGS:
        raise _king_required()
    if target == "cell":
        move = Move(card, source, _first_cell(position))
    elif target is None or target in ("column", EMPTY_COLUMN):
        move = Move(card, source, _first_column(position, card), count)
        if target is None and is_useless(position, move):
            raise _nowhere_to_go(card)
    else:
        move = Move(card, source, Place(target), count)
        _check_target(position, move)

    if count > (limit := longest_run(position, rules)):
        detail = f"That run has {count} cards, and the empty cells allow {limit} at a time."
        raise IllegalMove(Reason.SEQUENCE_TOO_LONG, detail, limit)
    return move


def _card_at(position: Position, request: Move | MoveRequest) -> Card:
    if request.source is None:
        raise InvalidValue(None, "a card, which a move needs unless it has a source")
    source, count = Place(request.source), request.count or 1
    if source == FOUNDATION:
        raise IllegalMove(Reason.CARD_ON_FOUNDATION, "No card can leave a foundation.")
    if source.kind == "cell":
        cards = tuple(filter(None, [position.cells[source.number]]))
    else:
        cards = position.columns[source.number]
    if not cards:
        raise IllegalMove(Reason.WRONG_SOURCE, f"There is no card in {source}.")
    if not 0 < count <= len(cards):
        raise IllegalMove(Reason.WRONG_COUNT, f"There are not {count} cards in {source}.")
    return cards[-count]


def _place_on(position: Position, target: Card, card: Card) -> Place:
    """Where `card` would have to go, to lie on `target`."""
    place = position.place_of(target)
    if place == FOUNDATION and target.suit != card.suit:
        raise IllegalMove(Reason.WRONG_SUIT, f"The {target.name} is on another suit's foundation.")
    if place == FOUNDATION:
        top = position.foundations[SUITS.index(target.suit)]
        covered = target.rank < top
    else:
        covered = place.kind == "column" and position.columns[place.number][-1] != target
    if covered:
        raise IllegalMove(Reason.NO_DESTINATION, f"The {target.name} has a card on it already.")
    if place.kind == "cell":
        raise IllegalMove(Reason.CELL_OCCUPIED, f"Nothing goes on the {target.name} in a cell.")
    return place


def _pick_up(
    position: Position, card: Card, source: Place, target: str | None, rules: Rules
) -> int:
    """How many cards move with `card`, itself included."""
    if source.kind == "cell":
        return 1
    column = position.columns[source.number]
    cards = column[column.index(card) :]
    if len(cards) == 1:
        return 1
    covered = f"The {card.name} is covered by the {cards[1].name}"
    if not is_run(cards) or target not in (None, "column", *COLUMNS):
        raise IllegalMove(Reason.CARD_COVERED, f"{covered}.")
    if not rules.sequence_moves:
        raise IllegalMove(
            Reason.SEQUENCE_MOVES_OFF, f"{covered}, and this game moves one card at a time."
        )
    return len(cards)


def _tap(position: Position, card: Card, rules: Rules) -> Move:
    # A card's legal moves come in the order that a tap prefers: foundation, column, cell.
    for move in legal_moves(position, rules):
        if move.card == card and not is_useless(position, move):
            return move
    raise _nowhere_to_go(card)


def _king_required() -> IllegalMove:
    return IllegalMove(Reason.KING_REQUIRED, "Only a King can go in an empty column.")


def _nowhere_to_go(card: Card) -> IllegalMove:
    return IllegalMove(Reason.NO_DESTINATION, f"The {card.name} has nowhere to go.")


def _first_cell(position: Position) -> Place:
    if None not in position.cells:
        raise IllegalMove(Reason.NO_FREE_CELL, "All four cells are full.")
    return CELLS[position.cells.index(None)]


def _first_column(position: Position, card: Card) -> Place:
    for place, column in zip(COLUMNS, position.columns, strict=True):
        if (NEXT_LOWER.get(column[-1]) == card) if column else (card in KINGS):
            return place
    raise IllegalMove(Reason.NO_DESTINATION, f"No column takes the {card.name}.")


def _check_target(position: Position, move: Move) -> None:
    card, source, target, _ = move
    if target == source:
        raise IllegalMove(Reason.SAME_PLACE, f"The {card.name} is already there.")
    if target == FOUNDATION:
        suit = SUITS.index(card.suit)
        if card != (due := BY_SUIT[suit][position.foundations[suit]]):
            detail = f"The {card.name} has to wait: its foundation needs the {due.name} next."
            raise IllegalMove(Reason.WRONG_RANK, detail)
    elif target.kind == "cell":
        if occupant := position.cells[target.number]:
            raise IllegalMove(Reason.CELL_OCCUPIED, f"That cell holds the {occupant.name}.")
    elif not (column := position.columns[target.number]):
        if card not in KINGS:
            raise _king_required()
    elif (wanted := NEXT_LOWER.get(last := column[-1])) != card:
        reason = Reason.WRONG_RANK if last.suit == card.suit else Reason.WRONG_SUIT
        takes = f"Only the {wanted.name}" if wanted else "Nothing"
        raise IllegalMove(reason, f"{takes} can go on the {last.name}.")
