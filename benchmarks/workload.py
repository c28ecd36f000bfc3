"""Games in mid-play on a server, and the raw requests that wrk sends to them."""

import json
import random
from dataclasses import dataclass
from itertools import count, islice, zip_longest
from uuid import uuid4

from seahaven_towers.rules import deal
from seahaven_towers.solver import solve
from tests.support.api import Api

GAMES_A_PLAYER = 10


@dataclass
class Game:
    """A game, and the moves that win it from the deal."""

    player: Api
    path: str
    solution: list[dict]


class Workload:
    def __init__(self, api: Api, games: int, **start: object) -> None:
        """Deals games of different winnable deals, each played a different way in."""
        chance, self.games = random.Random(1), []
        solutions = ((number, solve(deal(number)).moves) for number in count(1))
        for number, moves in islice(((n, moves) for n, moves in solutions if moves), games):
            if len(self.games) % GAMES_A_PLAYER == 0:
                player = api.guest()
            path = player.new_game(deal=number, **start)
            game = Game(player, path, [each.to_dict() for each in moves])
            opening = game.solution[: chance.randrange(len(moves) // 2)]
            player.post(f"{game.path}/batch", {"actions": opening})
            self.games.append(game)
        chance.shuffle(self.games)

    def reads(self) -> list[str]:
        return [raw_request("GET", game.path, game.player.headers) for game in self.games]

    def moves(self) -> list[str]:
        """Each game's next moves, with a version and an `Idempotency-Key` each.

        The games take turns, so that a game's move is answered long before its next is sent.
        """
        turns = zip_longest(*(self._moves_of(game) for game in self.games))
        return [request for turn in turns for request in turn if request]

    def _moves_of(self, game: Game) -> list[str]:
        state = game.player.get(game.path)
        if state["counts"]["moves"] > len(game.solution) // 2:
            state = game.player.post(f"{game.path}/restart")
        return [
            raw_request(
                "POST",
                f"{game.path}/moves",
                game.player.headers | {"Idempotency-Key": str(uuid4())},
                move | {"version": version},
            )
            for version, move in enumerate(
                game.solution[state["counts"]["moves"] : -1], state["version"]
            )
        ]


def raw_request(method: str, path: str, headers: dict[str, str], body: object = None) -> str:
    content = "" if body is None else json.dumps(body)
    if content:
        headers = headers | {
            "Content-Type": "application/json",
            "Content-Length": str(len(content)),
        }
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", *map(": ".join, headers.items())]
    return "\r\n".join([*lines, "", content])
