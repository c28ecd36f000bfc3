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
    if_it_existed=(
        "No new game was made, because `resume` found an unfinished game or the caller already"
        " has a game in this `race`. The body is that game in its current state."
    ),
    returns=NewGameSchema,
    errors=[Code.RACE_CLOSED, Code.RACE_NOT_STARTED],
)
def create_game(call: Call) -> Response:
    """Deal a game

    Creates a game for the calling player. The body chooses the start: a deal number (`deal`), a
    `position`, a text `board`, a date's deal (`daily`), a `puzzle`, or a random deal that is
    `winnable` or has a given `difficulty`. If you give none of these, you get any random deal. In
    the variant `seahaven`, about one in nine random deals cannot be won. If the starting position
    is already won, the new game has the status `won` at once.

    To play in a race, give the race's id as `race`. This starts the caller's clock in the race. A
    caller who has not entered the race yet is entered now, if the race still takes entrants. A
    player has only one game in each race, so asking again gives that same game, or `not_found` if
    the player has deleted it.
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

    Anyone may read a `public` game, even without a token. A reader other than the game's player, or
    that player's application, sees less: `metadata` and `external_id` are left out, `verdict` and
    `rating_change` are null, and the player's `name` is null if a moderator has hidden the player.

    A game that is part of a race is hidden from other players until the race is finished, even if
    the game is public. After that, the race's entrants may read it.

    To watch a game as it is played, use `listEvents` with `wait`.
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
    """Change a game's metadata or visibility, or turn its coach on

    You can change `metadata` and `public` at any time, even after the game is over.

    The coach tells the player after every move whether the game can still be won. You can turn it
    on only while the game is in play, and not while the player's clock is running in a race. It
    cannot be turned off again.

    None of these changes raises the game's `version`.
    """
    _check_metadata_allowed(call)

    def decide() -> Update:
        game = own_game(call)
        patched = commands.patch(game, call.body.get("public"), call.body.get("metadata", {}))
        if call.body.get("coach", game.coach) == game.coach:
            return patched
        if game.coach:
            raise invalid_field(
                "coach",
                "The coach cannot be turned off, because the player has already had its help."
                " Start a new game to play without it.",
            )
        access.require_help_allowed(call.database, game)
        return call.usage.search(partial(commands.turn_coach_on, patched))

    return write(call, decide)


@resource.route("DELETE", "/v1/games/{id}", Access.GAME_KEEPER, takes_if_match=True, status=204)
def delete_game(call: Call) -> Response:
    """Erase a game

    Removes the game from the player's history and statistics, and from its deal's leaderboard. A
    leaderboard ranks only a player's first try at the deal, which is their first game of it with a
    move or a hint. If you delete that game, a later game of the same deal does not take its place.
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
