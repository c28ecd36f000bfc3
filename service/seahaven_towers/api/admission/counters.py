"""Where the rate limits are counted: in this process, or in Redis while that answers."""

import logging
import math
import threading
import time

from cachetools import TLRUCache
from limits import RateLimitItem
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter

_REDIS_TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
_RETRY_REDIS_AFTER = 5

_log = logging.getLogger(__name__)


class Counters:
    def __init__(self, storage_url: str) -> None:
        # The count and the end of each window. `limits` would walk all of them every 10 ms.
        self._windows: TLRUCache[tuple[RateLimitItem, str], list[float]] = TLRUCache(
            math.inf, lambda _key, window, _now: window[1], time.time
        )
        self._lock = threading.Lock()
        self._redis, self._redis_back_at = None, 0.0
        if storage_url != "memory://":
            storage = storage_from_string(storage_url, **_REDIS_TIMEOUTS)
            self._redis = FixedWindowRateLimiter(storage)

    def count(self, rate: RateLimitItem, key: str, cost: int) -> int:
        """Add to a count. If that takes it over the rate, gives the seconds to wait; else 0."""
        if self._redis and time.monotonic() >= self._redis_back_at:
            try:
                if self._redis.hit(rate, key, cost=cost):
                    return 0
                return _seconds_until(self._redis.get_window_stats(rate, key).reset_time)
            except Exception as error:  # An option in its URL may be at fault, as well as Redis.
                _log.warning("Redis failed, so falling back to memory: %r", error)
                self._redis_back_at = time.monotonic() + _RETRY_REDIS_AFTER
        with self._lock:
            window = self._windows.setdefault((rate, key), [0, time.time() + rate.get_expiry()])
            window[0] += cost
            return 0 if window[0] <= rate.amount else _seconds_until(window[1])


def _seconds_until(moment: float) -> int:
    # Redis rounds the time left to the nearest second, which may be down.
    return max(1, math.ceil(moment - time.time() + 0.5))
