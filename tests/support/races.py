"""Steps that tests of races share."""

from contextlib import closing

from sqlalchemy import insert

from seahaven_towers.model import new_public_id, now
from seahaven_towers.model.races import EntrantState, Tier
from seahaven_towers.store import database_at, races, schema

AT_ONCE = "2000-01-01T00:00:00Z"
OPEN = {"starts_at": AT_ONCE, "late_entry": True}


def new_race(host, *entrants, **body):
    """The path of a new race."""
    race = f"/v1/races/{host.post('/v1/races', body)['id']}"
    for entrant in entrants:
        entrant.post(f"{race}/entrants")
    return race


def id_of(path):
    return path.rpartition("/")[2]


def deal(player, race, **body):
    """The path of the player's game."""
    return player.new_game(race=id_of(race), **body)


def row_path(race, player):
    return f"{race}/entrants/{player.get('/v1/me')['id']}"


def rows(viewer, race, *fields):
    """Each row as its player's name and those fields."""
    found = viewer.every(f"{race}/entrants")
    assert [row["rank"] for row in found] == list(range(1, len(found) + 1))
    return [(row["player"]["name"], *(row[field] for field in fields)) for row in found]


def cards_home(game):
    return sum(game["position"]["foundations"].values())


def send_a_card_home(player, game):
    """Gives how many are home then."""
    before = cards_home(player.get(game))
    for move in player.solution(game):
        if (home := cards_home(player.post(f"{game}/moves", move))) > before:
            return home
    raise AssertionError("no card went home")


def fill_race(url, path, count):
    """Enters so many new players, all of whom have resigned, straight into the database."""
    with closing(database_at(url)) as database, database.migration() as connection:
        race = races.lock(connection, id_of(path))
        owner = {"application_id": race.application_id, "created_at": now()}
        new = [{"public_id": new_public_id(), "name": f"Player {n}"} | owner for n in range(count)]
        ids = connection.scalars(insert(schema.players).returning(schema.players.c.id), new).all()
        alike = {"state": EntrantState.RESIGNED, "tier": Tier.DEALT, "tiebreak": 0}
        entrants = insert(schema.entrants).values(race_id=race.id, reached_at=now(), **alike)
        scores = [{"player_id": n, "cards_home": n % 52, "figure": -(n % 52)} for n in ids]
        connection.execute(entrants, scores)
        races.change(connection, race, entrant_count=race.entrant_count + count)
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")  # As autovacuum would have done by then.
