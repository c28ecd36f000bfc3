"""Clients that play whole games at once, retry by key, and remember what was acknowledged."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from .services import wait_until


class Abandoned(Exception):
    """The test has failed, so the clients need not finish."""


class Client:
    def __init__(self, urls, seed, abandoned):
        self.token = None
        self.games = {}
        """For each game's id, the type and position of each acknowledged event."""
        self.tally = Counter(acknowledged=0, unreachable=0, unavailable=0, replayed=0, won=0)
        self._urls, self._abandoned = urls, abandoned
        self._random, self._keys = random.Random(seed), count()

    def play(self, stopping):
        with httpx.Client(timeout=30, trust_env=False) as self._http:
            self.token = self._post("/v1/players", {})["token"]
            while not stopping.is_set():
                self._play_a_game(stopping)

    def _play_a_game(self, stopping):
        start = {"deal": self._random.randint(1, 1000)}
        solution = self._post("/v1/solve", start)["solution"]
        if not solution:
            return
        game = self._post("/v1/games", start)
        self.games[game["id"]] = [("deal", game["position"])]
        for number, move in enumerate(solution):
            if stopping.is_set():
                return
            # No `version` is sent: only the key stands between a retry and a second effect.
            if number and self._random.random() < 0.2:
                self._act(game["id"], "undo", "undo", {})
                self._act(game["id"], "redo", "redo", {})
            game = self._act(game["id"], "move", "moves", move)
        assert game["status"] == "won"
        self.tally["won"] += 1

    def _act(self, game_id, event_type, route, body):
        game = self._post(f"/v1/games/{game_id}/{route}", body)
        assert game["version"] == len(self.games[game_id]), "an action was lost or doubled"
        self.games[game_id].append((event_type, game["position"]))
        self.tally["acknowledged"] += 1
        return game

    def _post(self, path, body):
        headers = {"Idempotency-Key": str(next(self._keys))}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        deadline = time.monotonic() + 90
        while not self._abandoned.is_set():
            assert time.monotonic() < deadline, f"{path} never succeeded"
            url = self._random.choice(self._urls) + path
            try:
                response = self._http.post(url, json=body, headers=headers)
            except httpx.TransportError:
                self.tally["unreachable"] += 1
            else:
                if response.is_success:
                    self.tally["replayed"] += "Idempotent-Replayed" in response.headers
                    return response.json()
                assert response.status_code == 503, response.text
                assert response.json()["code"] == "unavailable"
                assert int(response.headers["Retry-After"]) > 0
                self.tally["unavailable"] += 1
            time.sleep(0.05)
        raise Abandoned


class Crowd:
    """Plays for the length of a `with` block, then sees its last requests through.

    Each request goes to any of `urls`.
    """

    def __init__(self, *urls, size=4):
        self._stopping, self._abandoned = threading.Event(), threading.Event()
        self.clients = [Client(urls, seed, self._abandoned) for seed in range(size)]

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self.clients))
        self._runs = [self._pool.submit(client.play, self._stopping) for client in self.clients]
        return self

    def __exit__(self, failure, *_):
        self._stopping.set()
        if failure:
            self._abandoned.set()
        self._pool.shutdown()
        if not failure:
            for run in self._runs:
                run.result()

    @property
    def tally(self):
        return sum((client.tally for client in self.clients), Counter())

    def wait_for(self, outcome="acknowledged", times=20):
        """Wait until requests have met an outcome so many more times."""
        goal = self.tally[outcome] + times

        def reached():
            for run in self._runs:
                if run.done():
                    run.result()
            return self.tally[outcome] >= goal

        wait_until(reached, f"{times} requests to be {outcome}", seconds=60)

    def acknowledged(self):
        """For each token, its games' events so far."""
        return {
            client.token: {game: list(events) for game, events in client.games.copy().items()}
            for client in self.clients
            if client.token
        }
