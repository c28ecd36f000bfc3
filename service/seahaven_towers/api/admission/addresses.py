"""The client's address, for the limits and the log."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from ...model import Caller


@lru_cache(maxsize=1024)
def read_address(text: str) -> str | None:
    """Some proxies add the client's port, as in 192.0.2.1:5000 or [2001:db8::1]:5000."""
    text = text.partition("%")[0]  # An IPv6 zone may be any text.
    with suppress(ValueError):
        return str(ip_address(text))
    with suppress(ValueError):
        return str(ip_address(urlsplit(f"//{text}").hostname or ""))
    return None


class Requester(NamedTuple):
    """Whose share a request counts against."""

    who: str
    group: str
    """Their application, or else their address."""
    address: str
    has_key: bool = False


def requester_of(caller: Caller | None, remote_address: str) -> Requester:
    """An unknown token counts as its address, so inventing tokens earns nothing."""
    address = f"address:{subscriber(remote_address)}"
    if caller and caller.application_id:
        group = f"application:{caller.application_id}"
        return Requester(f"{group}:{caller.external_id or ''}", group, address, caller.has_key)
    who = f"guest:{caller.player.id}" if caller and caller.player else address
    return Requester(who, address, address)


def subscriber(text: str) -> str:
    """An IPv6 subscriber has a whole /64 to pick addresses from."""
    address = read_address(text) or "unknown"
    if ":" not in address:
        return address
    return str(IPv6Address(address).ipv4_mapped or IPv6Network((address, 64), strict=False))
