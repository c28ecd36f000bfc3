"""The tools. A docstring is all that the model is told of one."""

from collections.abc import Collection, Set
from difflib import get_close_matches
from importlib.metadata import version
from typing import Any, Literal

import anyio
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import StrictInt

from .. import api
from . import words
from .player import Player

_PLACEHOLDERS = ("", "null", "none", "false")
_FIELDS_OF_THE_API = {
    "move": {"card", "from", "to", "count"},
    "new_game": {"position", "board", "rules", "coach", "race"},
}

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_PLAYS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_IS_FINAL = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)


def _answer(text: str, content: dict[str, Any]) -> CallToolResult:
    """Some hosts show the model only the structured content, so that has the text too."""
    shown = TextContent(type="text", text=text)
    return CallToolResult(content=[shown], structured_content={"text": text, **content})


def _named(game: api.Game | api.GameSummary) -> dict[str, Any]:
    start = {"deal": game["deal"], "daily": game["daily"], "puzzle": game["puzzle"]}
    return {"game_id": game["id"], "status": game["status"], **start}


def _about(game: api.Game, text: str, **more: object) -> CallToolResult:
    state = {"position": game["position"], "verdict": game["verdict"], "stuck": game["stuck"]}
    return _answer(text, _named(game) | state | {"legal_moves": words.useful_moves(game)} | more)


def _showing(game: api.Game, before: str = "", **more: object) -> CallToolResult:
    return _about(game, before + words.game(game), **more)


class Tools:
    def __init__(self, player: Player) -> None:
        self._calling = player.calling

    def new_game(
        self,
        deal: StrictInt | str | None = None,
        daily: bool | str | None = None,
        difficulty: Literal["easy", "medium", "hard"] | None = None,
        puzzle: StrictInt | str | None = None,
    ) -> CallToolResult:
        """Start a game of Seahaven Towers, a solitaire in which all 52 cards lie face up.

        A card is its rank (A, 2 to 9, T, J, Q, K) and its suit (C, D, H, S), so TH is the ten of
        hearts. You win by getting every card home: onto its suit's foundation, from Ace up to King.
        A card goes home by itself as soon as it can.

        There are ten columns and four cells. You move one card at a time: the last card of a
        column, or a card in a cell. An empty cell takes any one card. A column takes only the next
        lower card of the same suit, so 8C goes on 9C, and an empty column takes only a King.
        Cells are scarce, and one careless move often loses the game, so plan before you fill one.

        Give at most one of these. With none, you get a random deal that can be won.
        - deal: a number from 1 up, which is always the same layout. One in nine cannot be won.
        - daily: true for today's deal, or a date such as 2026-01-31.
        - difficulty: a random deal that can be won, and is that hard.
        - puzzle: "next" for one near your rating, "daily", or an id. Its goal is only to get one
          more card home, with the whole game still winnable. One move after which it cannot be
          won fails the puzzle, and so does resigning.
        """
        daily = "today" if str(daily).lower() == "true" else daily
        given = {"deal": deal, "daily": daily, "difficulty": difficulty, "puzzle": puzzle}
        start: dict[str, Any] = {name: it for name, it in given.items() if it is not None}
        if len(start) > 1:
            raise ToolError("Give at most one of deal, daily, difficulty and puzzle.")
        with self._calling() as client:
            # A second game of a daily could not rank.
            game = client.deal(**(start or {"winnable": True}), resume=bool(daily))
        return _showing(game.confirmed)

    def show_game(self, game_id: str) -> CallToolResult:
        """Show a game's board and its legal moves."""
        with self._calling() as client:
            return _showing(client.game(game_id).confirmed)

    def move(self, game_id: str, move: str) -> CallToolResult:
        """Make one of the legal moves, in the words that list it: "8C to 9C" or "6D to cell"."""
        with self._calling() as client:
            played = (game := client.game(game_id)).move(move)
        return _showing(game.confirmed, words.made(played["steps"]), steps=played["steps"])

    def undo(self, game_id: str) -> CallToolResult:
        """Take the last move back, with the cards that then went home."""
        with self._calling() as client:
            (game := client.game(game_id)).undo()
        return _showing(game.confirmed)

    def hint(self, game_id: str) -> CallToolResult:
        """Ask an exact solver for a plan, or for why the game is lost. It fails an open puzzle."""
        with self._calling() as client:
            hint = client.game(game_id).hint()
        found = {"explanation": hint["explanation"], "undos_to_winnable": hint["undos_to_winnable"]}
        return _about(hint["game"], words.hint(hint), verdict=hint["verdict"], **found)

    def resign(self, game_id: str) -> CallToolResult:
        """End a game for good, so that it can be reviewed."""
        with self._calling() as client:
            (game := client.game(game_id)).resign()
        return _showing(game.confirmed)

    def review(self, game_id: str) -> CallToolResult:
        """For a game that was won or resigned: which move lost and why, par, and the blunders."""
        with self._calling() as client:
            game = client.game(game_id)
            found = client.request("GET", f"/v1/games/{game.id}/review")
            analysis = client.request("GET", f"/v1/games/{game.id}/analysis")
        figures = {name: analysis[name] for name in ("par", "decisions", "blunders")}
        figures["card_moves"] = game.confirmed["counts"]["card_moves"]
        text = words.review(game.confirmed, found, analysis)
        return _about(game.confirmed, text, **found, **figures)

    def history(self) -> CallToolResult:
        """List your ten newest games, with your statistics and your puzzle rating."""
        with self._calling() as client:
            newest = {"variant": "seahaven", "limit": 10}
            games = client.request("GET", "/v1/games", query=newest)["items"]
            stats = client.request("GET", "/v1/me/stats")
        listed = list(map(_named, games))
        totals = {name: it for name, it in stats.items() if name not in ("by_day", "by_week")}
        return _answer(words.history(games, stats), {"games": listed, "stats": totals})


class _Server(MCPServer):
    _turn = anyio.Lock()

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """A host may send several calls together. The lock is fair, so they keep their order."""
        async with self._turn:
            schemas = {tool.name: tool.input_schema for tool in await self.list_tools()}
            schema = schemas.get(name, {"properties": arguments})
            given = _without_placeholders(arguments, schema.get("required", ()))
            ignored = _ignorable(name, given, schema["properties"].keys())
            result = await super().call_tool(name, given, context)
        if not (ignored and isinstance(result, CallToolResult) and result.structured_content):
            return result
        text = result.structured_content.pop("text")
        return _answer(
            f"{text}\nIgnored arguments: {', '.join(ignored)}", result.structured_content
        )


def _without_placeholders(arguments: dict[str, Any], required: Collection[str]) -> dict[str, Any]:
    """Models put these in the arguments that they do not use."""
    return {
        key: value
        for key, value in arguments.items()
        if key in required or str(value).strip().lower() not in _PLACEHOLDERS
    }


def _ignorable(tool: str, arguments: dict[str, Any], known: Set[str]) -> list[str]:
    """Hosts add keys of their own. One that the model must have meant something by is refused."""
    unknown, unused = sorted(arguments.keys() - known), known - arguments.keys()
    for key in map(str.lower, unknown):
        is_misspelt = any(name in key for name in unused) or get_close_matches(key, unused)
        if is_misspelt or key in _FIELDS_OF_THE_API.get(tool, ()):
            raise ToolError(f"{tool} takes only these arguments: {', '.join(known)}.")
    return unknown


def server_for(player: Player, *, with_help: bool) -> MCPServer:
    server = _Server(
        "seahaven-towers",
        instructions="Plays the solitaire Seahaven Towers. The tool new_game has the rules.",
        version=version("seahaven-towers-client"),
        log_level="WARNING",
    )
    tools = Tools(player)
    kinds = {"new_game": _PLAYS, "show_game": _READS, "move": _PLAYS, "resign": _IS_FINAL}
    kinds |= {"review": _READS, "history": _READS}
    if with_help:
        kinds |= {"undo": _PLAYS, "hint": _IS_FINAL}  # A hint fails a puzzle, or ends a ranking.
    for name, annotations in kinds.items():
        server.add_tool(getattr(tools, name), annotations=annotations)
    return server
