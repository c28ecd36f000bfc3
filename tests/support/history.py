"""A seeded history with every kind of game in it, and reading it back as tables."""

import json
import random
from types import SimpleNamespace

from .races import OPEN, deal, id_of, new_race

AWKWARD = [
    'Ann, "the Ace"',
    "two\nlines\r\nhere",
    "=SUM(A1:A9)",
    "-1+1",
    " @home",
    "Zoë 🃏",
    "'tis",
    "NA",
]


def play_history(bot, clock, seed, games=24):
    chance = random.Random(seed)
    players = [bot.acting_as(name) for name in ("ann", "=bob", "007", 'c,"y"')]
    history = SimpleNamespace(players=players, began=clock.time, untimed=set())
    for number in range(games):
        player, text = chance.choice(players), chance.choice(AWKWARD)
        labels = {"metadata": {"note": text}} if number % 2 else {}
        player.patch("/v1/me", {"name": text.replace("\n", "").replace("\r", "")})
        start = {"deal": str(chance.choice([1, 2, 3, 5, 7, 21, 10**20 - 1]))}
        start = {3: {"daily": "2026-01-05"}, 4: {"position": _position(bot)}}.get(number, start)
        if number == 5:
            game = deal(player, new_race(bot, **OPEN))
        elif number == 6:
            guest = bot.guest()
            game = guest.new_game(**start)
            player.post("/v1/me/merge", {"token": guest.secret})
        else:
            rules = {"sequence_moves": chance.random() < 0.5}
            game = player.new_game(**start, **labels, rules=rules)
        if _play(player, game, clock, chance) == "batch":
            history.untimed.add(id_of(game))
        if number in (7, 8):
            record = player.get(f"{game}/record")
            player.post("/v1/games/import", record, counted=number == 7)
        clock.advance(chance.randrange(86_400))
    bot.patch(f"/v1/players/{players[0].get('/v1/me')['id']}", {"hidden": True})
    return history


def _position(api):
    return api.get("/v1/deals/2")["position"]


def _play(player, game, clock, chance):
    """Gives the route by which the first move came."""
    routes, state, batched = [], player.get(game), chance.random() < 0.2
    for _ in range(chance.choice([0, 3, 6, 9])):
        clock.advance(chance.choice([0.25, 7, 59, 400]))
        options = [(state["legal_moves"], "moves")] * 4 + [
            (True, "restart"),
            (state["race"] is None, "hint"),
        ]
        options += [(state["can_undo"], "undo"), (state["can_redo"], "redo")] * 2
        action = chance.choice([action for allowed, action in options if allowed])
        body = chance.choice(state["legal_moves"]) if action == "moves" else None
        if body and batched:
            action, body = "batch", {"actions": [body]}
        player.post(f"{game}/{action}", body)
        routes += [action] if body else []
        state = player.get(game)
    ending = chance.choice(["win", "win", "resign", "leave"])
    clock.advance(5)
    if ending == "win" and (moves := player.solution(game)):
        player.post(f"{game}/batch", {"actions": moves})
        routes.append("batch")
    elif ending == "resign":
        player.post(f"{game}/resign")
    return routes[0] if routes else None


def table(client, name, **query):
    lines = client.send("GET", f"/v1/tables/{name}", format="ndjson", **query).content.splitlines()
    return list(map(json.loads, lines))
