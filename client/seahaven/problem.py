"""The one error that a call raises."""

from collections.abc import Mapping
from typing import Any

import httpx2


class Problem(Exception):
    """The API's refusal or, with the code `unreachable` or `broken_off`, the lack of an answer."""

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
        if self.status is None:
            return self.code == "unreachable"
        return self.status == 429 or self.status >= 500


def problem_in(response: httpx2.Response) -> Problem:
    asked = response.headers.get("Retry-After", "")
    seconds = int(asked) if asked.isdecimal() else 0
    if response.headers.get("Content-Type") == "application/problem+json":
        return Problem(response.json(), seconds)
    host, status = response.url.netloc.decode(), response.status_code
    detail = f"The answer from {host} has the status {status}, and is not the API's."
    return Problem({"status": status, "code": "unreachable", "detail": detail}, seconds)
