"""`seahaven-mcp`: the game as tools for a language model, on standard input and output."""

import argparse
import os
from importlib.util import find_spec


def main() -> None:
    parser = argparse.ArgumentParser(
        description="An MCP server for Seahaven Towers, FreeCell and the other variants."
        " It plays as SEAHAVEN_TOKEN, or as a guest."
    )
    parser.add_argument("--url", default="http://127.0.0.1:8000", help="the game server's address")
    parser.add_argument("--no-help", action="store_true", help="leave out the tools undo and hint")
    options = parser.parse_args()
    if not find_spec("mcp"):
        parser.error("install the client with its extra, as in: pip install './client[mcp]'")
    from .player import Player
    from .server import server_for

    try:
        player = Player(options.url, os.environ.get("SEAHAVEN_TOKEN") or None)
    except ValueError as error:
        parser.error(str(error))
    server_for(player, with_help=not options.no_help).run()
