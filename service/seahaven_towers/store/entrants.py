"""The rows of races. Each holds its score, so a page is one range of an index and a rank one count.

A hidden player's row is left out for everyone else.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    bindparam,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from ..model import Game, Player
from ..model.races import Entrant, EntrantState, Race, RankBy, Score, Tier
from .players import PLAYER_COLUMNS, player_from
from .ranks import Ranked
from .schema import entrants, games, players, races, unindexed

_SCORE = entrants.c[Score._fields]
_RESULT = ("state", "cards_home", "milliseconds", "card_moves", "deadline")
_ROWS = (
    select(entrants.c.race_id, *entrants.c[*Score._fields[:-1], *_RESULT])
    .add_columns(games.c.public_id.label("game_id"), *PLAYER_COLUMNS, players.c.hidden)
    .select_from(entrants)
    .join(players, players.c.id == entrants.c.player_id)
    .outerjoin(games, games.c.id == entrants.c.game_id)
)
_in_race = entrants.c.race_id == bindparam("race")
_is_players = entrants.c.player_id == bindparam("player")
_is_ranked = entrants.c.tier < Tier.REMOVED
_SHOWN = _ROWS.where(_in_race, _is_ranked, ~players.c.hidden | _is_players)
_FIND = _ROWS.where(_in_race, _is_players)
_PAGE = _SHOWN.order_by(*_SCORE).limit(bindparam("limit"))
_SAVE = update(entrants).where(_in_race, _is_players)
_LOCK_FOR_GAME = (
    _ROWS.add_columns(races.c.rank_by)
    .join(races, races.c.id == entrants.c.race_id)
    .where(entrants.c.game_id == bindparam("game"), _is_ranked)
    .with_for_update(of=entrants)
)
_other = entrants.alias("other")


def hidden_in(race_id: ColumnElement[int], application_id: ColumnElement[int]) -> Select[int]:
    """Counts a race's hidden entrants, by looking up each of its community's few hidden players."""
    hidden = players.alias("hidden_player")
    ours = hidden.c.application_id.is_not_distinct_from(application_id)
    ids = select(hidden.c.id).where(hidden.c.hidden, ours).correlate_except(hidden)
    is_hidden = _other.c.player_id.in_(ids) & unindexed(_other.c.tier < Tier.REMOVED)
    return (
        select(func.count()).where(_other.c.race_id == race_id, is_hidden).correlate_except(_other)
    )


def _rank(score: ColumnElement[Any]) -> ColumnElement[int]:
    """Counts all who are ahead in an index alone, and takes away the few who are hidden."""
    is_ahead = tuple_(*_other.c[Score._fields]) < score
    ahead = select(func.count()).where(_other.c.race_id == races.c.id, is_ahead)
    hidden = hidden_in(races.c.id, races.c.application_id).where(
        unindexed(is_ahead), _other.c.player_id != bindparam("player")
    )
    return ahead.correlate_except(_other).scalar_subquery() - hidden.scalar_subquery() + 1


_OWN_ROWS = (
    _ROWS.add_columns(_rank(tuple_(*_SCORE)).label("rank"))
    .join(races, races.c.id == entrants.c.race_id)
    .where(entrants.c.race_id.in_(bindparam("races")), _is_players, _is_ranked)
)


def find(connection: Connection, race_id: int, player_id: int) -> Entrant | None:
    return _first(connection, _FIND, race=race_id, player=player_id)


def find_by_public_id(connection: Connection, race: Race, player_id: str) -> Entrant | None:
    return _first(connection, _ROWS.where(_in_race, players.c.public_id == player_id), race=race.id)


def of_game(connection: Connection, game: Game) -> Entrant | None:
    return _first(connection, _ROWS.where(entrants.c.game_id == game.id))


def lock_for_game(connection: Connection, game: Game) -> tuple[Entrant, RankBy] | None:
    row = connection.execute(_LOCK_FOR_GAME, {"game": game.id}).first()
    return None if row is None else (_entrant(row), row.rank_by)


def is_in(connection: Connection, race_id: str, player: Player) -> bool:
    query = select(races.c.id).join(entrants).where(races.c.public_id == race_id, _is_players)
    return connection.scalar(query, {"player": player.id}) is not None


def own_rows(
    connection: Connection, player: Player, race_ids: Sequence[int]
) -> list[Ranked[Entrant]]:
    rows = connection.execute(_OWN_ROWS, {"races": race_ids, "player": player.id})
    return [Ranked(row.rank, _entrant(row)) for row in rows]


def page(
    connection: Connection, race: Race, viewer: Player | None, after: Score | None, limit: int
) -> list[Entrant]:
    query = _PAGE.where(tuple_(*_SCORE) > _bound(after)) if after else _PAGE
    values = {"race": race.id, "player": viewer.id if viewer else 0, "limit": limit}
    return list(map(_entrant, connection.execute(query, values)))


def just_ahead(connection: Connection, own: Entrant, limit: int) -> list[Entrant]:
    """The rows that come last before the viewer's, best first."""
    query = _SHOWN.where(tuple_(*_SCORE) < _bound(own.score))
    query = query.order_by(*(part.desc() for part in _SCORE)).limit(limit)
    rows = connection.execute(query, {"race": own.race_id, "player": own.player.id})
    return list(map(_entrant, rows))[::-1]


def rank_of(connection: Connection, race: Race, viewer: Player | None, row: Entrant) -> int:
    query = select(_rank(_bound(row.score))).select_from(races).where(races.c.id == race.id)
    return connection.execute(query, {"player": viewer.id if viewer else 0}).scalar_one()


def earliest(connection: Connection, race: Race) -> int | None:
    """The player who was first to enter a race that has not started."""
    query = select(entrants.c.player_id).where(_in_race, _is_ranked).order_by(*_SCORE).limit(1)
    return connection.execute(query, {"race": race.id}).scalar_one_or_none()


def anyone_has_result(connection: Connection, race: Race) -> bool:
    has_result = (entrants.c.tier < Tier.READY) & unindexed(
        entrants.c.state != EntrantState.PLAYING
    )
    query = select(entrants.c.player_id).where(_in_race, has_result).limit(1)
    return connection.scalar(query, {"race": race.id}) is not None


def some_races(connection: Connection, player: Player, limit: int) -> Sequence[str]:
    """Oldest first, which is the order in which they are locked."""
    return races_of(connection, player, entrants.c.race_id.asc(), limit)


def races_of(
    connection: Connection, player: Player, order: ColumnElement[Any], limit: int
) -> Sequence[str]:
    # For a join, PostgreSQL may walk all races in that order.
    named = select(races.c.public_id).where(races.c.id == entrants.c.race_id).scalar_subquery()
    query = select(named).select_from(entrants).where(_is_players).order_by(order).limit(limit)
    return connection.scalars(query, {"player": player.id}).all()


def add(connection: Connection, entrant: Entrant) -> None:
    row = {"race_id": entrant.race_id, "player_id": entrant.player.id, **_values(entrant)}
    connection.execute(insert(entrants), row)


def save(connection: Connection, entrant: Entrant, **more: int) -> None:
    connection.execute(_SAVE, _key(entrant) | _values(entrant) | more)


def give_to(connection: Connection, entrant: Entrant, player: Player) -> None:
    connection.execute(_SAVE, _key(entrant) | {"player_id": player.id})


def remove(connection: Connection, entrant: Entrant) -> None:
    connection.execute(delete(entrants).where(_in_race, _is_players), _key(entrant))


def time_out(connection: Connection, race: Race, at: datetime) -> None:
    playing = entrants.c.state == EntrantState.PLAYING
    overdue = update(entrants).where(_in_race, playing, entrants.c.deadline <= at)
    connection.execute(overdue, {"race": race.id, "state": EntrantState.TIMED_OUT})


def _bound(score: Score) -> ColumnElement[Any]:
    return tuple_(
        *(literal(value, column.type) for value, column in zip(score, _SCORE, strict=True))
    )


def _key(entrant: Entrant) -> dict[str, Any]:
    return {"race": entrant.race_id, "player": entrant.player.id}


def _values(entrant: Entrant) -> dict[str, Any]:
    score = {name: getattr(entrant.score, name) for name in Score._fields[:-1]}
    return score | {name: getattr(entrant, name) for name in _RESULT}


def _first(
    connection: Connection, query: Select[*tuple[Any, ...]], **values: int
) -> Entrant | None:
    row = connection.execute(query, values).first()
    return None if row is None else _entrant(row)


def _entrant(row: Row[*tuple[Any, ...]]) -> Entrant:
    race_id, tier, figure, tiebreak, reached_at, *result = row[:11]
    score = Score(tier, figure, tiebreak, reached_at, row.player_id)
    return Entrant._make((race_id, player_from(row), score, *result, row.hidden))
