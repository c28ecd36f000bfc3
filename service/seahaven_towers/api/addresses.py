"""The client's address, for the limits and the log."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit


@lru_cache(maxsize=1024)
def read_address(text: str) -> str | None:
    """Some proxies add the client's port, as in 192.0.2.1:5000 or [2001:db8::1]:5000."""
    text = text.partition("%")[0]  # An IPv6 zone may be any text.
    with suppress(ValueError):
        return str(ip_address(text))
    with suppress(ValueError):
        return str(ip_address(urlsplit(f"//{text}").hostname or ""))
    return None


def subscriber(text: str) -> str:
    """An IPv6 subscriber has a whole /64 to pick addresses from."""
    address = read_address(text) or "unknown"
    if ":" not in address:
        return address
    return str(IPv6Address(address).ipv4_mapped or IPv6Network((address, 64), strict=False))
