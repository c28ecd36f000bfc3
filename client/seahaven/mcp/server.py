"""The MCP server: which tools it offers, and how it takes the calls that hosts send."""

from collections.abc import Collection, Set
from difflib import get_close_matches
from importlib.metadata import version
from typing import Any

import anyio
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ToolAnnotations

from .player import Player
from .tools import Tools, answer
from .variants import VARIANTS, variant_named

_INSTRUCTIONS = (
    "Plays four solitaires: Seahaven Towers, Relaxed Seahaven, Baker's Game and FreeCell. Their"
    " rules differ. The results of new_game and show_game give the rules of that game, so call"
    " show_game before you go on with a game whose rules you have not read."
)
_PLACEHOLDERS = ("", "null", "none", "false")
_NEVER_IGNORED = {
    "move": {"card", "from", "to", "count"},
    "new_game": {"position", "board", "rules", "coach", "race", "seed"},
}

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_PLAYS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_IS_FINAL = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)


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
        return answer(f"{text}\nIgnored arguments: {', '.join(ignored)}", result.structured_content)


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
    for given in unknown:
        key = given.lower()
        names_a_variant = "variant" in unused and str(variant_named(arguments[given])) in VARIANTS
        is_misspelt = any(name in key for name in unused) or get_close_matches(key, unused)
        if is_misspelt or names_a_variant or key in _NEVER_IGNORED.get(tool, ()):
            raise ToolError(f"{tool} takes only these arguments: {', '.join(known)}.")
    return unknown


def server_for(player: Player, *, with_help: bool) -> MCPServer:
    server = _Server(
        "seahaven-towers",
        instructions=_INSTRUCTIONS,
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
