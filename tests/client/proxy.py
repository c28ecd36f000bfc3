"""A proxy that spoils the answers that a test picks."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


@contextmanager
def spoiling(server, fate):
    """`fate` takes a request's number, and gives "lose", "cut", None, or an answer of its own.

    That is a status, headers and, unless a page will do, a body.
    """
    seen = []

    class Relay(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append((self.command, self.path, self.headers.get("Idempotency-Key"), body))
            spoilt = fate(len(seen))
            own = spoilt if isinstance(spoilt, tuple) else (502, {})
            status, headers, content, *_ = *own, b"<p>"
            if not isinstance(spoilt, tuple):
                try:
                    answer = http.request(
                        self.command, self.path, headers=self.headers.items(), content=body
                    )
                except httpx.TransportError:
                    spoilt = "lose"
                else:
                    kept = answer.headers.keys() & {"content-type", "retry-after"}
                    headers = {name: answer.headers[name] for name in kept}
                    status, content = answer.status_code, answer.content
            self.close_connection = spoilt in ("lose", "cut")
            if spoilt != "lose":
                self.send_response(status)
                for header in {**headers, "Content-Length": str(len(content))}.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content[:-5] if spoilt == "cut" else content)

        do_GET = do_POST = do_DELETE = relay  # noqa: N815

        def log_message(self, *_):
            pass

    with (
        httpx.Client(base_url=server.url, timeout=40) as http,
        ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy,
    ):
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}", seen
        proxy.shutdown()
