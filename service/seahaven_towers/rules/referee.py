"""Turns what a player asks for into a legal move, or says why there is none."""

from .cards import BY_SUIT, KINGS, SUITS, Card
from .errors import IllegalMove, InvalidValue, Reason
from .legal import is_useless
from .moves import Move, MoveRequest, Rules
from .places import CELLS, COLUMNS, FOUNDATION, Place
from .positions import Position
from .runs import is_run, longest_run
from .typed_moves import EMPTY_COLUMN, read_target


def resolve(position: Position, request: Move | MoveRequest, rules: Rules) -> Move:
    """The legal move that `request` means. Raises `IllegalMove` if there is none."""
    moves_runs = rules.moves_runs_in(position.variant)
    card = _card_at(position, request) if request.card is None else Card(request.card)
    target = None if request.target is None else read_target(request.target)
    source = position.place_of(card)
    if source == FOUNDATION:
        raise IllegalMove(
            Reason.CARD_ON_FOUNDATION, f"The {card.name} is home, and cannot leave its foundation."
        )
    if request.source is not None and Place(request.source) != source:
        raise IllegalMove(Reason.WRONG_SOURCE, f"The {card.name} is in {source}.")

    if isinstance(target, Card):
        target = _place_on(position, target, card)
    count = _pick_up(position, card, source, target, moves_runs)
    if request.count not in (None, count):
        cards = "1 card" if count == 1 else f"{count} cards"
        raise IllegalMove(Reason.WRONG_COUNT, f"Moving the {card.name} moves {cards}.")

    if target is None and count == 1:
        return Move(card, source, _tap(position, card, source))
    if target == "cell":
        move = Move(card, source, _first_cell(position))
    elif target == EMPTY_COLUMN:
        move = Move(card, source, _first_empty_column(position, card), count)
    elif target is None or target == "column":
        move = Move(card, source, _first_column(position, card), count)
        if target is None and is_useless(position, move):
            raise _nowhere_to_go(card)
    else:
        move = Move(card, source, Place(target), count)
        _check_target(position, move)

    if count > 1:
        _check_length(position, move)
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
        cards = _column(position, source, Reason.WRONG_SOURCE)
    if not cards:
        raise IllegalMove(Reason.WRONG_SOURCE, f"There is no card in {source}.")
    if not 0 < count <= len(cards):
        raise IllegalMove(Reason.WRONG_COUNT, f"There are not {count} cards in {source}.")
    return cards[-count]


def _column(position: Position, place: Place, reason: Reason) -> tuple[Card, ...]:
    if place not in (columns := position.variant.columns):
        raise IllegalMove(reason, f"This game has no {place}. Its last is {columns[-1]}.")
    return position.columns[place.number]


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
    position: Position, card: Card, source: Place, target: str | None, moves_runs: bool
) -> int:
    """How many cards move with `card`, itself included."""
    if source.kind == "cell":
        return 1
    column = position.columns[source.number]
    cards = column[column.index(card) :]
    if len(cards) == 1:
        return 1
    covered = f"The {card.name} is covered by the {cards[1].name}"
    to_a_column = target in (None, "column", EMPTY_COLUMN, *COLUMNS)
    if not (to_a_column and is_run(cards, position.variant)):
        raise IllegalMove(Reason.CARD_COVERED, f"{covered}.")
    if not moves_runs:
        raise IllegalMove(
            Reason.SEQUENCE_MOVES_OFF, f"{covered}, and this game moves one card at a time."
        )
    return len(cards)


def _tap(position: Position, card: Card, source: Place) -> Place:
    """Where a tap sends a playable card. It never makes a useless move."""
    if position.foundations[SUITS.index(card.suit)] == card.rank - 1:
        return FOUNDATION
    variant, is_in_a_cell = position.variant, source in CELLS
    pile = () if is_in_a_cell else position.columns[source.number]
    on_a_card = _column_that_takes(position, card)
    cell = empty_column = None
    if None in position.cells and not is_in_a_cell:
        cell = _first_cell(position)
    if () in position.columns and card in variant.fills_empty_column and len(pile) != 1:
        empty_column = _first_empty_column(position, card)

    if card in KINGS:
        target = empty_column or cell
    elif len(pile) > 1 and card in variant.takes[pile[-2]]:
        # Otherwise taps would bounce it between the two cards that take it.
        target = cell or on_a_card or empty_column
    else:
        target = on_a_card or cell or empty_column
    if not target:
        raise _nowhere_to_go(card)
    return target


def _king_required() -> IllegalMove:
    return IllegalMove(Reason.KING_REQUIRED, "Only a King can go in an empty column.")


def _nowhere_to_go(card: Card) -> IllegalMove:
    return IllegalMove(Reason.NO_DESTINATION, f"The {card.name} has nowhere to go.")


def _first_cell(position: Position) -> Place:
    if None not in position.cells:
        raise IllegalMove(Reason.NO_FREE_CELL, "All four cells are full.")
    return CELLS[position.cells.index(None)]


def _column_that_takes(position: Position, card: Card) -> Place | None:
    """The first that ends in a card on which `card` may lie."""
    goes_on = position.variant.goes_on[card]
    for place, column in zip(position.variant.columns, position.columns, strict=True):
        if column and column[-1] in goes_on:
            return place
    return None


def _first_column(position: Position, card: Card) -> Place:
    """A card to lie on comes before an empty column."""
    if place := _column_that_takes(position, card):
        return place
    if card in position.variant.fills_empty_column and () in position.columns:
        return _first_empty_column(position, card)
    raise IllegalMove(Reason.NO_DESTINATION, f"No column takes the {card.name}.")


def _first_empty_column(position: Position, card: Card) -> Place:
    if card not in position.variant.fills_empty_column:
        raise _king_required()
    if () not in position.columns:
        raise IllegalMove(Reason.NO_DESTINATION, f"No column is empty for the {card.name}.")
    return COLUMNS[position.columns.index(())]


def _check_length(position: Position, move: Move) -> None:
    to_empty_column = not position.columns[move.target.number]
    if move.count > (limit := longest_run(position, to_empty_column=to_empty_column)):
        room = "the empty cells"
        if not position.variant.traits.kings_only:
            room += " and the other empty columns" if to_empty_column else " and columns"
        detail = f"That run has {move.count} cards, and {room} allow {limit} at a time."
        raise IllegalMove(Reason.SEQUENCE_TOO_LONG, detail, limit)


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
    elif not (column := _column(position, target, Reason.NO_DESTINATION)):
        if card not in position.variant.fills_empty_column:
            raise _king_required()
    elif card not in (wanted := position.variant.takes[last := column[-1]]):
        suits_fit = position.variant.traits.building.allows(card, last)
        takes = "Only " + " or ".join(f"the {it.name}" for it in wanted) if wanted else "Nothing"
        reason = Reason.WRONG_RANK if suits_fit else Reason.WRONG_SUIT
        raise IllegalMove(reason, f"{takes} can go on the {last.name}.")
