"""Settings, each read from the environment variable `SEAHAVEN_` + its name in capitals."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import limits

from .operator_error import OperatorError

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
        ("*",), _origins, "*, or origins such as https://example.com with commas between them"
    )
    rate_limit: str | None = _setting("6000/minute", _rate, _RATE)
    guest_rate_limit: str | None = _setting("60/minute", _rate, _RATE)
    search_rate_limit: str | None = _setting("600/minute", _rate, _RATE)
    rate_limit_storage: str = _setting("memory://", _rate_storage, "memory:// or redis://HOST:PORT")
    trusted_proxies: int = _setting(0, _count, "the number of proxies in front, from 0")

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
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


def unknown_variables() -> list[str]:
    """Those that look like settings and are none, as a misspelt one would."""
    return sorted(name for name in os.environ.keys() - _VARIABLES if name.startswith("SEAHAVEN_"))
