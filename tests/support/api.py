"""A client for tests. It checks every response against the spec."""

import json

from .contract import check_response


class Api:
    """`get`, `post`, `patch` and `delete` expect success and give JSON; `send` gives anything."""

    def __init__(self, http, headers=None, check=check_response):
        self.http, self._check = http, check
        self.headers = headers or {}

    @property
    def secret(self):
        return self.headers["Authorization"].removeprefix("Bearer ")

    def with_token(self, secret, player=None):
        acting = {} if player is None else {"Seahaven-Player": player}
        return Api(self.http, {"Authorization": f"Bearer {secret}", **acting}, self._check)

    def acting_as(self, player):
        return Api(self.http, {**self.headers, "Seahaven-Player": player}, self._check)

    def guest(self, **body):
        return self.with_token(self.post("/v1/players", body)["token"])

    def send(self, method, path, body=None, *, key=None, headers=None, content=None, **query):
        sent = dict(self.headers)
        if body is not None:
            content = json.dumps(body)
        if content is not None:
            sent["Content-Type"] = "application/json"
        if key is not None:
            sent["Idempotency-Key"] = key
        response = self.http.request(
            method, path, content=content, params=query or None, headers=sent | (headers or {})
        )
        self._check(response)
        return response

    def get(self, path, **options):
        return self._succeed("GET", path, **options)

    def post(self, path, body=None, **options):
        return self._succeed("POST", path, body, **options)

    def patch(self, path, body):
        return self._succeed("PATCH", path, body)

    def delete(self, path):
        return self._succeed("DELETE", path)

    def refused(self, method, path, body=None, **options):
        """The problem that a request meets."""
        response = self.send(method, path, body, **options)
        assert response.is_error, response.text
        return response.json()

    def every(self, path, **query):
        """All the items of a list, page by page."""
        page = self.get(path, **query)
        items = page["items"]
        while page["next_cursor"]:
            page = self.get(path, **query, cursor=page["next_cursor"])
            items += page["items"]
        return items

    def new_game(self, **body):
        """The path of a new game."""
        return f"/v1/games/{self.post('/v1/games', body)['id']}"

    def solution(self, game):
        """Moves that win the game at a path from where it stands."""
        now = self.get(game)
        start = {"position": now["position"], "rules": now["rules"]}
        return self.post("/v1/solve", start)["solution"]

    def win(self, game):
        """Win with one move and then a batch, so that the game is timed."""
        first, *rest = self.solution(game)
        self.post(f"{game}/moves", first)
        return self.post(f"{game}/batch", {"actions": rest})

    def _succeed(self, method, path, body=None, **options):
        response = self.send(method, path, body, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None
