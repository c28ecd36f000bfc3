"""Where the rate limits are counted: in this process, or in Redis while that answers."""

import logging
import math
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
        storage = storage_from_string(storage_url, wrap_exceptions=True, **_REDIS_TIMEOUTS)
        self._chosen = FixedWindowRateLimiter(storage)
        self._fallback = FixedWindowRateLimiter(MemoryStorage())
        self._fallback_until = 0.0

    def count(self, rate: RateLimitItem, key: str, cost: int) -> int:
        """Add to a count. If that takes it over the rate, gives the seconds to wait; else 0."""
        limiter = self._fallback if time.monotonic() < self._fallback_until else self._chosen
        try:
            if limiter.hit(rate, key, cost=cost):
                return 0
            reset_at = limiter.get_window_stats(rate, key).reset_time
        except StorageError as error:
            _log.warning(
                "Redis is out of reach, so falling back to memory: %s", error.storage_error
            )
            self._fallback_until = time.monotonic() + _RETRY_REDIS_AFTER
            return self.count(rate, key, cost)
        # Redis rounds the time left to the nearest second, which may be down.
        return max(1, math.ceil(reset_at - time.time() + 0.5))
