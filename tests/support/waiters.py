"""Many requests that wait, on bare sockets."""

import resource
import socket
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse


@contextmanager
def waiting_requests(port, asks):
    """Sends a request with `wait=30` for each path, which has a query, and its client."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as stack:
        connections = []
        for path, client in asks:
            connections.append(
                stack.enter_context(socket.create_connection(("127.0.0.1", port), 20))
            )
            headers = map(": ".join, {"Host": "localhost", **client.headers}.items())
            lines = [f"GET {path}&wait=30 HTTP/1.1", *headers, "", ""]
            connections[-1].sendall("\r\n".join(lines).encode())
        yield connections


def answer_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response
