"""What an application, or the server's operator, can find out about players and do to them."""

from collections.abc import Iterator, Mapping

from ..model import Player, Written
from ..model.refusals import no_such_player
from ..store import Connection, Database, members, races
from ..store.history import SortKey
from ..store.members import Member
from ..writes.transactions import commit

_LISTED_AT_ONCE = 1000


def update(database: Database, player: Player, values: Mapping[str, object]) -> Member:
    """Change any of `name`, `name_locked` and `hidden`."""

    def write(connection: Connection, player: Player) -> Written[Member]:
        if values:
            members.change(connection, player, **values)
        changed = members.find(connection, player.public_id)
        assert changed
        return Written(changed, races.changes_showing(connection, player))

    return commit(database, player, write)


def find(database: Database, public_id: str) -> Member | None:
    with database.read() as connection:
        return members.find(connection, public_id)


def own_member(database: Database, application_id: int | None, public_id: str) -> Member:
    """Another application's player, or a guest, looks like one who is not there."""
    found = find(database, public_id)
    if found is None or found.player.application_id != application_id:
        raise no_such_player()
    return found


def page(
    database: Database,
    application_id: int | None,
    wanted: Mapping[str, object],
    before: SortKey | None,
    limit: int,
) -> list[Member]:
    with database.read() as connection:
        return members.page(connection, application_id, wanted, before, limit)


def everyone(database: Database) -> Iterator[Member]:
    """Newest first, guests too. No connection is held between pages."""
    before = None
    while True:
        with database.read() as connection:
            found = members.page_of_everyone(connection, before, _LISTED_AT_ONCE)
        if not found:
            return
        yield from found
        before = found[-1].player.id
