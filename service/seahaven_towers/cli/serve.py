"""The `serve` command."""

import click

from ..server.workers import free_address, load_api, run
from ..settings import SCRIPT_NAME, unknown_variables
from ..solver import COMPILED
from .database import open_database


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on.",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    help="The number of worker processes. [default: one per CPU core, up to 4]",
)
def serve(host: str, port: int, workers: int | None) -> None:
    """Serve the API and the web page for playing.

    Before the server starts, this command creates the database if there is none, or upgrades its
    schema to this release. The environment variable SEAHAVEN_DATABASE_URL names the database.
    """
    address = free_address(host, port)
    with open_database(migrate=True) as database:
        origin = _origin(address, port) + SCRIPT_NAME
        click.echo(
            f"Seahaven Towers is starting on {address} port {port}. Ctrl-C stops it.\n"
            f"  Play           {origin}/\n"
            f"  API reference  {origin}/docs\n"
            f"  Database       {database}",
            err=True,
        )
        for name in unknown_variables():
            click.echo(f"Warning: {name} is not a setting, and is ignored.", err=True)
        if not COMPILED:
            click.echo(
                "The solver is running as plain Python, which is much slower. To mend that, install"
                " a C compiler and Python's headers, then install seahaven-towers again.",
                err=True,
            )
        run(load_api, address, port, workers)


def _origin(address: str, port: int) -> str:
    """Where a browser on this machine finds the server."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
