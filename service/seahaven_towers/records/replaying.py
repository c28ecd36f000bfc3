"""Playing a record through the rules, trusting nothing in it."""

from datetime import timedelta

from ..deals import starts
from ..games import timeline
from ..model import Event, EventType, Game, InParts, Origin, Player, Start, now
from ..model.refusals import invalid_field
from .exports import Record

_CLOCK_SKEW = timedelta(hours=1)


def replay(
    record: Record, origin: Origin | None, player: Player
) -> InParts[tuple[Game, list[Event]]]:
    """The game that importing the record would make, and its log. `origin` rates its deal."""
    dealt, *actions = record.events
    if dealt.type is not EventType.DEAL:
        raise invalid_field("events.0.type", "The first event must be the deal.")
    _check_times(record)
    start = _checked_start(record, origin)
    game = timeline.open_game(player, start, dealt.at, record.rules, record.metadata)
    log = [game.head]
    for index, event in enumerate(actions, 1):
        if event.type is EventType.DEAL:
            raise invalid_field(f"events.{index}.type", "Only the first event can be the deal.")
        with timeline.refusing_at(index):
            game = timeline.advance(game, event.move or event.type, event.at, log.__getitem__)
        log.append(game.head)
        yield

    if game.head.position != record.position:
        raise invalid_field("position", "The record's events do not lead to this position.")
    if game.status is not record.status:
        raise invalid_field(
            "status",
            "Does not match the record's events. After those events, the game's status is"
            f" {game.status}.",
        )
    for index, hint in enumerate(record.hints):
        if hint.version > game.head.version:
            raise invalid_field(
                f"hints.{index}.version",
                "The record's events never reach the version that this hint names.",
            )
    updated_at = max([game.updated_at, *(hint.at for hint in record.hints)])
    game = game._replace(imported=True, timed=False, hints=len(record.hints), updated_at=updated_at)
    return game, log


def _checked_start(record: Record, origin: Origin | None) -> Start:
    day, variant = record.daily, record.start.variant
    if day and not (
        starts.has_begun(day) and starts.daily_origin(day, variant).deal == record.deal
    ):
        raise invalid_field(
            "daily",
            "The record's deal is not the daily deal of this date, or the date has not begun yet.",
        )
    if origin is None:
        return Start(record.start)
    start = starts.dealt(origin._replace(daily=day))
    if start.position != record.start:
        raise invalid_field("start", f"This is not the layout of deal {record.deal} in {variant}.")
    return start


def _check_times(record: Record) -> None:
    latest = now() + _CLOCK_SKEW
    times = {"events": [e.at for e in record.events], "hints": [h.at for h in record.hints]}
    for field, series in times.items():
        previous = record.events[0].at
        for index, at in enumerate(series):
            if not previous <= at <= latest:
                message = (
                    "This time must not be before the deal, before the previous entry in its"
                    " list, or in the future."
                )
                raise invalid_field(f"{field}.{index}.at", message)
            previous = at
