"""`seahaven-mcp`: the game as tools for a language model, on standard input and output."""

import argparse
import os
from importlib.util import find_spec


def main() -> None:
    parser = argparse.ArgumentParser(
        description="An MCP server that lets a language model play Seahaven Towers, FreeCell and"
        " the other variants. It speaks MCP on standard input and output, and needs a running"
        " game server (`seahaven-towers serve`). If the environment variable SEAHAVEN_TOKEN holds"
        " a player's token, the model plays as that player. Otherwise it plays as a guest, an"
        " anonymous player whose token is saved for the next run."
    )
    parser.add_argument(
        "--url",
        default="http://127.0.0.1:8000",
        help="the game server's address (default: %(default)s)",
    )
    parser.add_argument(
        "--no-help",
        action="store_true",
        help="do not offer the model the undo and hint tools, so that it plays unaided",
    )
    options = parser.parse_args()
    if not find_spec("mcp"):
        parser.error(
            "the mcp package is missing. Install the client with its mcp extra. In a clone of the"
            " repository, run: pip install './client[mcp]'"
        )
    from .player import Player
    from .server import server_for

    try:
        player = Player(options.url, os.environ.get("SEAHAVEN_TOKEN") or None)
    except ValueError as error:
        parser.error(str(error))
    server_for(player, with_help=not options.no_help).run()
