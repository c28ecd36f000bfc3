"""Who the tools play as: the player of a token, or a guest who is kept for the next run."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from threading import Lock

from mcp.server.mcpserver.exceptions import ToolError
from platformdirs import user_state_path

from ..blocking import Seahaven
from ..problem import Problem


class Player:
    def __init__(self, url: str, token: str | None) -> None:
        self._connect = partial(Seahaven, url, retries=3)
        self._api, self._is_guest, self._lock = self._connect(token=token), token is None, Lock()
        server = hashlib.sha256(repr(self._api).encode()).hexdigest()[:16]
        self._file = user_state_path("seahaven-mcp") / f"guest-{server}"

    @contextmanager
    def calling(self) -> Iterator[Seahaven]:
        """Turns each problem into an error that the model can act on."""
        try:
            with self._lock:
                if self._api.token is None:
                    self._api = self._guest()
            yield self._api
        except Problem as problem:
            raise ToolError(self._explain(problem)) from None

    def _guest(self) -> Seahaven:
        """The oldest that the server knows. None is forgotten, since a database may come back."""
        self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
        self._file.touch(0o600)
        for token in self._file.read_text().split():
            try:
                (known := self._connect(token=token)).request("GET", "/v1/me")
                return known
            except Problem as problem:
                if problem.code != "unauthenticated":
                    raise
        token = self._api.request("POST", "/v1/players")["token"]
        with self._file.open("a") as kept:
            print(token, file=kept)
        return self._connect(token=token)

    def _explain(self, problem: Problem) -> str:
        if problem.code == "unreachable":
            return (
                f"{problem.detail}. Ask the user to start the game server with `seahaven-towers"
                " serve`, or with `make run` in its repository, or to give seahaven-mcp the right"
                " --url."
            )
        if problem.code == "unauthenticated" and self._is_guest:
            self._api = self._connect()
            return (
                "The server no longer knows the guest player that you were playing as. Call"
                " new_game to go on as a new guest."
            )
        if problem.code == "unauthenticated":
            return f"{problem.detail} Ask the user to correct SEAHAVEN_TOKEN."
        if problem.code == "game_not_finished":
            return "Only a game that is over can be reviewed. Call resign to end this one."
        return f"{problem.detail} ({problem.fields.get('reason', problem.code)})"
