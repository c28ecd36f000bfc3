"""What a caller sends who asks a lot of a server."""

import resource
import socket
from contextlib import ExitStack, contextmanager

from .reference import ROOT

HARDEST_BOARD = (ROOT / "tests/solver/hardest.txt").read_text()
LONGEST_PROOF = (ROOT / "tests/solver/longest_proof.txt").read_text()
"""Its par takes more than the budget. Both were made by changing a deal, card by card."""
TO_AND_FRO = [{"card": "6D"}, {"type": "undo"}]
"""Can be repeated for ever in deal 1."""
LARGEST_METADATA = {
    f"{pair:040}": "".join(chr(0x20000 + (pair * 500 + n) * 7919 % 40_000) for n in range(500))
    for pair in range(20)
}


def long_record(player, events=10_000):
    """The record of a game of so many events after its deal, which is not kept."""
    game = player.new_game(deal=1)
    for done in range(0, events, 1000):
        player.post(f"{game}/batch", {"actions": (TO_AND_FRO * 500)[: events - done]})
    record = player.get(f"{game}/record")
    player.delete(game)
    return record


@contextmanager
def stalled_connections(port, count):
    """Every other one stays silent, and the rest stop in the middle of a body."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    begun = b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n"
    begun += b"Content-Type: application/json\r\n\r\n{"
    with ExitStack() as stack:
        connections = []
        for number in range(count):
            connections.append(
                stack.enter_context(socket.create_connection(("127.0.0.1", port), 30))
            )
            connections[-1].sendall(begun * (number % 2))
        yield connections
