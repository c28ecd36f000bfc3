"""The idempotency keys that an application's key sends when it names no player."""

from sqlalchemy import Connection, delete, select

from ..model import now
from .database import Conflict
from .idempotency_keys import KEPT_FOR, IdempotencyKey, UsedKey
from .schema import application_idempotency_keys as keys
from .schema import upsert

_SWEPT_AT_ONCE = 4


def find(connection: Connection, application_id: int | None, key: str) -> UsedKey | None:
    query = select(*keys.c["fingerprint", "reply", "existed"])
    query = query.where(keys.c.application_id == application_id, keys.c.key == key)
    row = connection.execute(query).first()
    return None if row is None else UsedKey(*row)


def add(connection: Connection, application_id: int, key: IdempotencyKey, used: UsedKey) -> None:
    """Raises `Conflict` if the application has used the key."""
    row = {"application_id": application_id, "key": key.text, "fingerprint": key.fingerprint}
    row |= {"reply": used.packed_reply, "existed": used.existed, "created_at": now()}
    if not connection.execute(upsert(connection.dialect.name, keys), row).rowcount:
        raise Conflict
    ours = keys.c.application_id == application_id
    expired = select(keys.c.key).where(ours, keys.c.created_at < now() - KEPT_FOR)
    some = expired.limit(_SWEPT_AT_ONCE).with_for_update(skip_locked=True).correlate(None)
    connection.execute(delete(keys).where(ours, keys.c.key.in_(some)))
