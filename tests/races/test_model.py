"""Random races, held to a plain reference that works everything out from what has happened."""

import random
from datetime import timedelta

import pytest

from tests.support.races import cards_home, id_of, new_race, row_path

ACTIONS = {"enter": 3, "deal": 4, "play": 8, "win": 2, "undo": 2, "resign": 0.5, "wait": 3}
ACTIONS |= {"start": 1, "leave": 0.5, "remove": 0.2, "delete": 0.3}


class Reference:
    def __init__(self, clock, settings):
        self.clock, self.settings = clock, settings
        self.starts_at, self.finished = None, False
        self.entered, self.removed = {}, set()
        self.histories = {}
        """For each who has dealt: the time, status, cards home and card moves after each action."""

    def started(self):
        return self.starts_at is not None and self.starts_at <= self.clock.time

    def ends_at(self):
        return self.starts_at + timedelta(seconds=self.settings["duration"])

    def takes_more(self):
        is_open = self.settings["late_entry"] or not self.started()
        return is_open and len(self.entered) < self.settings["max_entrants"]

    def status(self):
        states = {self.row(name)["state"] for name in self.entered}
        all_done = states and not states & {"ready", "playing"} and not self.takes_more()
        self.finished |= self.started() and bool(all_done or self.ends_at() <= self.clock.time)
        return "finished" if self.finished else "running" if self.started() else "waiting"

    def admits(self, name):
        has_room = self.takes_more() and not self.finished
        return name in self.entered or (has_room and name not in self.removed)

    def lets_go(self, name):
        is_open = self.settings["late_entry"] and not self.finished
        return not self.started() or (is_open and name not in self.histories)

    def note(self, name, game, status=None):
        figures = status or game["status"], cards_home(game), game["counts"]["card_moves"]
        self.histories.setdefault(name, []).append((self.clock.time, *figures))

    def row(self, name):
        row = {"name": name, "state": "ready", "cards_home": 0, "seconds": None, "card_moves": None}
        if name not in self.histories:
            return row | {"order": (2, self.entered[name])}
        dealt_at = self.histories[name][0][0]
        deadline = min(dealt_at + timedelta(seconds=self.settings["time_limit"]), self.ends_at())
        reached_at, home = None, None
        for at, status, now_home, card_moves in self.histories[name]:
            if at < deadline and row["state"] in ("ready", "playing"):
                reached_at, home = (at, now_home) if now_home != home else (reached_at, home)
                row |= {"state": status, "cards_home": home, "order": (1, -home, reached_at)}
                if status == "won":
                    row |= {"seconds": (at - dealt_at).total_seconds(), "card_moves": card_moves}
                    figures = row[self.settings["rank_by"]], row["seconds"], card_moves
                    row["order"] = (0, *figures, at)
        overdue = row["state"] == "playing" and deadline <= self.clock.time
        return row | {"state": "timed_out"} if overdue else row

    def rows(self):
        ordered = sorted(map(self.row, self.entered), key=lambda row: row["order"])
        return [{key: row[key] for key in row if key != "order"} for row in ordered]


def act(action, name, bot, race, games, reference, chance):
    player, game, clock = bot.acting_as(name), games.get(name), reference.clock
    if action == "wait":
        clock.advance(chance.choice([1, 5, 20]))
    elif action == "start":
        bot.post(f"{race}/start")
        reference.starts_at = reference.starts_at or clock.time + timedelta(seconds=3)
    elif action == "enter":
        assert player.send("POST", f"{race}/entrants").is_success == reference.admits(name)
        if reference.admits(name):
            reference.entered.setdefault(name, clock.time)
    elif action in ("leave", "remove") and name in reference.entered:
        answer = (player if action == "leave" else bot).send("DELETE", row_path(race, player))
        assert answer.is_success == (action == "remove" or reference.lets_go(name))
        if answer.is_success:
            del reference.entered[name]
            reference.removed |= {name} if action == "remove" else set()
    elif action == "deal" and name not in reference.histories:
        answer = player.send("POST", "/v1/games", {"race": id_of(race)})
        assert answer.is_success == (reference.status() == "running" and reference.admits(name))
        if answer.is_success:
            reference.entered.setdefault(name, clock.time)
            reference.note(name, answer.json())
            games[name] = answer.headers["Location"]
    elif game and (state := player.get(game))["status"] == "playing":
        if action == "delete":
            player.delete(games.pop(name))
            reference.note(name, state, "resigned")
        elif action == "resign" or (action == "undo" and state["can_undo"]):
            reference.note(name, player.post(f"{game}/{action}"))
        elif action in ("play", "win"):
            moves = player.solution(game)[: None if action == "win" else chance.randint(1, 12)]
            reference.note(name, player.post(f"{game}/batch", {"actions": moves}))


@pytest.mark.parametrize("seed", range(6))
def test_a_race_agrees_with_the_reference_after_every_step(bot, clock, seed):
    chance = random.Random(seed)
    settings = {
        "rank_by": chance.choice(["seconds", "card_moves"]),
        "time_limit": chance.choice([30, 90]),
        "duration": chance.choice([60, 150]),
        "late_entry": seed % 2 == 0,
        "max_entrants": chance.choice([3, 5]),
    }
    race, reference, games = new_race(bot, **settings), Reference(clock, settings), {}
    opening = ["enter"] * 4 + ["start"]
    for action in opening + chance.choices(list(ACTIONS), list(ACTIONS.values()), k=90):
        clock.advance(0.125)
        reference.status()
        act(action, chance.choice("abcde"), bot, race, games, reference, chance)
        status = reference.status()
        if chance.random() < 0.5:  # A read stores what the clock has changed, so leave some out.
            shown = bot.get(race)
            found = [row | {"name": row["player"]["external_id"]} for row in shown["leaders"]]
            assert shown["status"] == status
            wanted = reference.rows()
            assert found == [row | figures for row, figures in zip(found, wanted, strict=True)]
    assert reference.histories
