from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ...refusals import Code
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


@resource.route("GET", "/metrics", Access.OPEN, limits=(), media_type="text/plain")
def get_metrics(call: Call) -> Response:
    """Read metrics

    Request counts and durations by method, route and status, summed over this node's workers,
    in Prometheus's text format.
    """
    return respond(metrics_text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
