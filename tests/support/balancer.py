"""A load balancer that a test points at one node or another."""

import select
import socket
import threading
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class _Relay(BaseRequestHandler):
    def handle(self):
        address = "127.0.0.1", self.server.node.port
        with suppress(OSError), socket.create_connection(address) as node:
            other_end = {node: self.request, self.request: node}
            while True:
                for ready in select.select(list(other_end), [], [])[0]:
                    if not (data := ready.recv(2**16)):
                        return
                    time.sleep(self.server.delay if ready is self.request else 0)
                    other_end[ready].sendall(data)


class Balancer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, delay=0):
        """`delay` is added to each round trip."""
        super().__init__(("127.0.0.1", 0), _Relay)
        self.delay = delay
        self.node, self.url = None, f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    @property
    def api(self):
        return self.node.api

    def server_close(self):
        self.shutdown()
        super().server_close()
