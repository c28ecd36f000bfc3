"""Settings, each read from the environment variable `SEAHAVEN_` + its name in capitals."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from itertools import product
from typing import Any

import limits

from .model.operator_error import OperatorError

SCRIPT_NAME = os.environ.get("SCRIPT_NAME", "").rstrip("/")
"""The path prefix, under the name that WSGI servers give it."""

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?")


def _database_url(text: str) -> str:
    if not re.fullmatch(r"sqlite:///(?!:memory:)[^?]+|postgres(ql)?(\+psycopg)?://.*", text):
        raise ValueError
    return text


def _switch(text: str) -> bool:
    return bool(("off", "on").index(text.lower()))


def _origins(text: str) -> tuple[str, ...]:
    origins = tuple(origin.rstrip("/") for origin in text.lower().replace(",", " ").split())
    if origins != ("*",) and not all(map(_ORIGIN.fullmatch, origins)):
        raise ValueError
    return origins


def _rate(text: str) -> str | None:
    if text.lower() == "off":
        return None
    if not all(limit.amount for limit in limits.parse_many(text)):
        raise ValueError
    return text


def _rate_storage(text: str) -> str:
    if text != "memory://":
        from redis import ConnectionPool, RedisError  # Slow to import, and seldom needed.

        try:
            pool = ConnectionPool.from_url(text)
            pool.make_connection()  # Checks the options, and does not connect.
        except (TypeError, AttributeError, RedisError):
            raise ValueError from None
        if "host" not in pool.connection_kwargs:
            raise ValueError
    return text


def _count(text: str) -> int:
    if not text.isdigit():
        raise ValueError
    return int(text)


def _token(text: str) -> str | None:
    is_a_switch = text.lower() in ("on", "true", "false", "yes", "no", "0", "1", "none")
    if is_a_switch or not re.fullmatch("[!-~]+", text):
        raise ValueError
    return None if text.lower() == "off" else text


def _setting(default: object, parse: Callable[[str], object], takes: str) -> Any:
    return field(default=default, metadata={"parse": parse, "takes": takes})


_RATE = "a rate such as 600/minute, or off"


@dataclass(frozen=True, kw_only=True)
class Settings:
    database_url: str = _setting(
        "sqlite:///seahaven.db", _database_url, "sqlite:///FILE or postgresql://USER@HOST/DATABASE"
    )
    guests: bool = _setting(True, _switch, "on or off")
    cors_origins: tuple[str, ...] = _setting(
        ("*",),
        _origins,
        "* to allow every origin, or a comma-separated list of origins such as https://example.com",
    )
    rate_limit: str | None = _setting("6000/minute", _rate, _RATE)
    guest_rate_limit: str | None = _setting("60/minute", _rate, _RATE)
    search_rate_limit: str | None = _setting("600/minute", _rate, _RATE)
    rate_limit_storage: str = _setting("memory://", _rate_storage, "memory:// or redis://HOST:PORT")
    trusted_proxies: int = _setting(
        0, _count, "the number of reverse proxies in front of the server, which is 0 or more"
    )
    metrics_token: str | None = _setting(
        None,
        _token,
        "a secret of visible ASCII characters that callers of /metrics must send (not a word such"
        " as on or true), or off to disable /metrics",
    )

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        for name, variable in product(sorted(environment.keys() - _VARIABLES), _VARIABLES):
            if _within_edits(name.upper(), variable, 2):
                raise OperatorError(f"{name} is not a setting. Did you mean {variable}?")
        values = {}
        for variable, setting in _VARIABLES.items():
            if variable in environment:
                try:
                    values[setting.name] = setting.metadata["parse"](environment[variable].strip())
                except ValueError:
                    # The value is left out because a URL may hold a password.
                    raise OperatorError(f"{variable} takes {setting.metadata['takes']}.") from None
        return cls(**values)


_VARIABLES = {f"SEAHAVEN_{setting.name.upper()}": setting for setting in fields(Settings)}


def _within_edits(a: str, b: str, edits: int) -> bool:
    """By Levenshtein's distance."""
    if not (a and b):
        return len(a + b) <= edits
    if a[0] == b[0]:
        return _within_edits(a[1:], b[1:], edits)
    rests = (a[1:], b), (a, b[1:]), (a[1:], b[1:])
    return edits > 0 and any(_within_edits(*rest, edits - 1) for rest in rests)


def unknown_variables() -> list[str]:
    """Kubernetes and our own clients use some such names, so they stop nothing."""
    return sorted(name for name in os.environ.keys() - _VARIABLES if name.startswith("SEAHAVEN_"))
