"""What can be done to a game. Each function decides what will happen, and writes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from ..deals import starts
from ..model import Caller, Event, Game, PuzzleResult, Status, TakenHint, now
from ..model.refusals import invalid_field
from ..rules import Move
from ..solver import Budget
from ..store import Database, events, games, history
from . import coach, timeline
from .saving import ExistingGame, NewGame, Update
from .start_choices import StartChoice
from .timeline import Action

MAX_METADATA_PAIRS = 20


def deal(
    database: Database,
    caller: Caller,
    choice: StartChoice,
    public: bool,
    metadata: Mapping[str, str],
) -> NewGame | ExistingGame:
    game, start = choice.deal(database, caller)
    if game.id:
        return ExistingGame(game, start)
    with database.read() as connection:
        tried = games.has_tried(connection, game.player, game.origin)
    return NewGame(game._replace(public=public, metadata=metadata, deal_tried=tried), start, choice)


def coached(new: NewGame, budget: Budget) -> NewGame:
    """The coach counts as one hint, which is taken at the deal."""
    game = new.game._replace(hints=1, verdict=coach.verdict_on(new.game.head.position, budget))
    return replace(new, game=_with_first_try(game))


def resume_instead(database: Database, new: NewGame) -> NewGame | ExistingGame:
    with database.read() as connection:
        found = history.resumable(connection, new.game)
    return ExistingGame(found, new.start) if found else replace(new, unless_resumable=True)


def play(database: Database, loaded: Game, actions: Sequence[Action], *, batch: bool) -> Update:
    """Apply all the actions, or refuse them all. A coached game then needs `coach.after_play`."""
    game, known, new, at = loaded, {loaded.head.version: loaded.head}, [], next_moment(loaded)

    def log(past: int) -> Event:
        if past not in known:
            with database.read() as connection:
                known[past] = events.at_version(connection, loaded, past)
        return known[past]

    for index, action in enumerate(actions):
        with timeline.refusing_at(index if batch else None):
            game = timeline.advance(game, action, at, log)
        known[game.head.version] = game.head
        new.append(game.head)
    if game.total_moves and not loaded.total_moves:
        game = _with_first_try(game._replace(timed=game.timed and not batch))
    if game.status is Status.WON and game.origin and not game.imported:
        game = game._replace(daily_won=starts.day_of(game.origin.deal_id, at))
    return Update(game, loaded, new)


def take_hint(database: Database, loaded: Game, solution: tuple[Move, ...]) -> Update:
    """`solution` is what later hints have to keep to, if anything."""
    update = replace(_count_hint(loaded, loaded), hinted_solution=solution)
    if loaded.awaits_result:
        return replace(update, game=coach.with_result(database, update.game, PuzzleResult.FAILED))
    return update


def patch(loaded: Game, public: bool | None, metadata: Mapping[str, str | None]) -> Update:
    """Change `public`, and merge into `metadata`, where None removes a key."""
    merged = {k: v for k, v in {**loaded.metadata, **metadata}.items() if v is not None}
    if len(merged) > MAX_METADATA_PAIRS:
        raise invalid_field(
            "metadata",
            f"A game's metadata holds at most {MAX_METADATA_PAIRS} pairs, including those that it"
            " already has. To remove a key, set it to null.",
        )
    game = loaded._replace(public=loaded.public if public is None else public, metadata=merged)
    if game != loaded:
        game = game._replace(updated_at=next_moment(loaded))
    return Update(game, loaded)


def turn_coach_on(patched: Update, budget: Budget) -> Update:
    verdict = coach.verdict_on(patched.game.head.position, budget)
    return _count_hint(patched.game._replace(verdict=verdict), patched.loaded)


def _count_hint(game: Game, loaded: Game) -> Update:
    game = game._replace(hints=game.hints + 1, updated_at=next_moment(loaded))
    hint = TakenHint(game.head.version, game.updated_at)
    return Update(_with_first_try(game), loaded, hints=[hint])


def next_moment(game: Game) -> datetime:
    """Later than the game's last change even if the clock is behind, so that a commit can tell."""
    return max(now(), game.updated_at + timedelta(microseconds=1))


def _with_first_try(game: Game) -> Game:
    return game._replace(first_try=True, deal_tried=True) if game.can_take_first_try else game
