"""Where the rate limits are counted: in this process, or in Redis while that answers."""

import logging
import math
import threading
import time

from limits import RateLimitItem
from limits.errors import StorageError
from limits.storage import MemoryStorage, storage_from_string
from limits.strategies import FixedWindowRateLimiter

_REDIS_TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
_RETRY_REDIS_AFTER = 5

_log = logging.getLogger(__name__)


class Counters:
    def __init__(self, storage_url: str) -> None:
        self._memory, self._memory_lock = FixedWindowRateLimiter(MemoryStorage()), threading.Lock()
        self._redis, self._redis_back_at = None, 0.0
        if storage_url != "memory://":
            storage = storage_from_string(storage_url, wrap_exceptions=True, **_REDIS_TIMEOUTS)
            self._redis = FixedWindowRateLimiter(storage)

    def count(self, rate: RateLimitItem, key: str, cost: int) -> int:
        """Add to a count. If that takes it over the rate, gives the seconds to wait; else 0."""
        if self._redis and time.monotonic() >= self._redis_back_at:
            try:
                return _count(self._redis, rate, key, cost)
            except StorageError as error:
                _log.warning("Redis failed, so falling back to memory: %s", error.storage_error)
                self._redis_back_at = time.monotonic() + _RETRY_REDIS_AFTER
        with self._memory_lock:  # Two threads at once can both try to start its timer.
            return _count(self._memory, rate, key, cost)


def _count(limiter: FixedWindowRateLimiter, rate: RateLimitItem, key: str, cost: int) -> int:
    if limiter.hit(rate, key, cost=cost):
        return 0
    # Redis rounds the time left to the nearest second, which may be down.
    return max(1, math.ceil(limiter.get_window_stats(rate, key).reset_time - time.time() + 0.5))
