"""The ways in which the service says no to a request."""

from enum import StrEnum
from typing import Any


class Code(StrEnum):
    """The stable `code` of an error."""

    MALFORMED_JSON = "malformed_json"
    UNAUTHENTICATED = "unauthenticated"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    STALE_VERSION = "stale_version"
    GAME_OVER = "game_over"
    GAME_NOT_FINISHED = "game_not_finished"
    NOTHING_TO_UNDO = "nothing_to_undo"
    NOTHING_TO_REDO = "nothing_to_redo"
    GAME_TOO_LONG = "game_too_long"
    ALREADY_IMPORTED = "already_imported"
    CURSOR_AHEAD = "cursor_ahead"
    RACE_CLOSED = "race_closed"
    RACE_NOT_STARTED = "race_not_started"
    RACE_RUNNING = "race_running"
    PRECONDITION_FAILED = "precondition_failed"
    BODY_TOO_LARGE = "body_too_large"
    UNSUPPORTED_MEDIA_TYPE = "unsupported_media_type"
    INVALID_REQUEST = "invalid_request"
    INVALID_POSITION = "invalid_position"
    ILLEGAL_MOVE = "illegal_move"
    IDEMPOTENCY_KEY_REUSED = "idempotency_key_reused"
    RATE_LIMITED = "rate_limited"
    INTERNAL_ERROR = "internal_error"
    UNAVAILABLE = "unavailable"


class Refusal(Exception):
    """A request that changes nothing. `detail` can be shown to a player."""

    def __init__(self, code: Code, detail: str, *, retry_after: int = 1, **facts: Any) -> None:
        super().__init__(detail)
        self.code, self.detail, self.retry_after = code, detail, retry_after
        self.facts = facts
        """Further members of the error, such as `reason` or `index`."""


class RepeatedRefusal(Refusal):
    """One that was stored under the request's idempotency key."""


def invalid_field(field: str, message: str) -> Refusal:
    return Refusal(Code.INVALID_REQUEST, f"{field}: {message}", errors={field: [message]})


def unknown_secret() -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, "That token or key is unknown, expired or revoked.")


def no_such_game() -> Refusal:
    return Refusal(Code.NOT_FOUND, "You have no such game.")


def no_such_player() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such player.")


def no_such_race() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such race. It may have been cancelled.")


def no_such_puzzle() -> Refusal:
    return Refusal(
        Code.NOT_FOUND,
        "There is no such puzzle. To start a game from a puzzle, set `puzzle` to a puzzle's id,"
        " to `daily` or to `next`.",
    )
