from hmac import compare_digest

from flask import Response, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ...model.refusals import Code, Refusal
from ..auth import Access
from ..monitoring import metrics_text
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.service import HealthSchema

resource = Resource("service", "For load balancers and monitoring. No rate limit applies.")


@resource.route("GET", "/healthz", Access.OPEN, limits=(), returns=HealthSchema)
def check_health(call: Call) -> Response:
    """Is the server running?

    A liveness check. It does not contact the database, so if it fails, the server itself is at
    fault and should be restarted.
    """
    return respond({"status": "ok"})


@resource.route(
    "GET",
    "/readyz",
    Access.OPEN,
    limits=(),
    returns=HealthSchema,
    errors=[Code.UNAVAILABLE],
)
def check_readiness(call: Call) -> Response:
    """Can the server reach its database?

    A readiness check. While it fails, send requests to another server. There is no need to restart
    this server, which recovers by itself when the database is back.
    """
    call.database.check()
    return respond({"status": "ok"})


@resource.route(
    "GET",
    "/metrics",
    Access.OPEN,
    limits=(),
    needs_metrics_token=True,
    media_type="text/plain",
    errors=[Code.UNAUTHENTICATED, Code.NOT_FOUND],
)
def get_metrics(call: Call) -> Response:
    """Read metrics

    Gives metrics in Prometheus's text format, summed over the worker processes of this server:

    - The number and duration of requests.
    - Open circuit breakers. A worker opens its breaker when it finds the database unavailable.
    - Heavy requests that are running or queued. These are slow jobs, such as exports and long
      searches.
    - Long polls, which are requests that are waiting for a change.

    Send the value of the server's setting `SEAHAVEN_METRICS_TOKEN` as a bearer token. If that
    setting is not set, the answer is `not_found`.
    """
    if not (wanted := call.settings.metrics_token):
        raise Refusal(
            Code.NOT_FOUND,
            "Metrics are off on this server. To turn them on, set SEAHAVEN_METRICS_TOKEN.",
        )
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), wanted.encode()):
        raise Refusal(
            Code.UNAUTHENTICATED,
            "The metrics token is missing or wrong. Send the value of the server's"
            " SEAHAVEN_METRICS_TOKEN as: Authorization: Bearer TOKEN",
        )
    return respond(metrics_text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
