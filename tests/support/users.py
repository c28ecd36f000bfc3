"""An application's users, who do all that can change a game, at once and by a seed."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from .api import Api
from .services import wait_until

WEIGHTS = {"deal": 6, "move": 12, "win": 2, "patch": 3, "delete": 2, "upload": 1, "merge": 2}
WEIGHTS |= {"erase": 0.3}


class AnyNode(Api):
    """Sends each request to any node, and again until one answers it."""

    def __init__(self, nodes):
        super().__init__(_Retrying(nodes))


class _Retrying:
    def __init__(self, nodes):
        self._nodes, self._random = nodes, random.Random(0)

    def request(self, *arguments, **options):
        def attempt():
            with suppress(httpx.TransportError):
                response = self._random.choice(self._nodes).api.http.request(*arguments, **options)
                return response.status_code != 503 and [response]

        return wait_until(attempt, "a node to answer", seconds=90)[0]


class BusyUsers:
    """Busy for the length of a `with` block. Threads share users, so their requests race."""

    def __init__(self, nodes, key, threads=4, users=5):
        self.done = Counter()
        self._api, self._threads, self._stopping = AnyNode(nodes), threads, threading.Event()
        self._users = [self._api.with_token(key, f"user-{number}") for number in range(users)]

    def __enter__(self):
        self._pool = ThreadPoolExecutor(self._threads)
        self._runs = [self._pool.submit(self._run, seed) for seed in range(self._threads)]
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for run in self._runs:
            run.result()

    def wait_for(self, actions):
        goal = self.done.total() + actions
        self._wait_until(lambda: self.done.total() >= goal, f"{actions} actions")

    def wait_for_every_kind(self):
        self._wait_until(lambda: self.done.keys() == WEIGHTS.keys(), "every kind of action")

    def _wait_until(self, condition, what):
        wait_until(lambda: condition() or any(run.done() for run in self._runs), what, seconds=90)

    def _run(self, seed):
        chance = random.Random(seed)
        while not self._stopping.is_set():
            [action] = chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
            answer = self._act(action, chance.choice(self._users), chance)
            assert answer.status_code < 500, answer.text  # Refusals come of the races.
            if answer.is_success:
                self.done[action] += 1

    def _act(self, action, user, chance):
        deal = {"deal": chance.randint(1, 6)}  # Few, so that first tries meet.
        if action == "erase":
            return user.send("DELETE", "/v1/me")
        if action == "merge":
            guest = self._api.guest()
            for _ in range(chance.randint(1, 3)):
                guest.post(f"{guest.new_game(**deal)}/hint")
            return user.send("POST", "/v1/me/merge", {"token": guest.secret})
        rows = user.get("/v1/games", status="playing")["items"]
        if action == "deal" or not rows:
            return user.send("POST", "/v1/games", deal)
        path = f"/v1/games/{chance.choice(rows)['id']}"
        found = user.send("GET", f"{path}/record" if action == "upload" else path)
        if found.is_error:
            return found
        match action, found.json():
            case "move", {"legal_moves": [move, *_]}:
                return user.send("POST", f"{path}/moves", move)
            case "win", {"position": position}:
                moves = user.post("/v1/solve", {"position": position})["solution"]
                return user.send("POST", f"{path}/batch", {"actions": moves or []})
            case "patch", _:
                return user.send("PATCH", path, {"metadata": {"n": str(chance.random())}})
            case "delete", _:
                return user.send("DELETE", path)
            case "upload", record:
                return user.send("POST", "/v1/games/import", record, counted=True)
        return user.send("POST", f"{path}/resign")
