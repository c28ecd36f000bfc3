"""The yardstick: one Flask route, under the server and settings that `serve` uses.

Usage: python -m benchmarks.bare PORT WORKERS
"""

import sys

from flask import Flask

from seahaven_towers.server import workers


def load(*_: object) -> Flask:
    app = Flask(__name__)
    app.get("/bare")(lambda: {"status": "ok", "version": 1})
    return app


if __name__ == "__main__":
    workers.run(load, "127.0.0.1", int(sys.argv[1]), int(sys.argv[2]))
