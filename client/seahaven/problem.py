"""The one error that a call raises."""

from collections.abc import Mapping
from typing import Any


class Problem(Exception):
    """The API's refusal, or the lack of an answer from it.

    That has the code `unreachable`, `broken_off` or `misconfigured`.
    """

    def __init__(self, fields: Mapping[str, Any], retry_after: float = 0) -> None:
        super().__init__(fields, retry_after)
        self.fields = fields
        """All that the server said, such as `reason`, `errors` or `index`."""
        self.status: int | None = fields.get("status")
        self.code: str = fields["code"]
        self.detail: str = fields["detail"]
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"

    @property
    def is_passing(self) -> bool:
        """Whether the same request may work later."""
        if self.status is None or self.status < 300:  # A network's sign-in page claims success.
            return self.code == "unreachable"
        return self.status == 429 or self.status >= 500
