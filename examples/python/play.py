"""Wins a game through a generated client. docs/guides/generated-clients.md shows how."""

import sys
from typing import TypeVar
from uuid import uuid4

from seahaven_client import AuthenticatedClient, Client
from seahaven_client.api.analysis import take_hint
from seahaven_client.api.games import create_game
from seahaven_client.api.play import play_move
from seahaven_client.api.players import create_guest
from seahaven_client.models import (
    CreateGameRequest,
    Difficulty,
    NewGame,
    PlayedGame,
    PlayMoveRequest,
    Problem,
    Status,
)

Answer = TypeVar("Answer")


def succeed(answer: Answer | Problem | None) -> Answer:
    if answer is None or isinstance(answer, Problem):
        sys.exit(answer.detail if answer else "The server gave an unexpected answer.")
    return answer


def main(url: str) -> None:
    guest = succeed(create_guest.sync(client=Client(url)))
    client = AuthenticatedClient(url, token=guest.token)
    wish = CreateGameRequest(difficulty=Difficulty.HARD)
    game: NewGame | PlayedGame = succeed(create_game.sync(client=client, body=wish))

    while game.status is Status.PLAYING:
        hint = succeed(take_hint.sync(game.id, client=client))
        if hint.move is None:
            sys.exit(f"The game is {hint.verdict}.")
        move = PlayMoveRequest(card=hint.move.card, to=hint.move.to, version=game.version)
        played = play_move.sync(game.id, client=client, body=move, idempotency_key=str(uuid4()))
        game = succeed(played)
    print(f"Deal {game.deal}: {game.status} in {game.counts.moves} moves.")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000")
