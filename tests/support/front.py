"""The front of `serve` in this process, so that a test can patch the application behind it."""

import asyncio
import ctypes
import threading

import httpx

from seahaven_towers.api.admission.presence import Presence
from seahaven_towers.feed import notifications
from seahaven_towers.server.change_listener import ChangeListener
from seahaven_towers.server.front import Front


class FrontTransport(httpx.BaseTransport):
    """Its threads last as long as the process, so keep one and give it each test's application."""

    def __init__(self, *, limited):
        self.app = self.database = None
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        listener = ChangeListener(lambda after: notifications.since(self.database, after))
        presence = Presence((ctypes.c_double * 4096)()) if limited else None
        front = Front(lambda *request: self.app(*request), listener, presence)
        self._asgi = httpx.ASGITransport(front)

    def handle_request(self, request):
        async def exchange():
            response = await self._asgi.handle_async_request(sent)
            content = await response.aread()
            return httpx.Response(response.status_code, headers=response.headers, content=content)

        sent = httpx.Request(
            request.method, request.url, headers=request.headers, content=request.read()
        )
        return asyncio.run_coroutine_threadsafe(exchange(), self._loop).result(60)
