"""The `openapi` command."""

import click

from ..api.spec import spec_yaml


@click.command()
def openapi() -> None:
    """Print the OpenAPI spec as YAML."""
    click.echo(spec_yaml().encode(), nl=False)
