"""The `seahaven-towers` command.

Commands import Flask and SQLAlchemy only when they run, so that `solve` starts at once.
"""

from typing import Any

import click

from ..operator_error import OperatorError
from .apps import apps
from .database import backup, migrate, transfer
from .players import players
from .serve import serve
from .solve import solve
from .survey import survey


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OperatorError as error:
            raise click.ClickException(str(error)) from None


@click.command()
def openapi() -> None:
    """Print the OpenAPI spec as YAML."""
    from ..api.spec import spec_yaml

    click.echo(spec_yaml().encode(), nl=False)


@click.group(
    cls=_Commands,
    commands=[serve, migrate, backup, transfer, apps, players, solve, survey, openapi],
)
@click.version_option(package_name="seahaven-towers")
def main() -> None:
    """Seahaven Towers as a service. Settings come from SEAHAVEN_* environment variables."""
