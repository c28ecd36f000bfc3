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

    Does not ask the database, so a failure here calls for a restart.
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

    A failure here calls for sending requests elsewhere. The server recovers by itself.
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

    Request counts and durations, open circuit breakers, heavy requests and long polls, summed over
    this node's workers, in Prometheus's text format. Send the setting `SEAHAVEN_METRICS_TOKEN` as
    a bearer token. A server without that setting answers `not_found`.
    """
    if not (wanted := call.settings.metrics_token):
        raise Refusal(Code.NOT_FOUND, "Metrics are off until SEAHAVEN_METRICS_TOKEN is set.")
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), wanted.encode()):
        raise Refusal(Code.UNAUTHENTICATED, "Send the metrics token: Authorization: Bearer TOKEN")
    return respond(metrics_text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
