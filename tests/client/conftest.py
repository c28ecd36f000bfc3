import asyncio
import sys
from contextlib import closing
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.support.servers import Server, run_command


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One for all the tests that leave it as it is."""
    directory = tmp_path_factory.mktemp("client")
    with closing(Server(directory, database_url=f"sqlite:///{directory}/seahaven.db")) as server:
        yield server.start()


@pytest.fixture(scope="session")
def key(server):
    url = server.settings["database_url"]
    return run_command("apps", "create", "bot", database_url=url).stdout.strip()


@pytest.fixture
def session(server, tmp_path):
    """Runs a coroutine function, which gets a client of `seahaven-mcp` and a way to call a tool."""

    def run(talk, *options, url=server.url, **variables):
        command = StdioServerParameters(
            command=str(Path(sys.executable).with_name("seahaven-mcp")),
            args=["--url", url, *options],
            env={"XDG_STATE_HOME": str(tmp_path), **variables},
        )

        async def connected():
            async with Client(command) as client:

                async def call(name, fails=False, **arguments):
                    result = await client.call_tool(name, arguments)
                    assert bool(result.is_error) == fails, result
                    assert fails or result.structured_content["text"] == result.content[0].text
                    return result.content[0].text, result.structured_content

                return await talk(client, call)

        return asyncio.run(connected())

    return run
