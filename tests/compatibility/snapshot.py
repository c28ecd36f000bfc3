"""Saves what a release must keep working, in tests/data/releases/VERSION.

Usage: python -m tests.compatibility.snapshot
"""

import hashlib
import inspect
import json
import shutil
import time
from contextlib import closing
from dataclasses import fields
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from seahaven_towers.cli import main
from seahaven_towers.model.refusals import Code
from seahaven_towers.rules import Reason
from seahaven_towers.settings import Settings
from tests.compatibility.kit_names import kit_names
from tests.support.mirror import Mirror
from tests.support.races import OPEN, deal, id_of, new_race
from tests.support.reference import DATA, ROOT, layout
from tests.support.servers import Server, run_command
from tests.support.services import wait_until

RELEASES = DATA / "releases"


def public_names():
    """Every name that a program can rely on, outside the spec."""
    names = {f"code {code}" for code in Code} | {f"reason {reason}" for reason in Reason}
    names |= {f"setting SEAHAVEN_{setting.name.upper()}" for setting in fields(Settings)}
    names |= set(_command_names("command", main))
    libraries = ["seahaven", *(f"seahaven_towers.{name}" for name in ("rules", "solver", "api"))]
    for module in map(import_module, libraries):
        for name in module.__all__:
            names |= set(_python_names(f"{module.__name__}.{name}", getattr(module, name)))
    return names | kit_names()


def _command_names(prefix, command):
    yield prefix
    for option in (each for each in command.params if isinstance(each, click.Option)):
        yield from (f"{prefix} {flag}" for flag in option.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _command_names(f"{prefix} {name}", command.get_command(context, name))


def _python_names(prefix, value):
    yield prefix
    if inspect.isfunction(value):
        yield from (f"{prefix}({name})" for name in inspect.signature(value).parameters)
    elif inspect.isclass(value):
        others = (base for base in value.__mro__ if not base.__module__.startswith("seahaven"))
        inherited = {name for base in others for name in dir(base)}
        members = set(dir(value)) - inherited | set(getattr(value, "__members__", ()))
        yield from (f"{prefix}.{name}" for name in members if not name.startswith("_"))


def play_everything(api, key):
    """Leave every kind of row and event. Gives the clients, a record and a keyed request."""
    guest, member = api.guest(name="Ada ♠ <b>"), api.with_token(key, "U42")
    browser = api.with_token(member.post("/v1/me/tokens", {"expires_in": None})["token"])
    runs = {"sequence_moves": True, "autoplay": False}
    guest.win(guest.new_game(deal=1, public=True, metadata={"club": "north", "é": "♥"}))
    member.win(member.new_game(daily="2026-01-31", rules=runs, metadata={"club": "north"}))
    phone = api.guest()
    phone.win(phone.new_game(deal=5))
    guest.post("/v1/me/merge", {"token": phone.secret})
    guest.new_game(position=layout().to_dict())
    guest.new_game(deal=21)
    guest.new_game(deal=10**20 - 1)
    guest.post(f"{guest.new_game(deal=4, coach=True)}/hint")
    guest.post(f"{guest.new_game(deal=617, variant='freecell')}/hint")
    for variant in "relaxed_seahaven", "bakers_game", "freecell":
        guest.win(guest.new_game(deal=1, variant=variant, metadata={"club": "north"}))
    guest.win(guest.new_game(puzzle=1))
    guest.post(f"{guest.new_game(puzzle=2)}/resign")

    resigned = member.new_game(deal=1, metadata={"club": "south"})
    member.post(f"{resigned}/hint")
    others = [{"type": kind} for kind in ("undo", "redo", "restart")]
    actions = [{"card": "6D"}, *others, {"card": "6D"}, {"card": "4D"}, {"type": "resign"}]
    member.post(f"{resigned}/batch", {"actions": actions})
    record = member.get(f"{resigned}/record")
    guest.post("/v1/games/import", record)

    deleted = f"/v1/games/{guest.post('/v1/games', {'deal': 3}, key='deleted')['id']}"
    guest.post(f"{deleted}/hint")
    guest.delete(deleted)

    unfinished = guest.new_game(deal=2)
    first, second, *_ = guest.solution(unfinished)
    keyed = {
        "path": f"{unfinished}/batch",
        "body": {"actions": [first, second, {"type": "undo"}]},
        "key": "kept",
    }
    keyed |= {"reply": guest.post(**keyed), "headers": guest.headers}
    return [guest, member, browser, phone], record, keyed


def run_a_club(api, key, record):
    """Leave every state of a player and of a token, in an application of its own.

    Gives the reads, what must still be refused, a feed's cursor and the counted imports.
    """
    club = api.with_token(key)
    ann, bo, cy, di = members = [club.acting_as(name) for name in ("ann", "bo", "cy", "di")]
    for member in members:
        member.win(member.new_game(daily="today"))
    follower = Mirror(club)
    follower.catch_up()
    followed = {"headers": club.headers, "cursor": follower.cursor}

    daily, ids = club.get("/v1/daily"), {member: member.get("/v1/me")["id"] for member in members}
    leaderboard = f"/v1/deals/{daily['deal']}/leaderboard"
    club.patch(f"/v1/players/{ids[ann]}", {"name": "Ann", "name_locked": True})
    club.patch(f"/v1/players/{ids[bo]}", {"hidden": True})
    club.delete(f"{leaderboard}/{ids[cy]}")
    club.delete(f"/v1/players/{ids[di]}")
    counted = ann.post("/v1/games/import", record, counted=True)["id"]
    guest = api.guest()
    guest.win(guest.new_game(deal=1))
    ann.post("/v1/me/merge", {"token": guest.secret})
    ann.delete(ann.new_game())

    playing, expired = (
        api.with_token(ann.post("/v1/me/tokens", body)["token"])
        for body in ({"scope": "play", "expires_in": None}, {"expires_in": 1})
    )
    time.sleep(1)
    refusals = [
        {"headers": client.headers, "request": request, "code": client.refused(*request)["code"]}
        for client, *request in [
            (playing, "DELETE", f"/v1/games/{counted}"),
            (playing, "PATCH", "/v1/me", {"name": "Anne"}),
            (expired, "GET", "/v1/me"),
            (guest, "GET", "/v1/me"),
        ]
    ]
    standings = f"/v1/standings?from={daily['date']}&to={daily['date']}"
    answers = {path: club.get(path) for path in ("/v1/players", leaderboard, standings)}
    reads = [
        {"headers": ann.headers, "answers": read_everything(ann)},
        {"headers": club.headers, "answers": answers},
    ]
    followed["news"] = follower.catch_up()
    return reads, {"refusals": refusals, "followed": [followed], "counted_imports": [counted]}


def hold_races(api, key):
    """Leave a race that is over, with a row in each state, and its rematch. Gives the reads."""
    organiser = api.with_token(key)
    winner, quitter, slow, absent = (organiser.acting_as(name) for name in "abcd")
    body = {"name": "Cup", "metadata": {"round": "1"}, "time_limit": 3, **OPEN}
    race = f"/v1/races/{organiser.post('/v1/races', body, key='cup')['id']}"
    winner.new_game(deal=1)
    winner.win(deal(winner, race))
    quitter.post(f"{deal(quitter, race)}/resign")
    deal(slow, race)
    absent.post(f"{race}/entrants")
    wait_until(lambda: organiser.get(race)["status"] == "finished", "the race to end")
    rematch = new_race(winner, quitter, rematch_of=id_of(race))
    paths = "/v1/races", race, f"{race}/entrants", rematch
    return [
        {"headers": client.headers, "answers": {path: client.get(path) for path in paths}}
        for client in (organiser, winner)
    ]


def read_everything(client):
    paths = ["/v1/me", "/v1/me/stats", "/v1/games", "/v1/games?metadata=club:north"]
    for game in client.every("/v1/games"):
        paths += [f"/v1/games/{game['id']}{part}" for part in ("", "/moves", "/events", "/record")]
        if game["deal"]:
            paths.append(f"/v1/deals/{game['deal']}/leaderboard?variant={game['variant']}")
    answers = {path: client.get(path) for path in paths}
    del answers["/v1/me/stats"]["daily_streak"]["current"]  # It ends as the days go by.
    return answers


def save(release: Path, scratch: Path):
    url = f"sqlite:///{scratch}/seahaven.db"
    run_command("migrate", database_url=url).check_returncode()
    key, club_key, races_key, revoked = (
        run_command("apps", "create", name, database_url=url).stdout.strip()
        for name in ("bot", "club", "races", "revoked")
    )
    run_command("apps", "revoke", "revoked", database_url=url)
    with closing(Server(scratch, database_url=url)) as server:
        clients, record, keyed = play_everything(server.start().api, key)
        reads = [{"headers": c.headers, "answers": read_everything(c)} for c in clients[:2]]
        reads += [
            {"headers": c.headers, "answers": {"/v1/me": c.get("/v1/me")}} for c in clients[2:]
        ]
        club_reads, club_facts = run_a_club(server.api, club_key, record)
        club_reads += hold_races(server.api, races_key)
    release.mkdir(parents=True)
    run_command("backup", release / "seahaven.sqlite", database_url=url).check_returncode()
    shutil.copy(ROOT / "openapi.yaml", release)
    answers = {"reads": reads + club_reads, "keyed": keyed, "revoked_key": revoked, **club_facts}
    (release / "answers.json").write_text(json.dumps(answers, separators=(",", ":")) + "\n")
    (release / "record.json").write_text(json.dumps(record) + "\n")
    (release / "names.txt").write_text("".join(f"{name}\n" for name in sorted(public_names())))
    digests = migration_digests()
    (release / "migrations.json").write_text(json.dumps(digests, indent=2) + "\n")


def migration_digests():
    scripts = sorted((ROOT / "migrations" / "versions").glob("[0-9]*.py"))
    return {
        path.name: hashlib.sha256(path.read_text("utf-8").encode()).hexdigest() for path in scripts
    }


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        save(RELEASES / version("seahaven-towers"), Path(directory))
