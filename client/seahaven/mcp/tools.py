"""The tools. A docstring is all that the model is told of one."""

from typing import Annotated, Any, Literal

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import BeforeValidator, StrictInt

from .. import api
from ..blocking import Game
from ..problem import Problem
from . import notation, words
from .player import Player
from .variants import VARIANTS, rules_of, variant_named


def answer(text: str, content: dict[str, Any]) -> CallToolResult:
    """Some hosts show the model only the structured content, so that has the text too."""
    shown = TextContent(type="text", text=text)
    return CallToolResult(content=[shown], structured_content={"text": text, **content})


def _named(game: api.Game | api.GameSummary) -> dict[str, Any]:
    start = {"deal": game["deal"], "daily": game["daily"], "puzzle": game["puzzle"]}
    return {"game_id": game["id"], "variant": game["variant"], "status": game["status"], **start}


def _about(game: api.Game, text: str, **more: object) -> CallToolResult:
    state = {"position": game["position"], "verdict": game["verdict"], "stuck": game["stuck"]}
    return answer(text, _named(game) | state | {"legal_moves": notation.useful_moves(game)} | more)


def _showing(game: api.Game, before: str = "", **more: object) -> CallToolResult:
    return _about(game, before + words.game(game), **more)


def _introducing(game: api.Game) -> CallToolResult:
    return _showing(game, f"{rules_of(game)}\n\n")


def _make_all(game: Game, moves: list[str]) -> api.PlayedGame:
    try:
        return game.batch(moves)
    except Problem as problem:
        if "index" not in problem.fields:
            raise
        raise ToolError(words.refused(moves, problem)) from None


class Tools:
    def __init__(self, player: Player) -> None:
        self._calling = player.calling

    def new_game(
        self,
        variant: Annotated[api.Variant, BeforeValidator(variant_named)] = "seahaven",
        deal: StrictInt | str | None = None,
        daily: bool | str | None = None,
        difficulty: Literal["easy", "medium", "hard"] | None = None,
        puzzle: StrictInt | str | None = None,
    ) -> CallToolResult:
        """Start a game of solitaire. The result gives its rules, its board and its legal moves.

        variant is the game to play: seahaven (Seahaven Towers, the default), relaxed_seahaven,
        bakers_game or freecell. Their rules differ, so read those in the result.

        Give at most one of these. With none, you get a random deal that can be won.
        - deal: a number from 1 up, which is always the same layout in that variant. Not every
          deal can be won. In freecell and bakers_game the numbers are Microsoft FreeCell's.
        - daily: true for the variant's deal of today, or a date such as 2026-01-31. If you have
          an unfinished game of it, you get that game back.
        - difficulty, only in seahaven: a random deal that can be won, and is that hard.
        - puzzle, only in seahaven: "next" for one near your rating, "daily", or an id. Its goal is
          only to get one more card home, with the whole game still winnable. One move after which
          it cannot be won fails the puzzle, and so does resigning.
        """
        daily = "today" if str(daily).lower() == "true" else daily
        given = {"deal": deal, "daily": daily, "difficulty": difficulty, "puzzle": puzzle}
        start: dict[str, Any] = {name: it for name, it in given.items() if it is not None}
        if len(start) > 1:
            raise ToolError("Give at most one of deal, daily, difficulty and puzzle.")
        start = start or {"winnable": True}
        with self._calling() as client:
            # A second game of a daily could not rank.
            game = client.deal(variant=variant, resume=bool(daily), **start)
        return _introducing(game.confirmed)

    def show_game(self, game_id: str) -> CallToolResult:
        """Show a game's rules, its board and its legal moves."""
        with self._calling() as client:
            return _introducing(client.game(game_id).confirmed)

    def move(self, game_id: str, move: str | list[str]) -> CallToolResult:
        """Make a move, or a list of moves in order, in the words of the legal moves or of a hint.

        A move is "CARD to PLACE". The place is the card to go on, "cell", "foundation", "empty
        column", or a column by its number on the board, such as "column 3". A list is made whole
        or not at all: if one of its moves is refused, none is made. Leave out of it the cards that
        go home by themselves. show_game gives the game's rules.
        """
        if move == []:
            raise ToolError("The list of moves is empty. Give at least one move.")
        if isinstance(move, str) and move.count(" to ") > 1:
            raise ToolError("No move was made. Give several moves as a list of strings.")
        with self._calling() as client:
            before = (game := client.game(game_id)).position
            if isinstance(move, str):
                count, steps = 1, game.move(move)["steps"]
            else:
                count, steps = len(move), _make_all(game, move)["steps"]
        return _showing(game.confirmed, words.made(count, steps, before), steps=steps)

    def undo(self, game_id: str) -> CallToolResult:
        """Take one move back, even after a list, with the cards that then went home."""
        with self._calling() as client:
            (game := client.game(game_id)).undo()
        return _showing(game.confirmed)

    def hint(self, game_id: str) -> CallToolResult:
        """Ask an exact solver for a plan, or for which move lost and why. It fails an open puzzle.

        A plan gets one more card home on the way to a win. The tool move takes it as a list.
        """
        with self._calling() as client:
            hint = client.game(game_id).hint()
        found = {name: hint[name] for name in ("lesson", "explanation", "undos_to_winnable")}
        plan = notation.plan(hint["explanation"]["plan"] or [], hint["game"]["position"])
        text = words.hint(hint, plan)
        return _about(hint["game"], text, verdict=hint["verdict"], plan=plan, **found)

    def resign(self, game_id: str) -> CallToolResult:
        """End a game for good, so that it can be reviewed."""
        with self._calling() as client:
            (game := client.game(game_id)).resign()
        return _showing(game.confirmed)

    def review(self, game_id: str) -> CallToolResult:
        """For a game that was won or resigned: which move lost and why, and how well it went."""
        with self._calling() as client:
            game = client.game(game_id)
            found = client.request("GET", f"/v1/games/{game.id}/review")
            analysis = client.request("GET", f"/v1/games/{game.id}/analysis")
            before_loss = None
            if losing := found["losing_move"]:
                path = f"/v1/games/{game.id}/events/{losing['version'] - 1}"
                before_loss = client.request("GET", path)
        figures = {name: analysis[name] for name in ("par", "decisions", "blunders")}
        figures["card_moves"] = game.confirmed["counts"]["card_moves"]
        text = words.review(game.confirmed, found, analysis, before_loss)
        return _about(game.confirmed, text, **found, **figures)

    def history(self) -> CallToolResult:
        """List your ten newest games, with your wins in each variant and your puzzle rating."""
        with self._calling() as client:
            games = client.request("GET", "/v1/games", query={"limit": 10})["items"]
            stats = {
                variant: client.request("GET", "/v1/me/stats", query={"variant": variant})
                for variant in VARIANTS
            }
        totals = {
            name: it for name, it in stats["seahaven"].items() if name not in ("by_day", "by_week")
        }
        content = {
            "games": list(map(_named, games)),
            "stats": {"variant": "seahaven", **totals},
            "by_variant": {
                variant: {"played": it["played"], "won": it["won"]} for variant, it in stats.items()
            },
        }
        return answer(words.history(games, stats), content)
