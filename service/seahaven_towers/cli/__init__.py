"""The `seahaven-towers` command."""

from importlib import import_module
from typing import Any

import click

from ..model.operator_error import OperatorError

_MODULES = {
    name: name for name in ("serve", "apps", "players", "table", "solve", "survey", "openapi")
}
_MODULES |= dict.fromkeys(("migrate", "backup", "restore", "transfer"), "database")


class _Commands(click.Group):
    """Imports a command when it is asked for, so that `solve` loads no Flask or SQLAlchemy."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        return getattr(import_module(f".{module}", __name__), cmd_name) if module else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OperatorError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="seahaven-towers")
def main() -> None:
    """Run and manage a Seahaven Towers server, or use its solver.

    Settings come from environment variables whose names begin with SEAHAVEN_. For example,
    SEAHAVEN_DATABASE_URL names the database, which by default is the file seahaven.db in the
    current directory. Run a command with --help to read more about it.
    """
