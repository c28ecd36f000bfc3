from functools import partial

from flask import Response

from ...coaching import access
from ...games import commands, history, start_choices
from ...games.saving import Deletion, ExistingGame, NewGame, Update
from ...games.start_choices import StartChoice
from ...model import DealId
from ...model.refusals import Code, invalid_field
from ...store.history import Filters
from .. import paging, present
from ..auth import Access, require_full_scope
from ..deal_searches import find_rating
from ..responses import WHILE_UNCHANGED, respond, respond_if_changed, to_json
from ..routing import Call, Resource
from ..schemas.base import GamePath
from ..schemas.games import (
    CreateGameRequestSchema,
    GamePageSchema,
    GameSchema,
    HistoryQuery,
    NewGameSchema,
    UpdateGameRequestSchema,
)
from ..writing import own_game, write

resource = Resource("games", "Dealing, finding and managing games.", GamePath)


@resource.route(
    "POST",
    "/v1/games",
    Access.PLAYER,
    body=CreateGameRequestSchema,
    takes_idempotency_key=True,
    status=201,
    if_it_existed="The game that was resumed, or the caller's game in that race, as it stands.",
    returns=NewGameSchema,
    errors=[Code.RACE_CLOSED, Code.RACE_NOT_STARTED],
)
def create_game(call: Call) -> Response:
    """Deal a game

    Starts from a deal number, a position, a text board, a day's deal, a puzzle, or a random deal
    that is winnable or of a difficulty. With none of these it is any random deal. In Seahaven
    Towers about one in nine of those cannot be won. A start that is already won gives a game that
    is `won` at once.

    With `race`, it enters the caller if they still can, and their clock starts. They have one game
    in a race, so asking again gives that game, or `not_found` if they have deleted it.
    """
    _check_metadata_allowed(call)
    body, database = call.body, call.database
    labels = body.get("public", False), body.get("metadata", {})

    def decide() -> NewGame | ExistingGame:
        new = commands.deal(database, call.caller, _start_choice(call), *labels)
        if isinstance(new, ExistingGame):
            return new
        if body.get("coach") or new.game.puzzle:
            new = call.usage.search(partial(commands.coached, new))
        return commands.resume_instead(database, new) if body.get("resume") else new

    return write(call, decide, lambda dealt: present.new_game(dealt.game, dealt.start))


@resource.route("GET", "/v1/games", Access.READER, query=HistoryQuery, returns=GamePageSchema)
def list_games(call: Call) -> Response:
    """List games

    The player's history, newest first, in all variants unless `variant` is given. An application's
    key without `Seahaven-Player` lists the games of all its players.
    """
    query = dict(call.query)
    limit, after, player = query.pop("limit"), query.pop("cursor", None), query.pop("player", None)
    filters = Filters(**query)
    found = history.games_page(call.database, call.caller, player, filters, after, limit + 1)
    return respond(paging.GAMES.page(found, limit, present.game_summary, filters.sort_key))


@resource.route(
    "GET", "/v1/games/{id}", Access.VIEWER, takes_if_none_match=True, returns=GameSchema
)
def get_game(call: Call) -> Response:
    """Read a game

    A public game needs no token, and is shown to others without its `metadata` and `external_id`,
    with a null `verdict` and `rating_change`, and with a null `name` if its player is hidden.
    A race's game is hidden from others until the race is finished. Then its entrants may read it.
    To watch a game, use `listEvents` with `wait`.
    """
    game = call.game
    private = call.viewer is not None and call.viewer.speaks_for(game.player)
    body = to_json(present.game(game, private=private))
    return respond_if_changed(body, {"Cache-Control": WHILE_UNCHANGED})


@resource.route(
    "PATCH",
    "/v1/games/{id}",
    Access.PLAYER,
    body=UpdateGameRequestSchema,
    takes_if_match=True,
    returns=GameSchema,
    errors=[Code.GAME_OVER, Code.GAME_TOO_LONG, Code.RACE_RUNNING],
)
def update_game(call: Call) -> Response:
    """Change a game's labels, who may see it, or its coach

    Does not raise `version`. Only the coach needs a game that is in play, and off a race's clock.
    """
    _check_metadata_allowed(call)

    def decide() -> Update:
        game = own_game(call)
        patched = commands.patch(game, call.body.get("public"), call.body.get("metadata", {}))
        if call.body.get("coach", game.coach) == game.coach:
            return patched
        if game.coach:
            raise invalid_field("coach", "Cannot be turned off, since its help has been given.")
        access.require_help_allowed(call.database, game)
        return call.usage.search(partial(commands.turn_coach_on, patched))

    return write(call, decide)


@resource.route("DELETE", "/v1/games/{id}", Access.GAME_KEEPER, takes_if_match=True, status=204)
def delete_game(call: Call) -> Response:
    """Erase a game

    Removes it from history, statistics and its leaderboard. If it was the player's first try at
    its deal, they get no other.
    """
    return write(call, lambda: Deletion(own_game(call)))


def _check_metadata_allowed(call: Call) -> None:
    if call.body.get("metadata"):
        require_full_scope(call.caller, "set or change metadata")


def _start_choice(call: Call) -> StartChoice:
    body = call.body
    common, variant = {"rules": body["rules"]}, body["variant"]
    match body:
        case {"deal": number}:
            return start_choices.NumberedDeal(find_rating(call, DealId(number, variant)), **common)
        case {"daily": day}:
            return start_choices.DailyDeal(day, variant, **common)
        case {"race": race_id}:
            return start_choices.RaceDeal(race_id, **common)
        case {"puzzle": "next"}:
            return start_choices.NextPuzzle(**common)
        case {"puzzle": "daily"}:
            return start_choices.DailyPuzzle(**common)
        case {"puzzle": puzzle_id}:
            return start_choices.NumberedPuzzle(puzzle_id, **common)
        case {"start": position} if position:
            return start_choices.GivenPosition(position, **common)
    wanted = body.get("winnable", False), body.get("difficulty")
    return start_choices.RandomDeal(variant, *wanted, **common)
