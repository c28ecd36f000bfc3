"""The command in this process, which is much quicker than starting one."""

from subprocess import CompletedProcess

from click.testing import CliRunner

from seahaven_towers.cli import main


def invoke(*arguments, **settings):
    variables = {f"SEAHAVEN_{name.upper()}": value for name, value in settings.items()}
    result = CliRunner().invoke(main, [*map(str, arguments)], env=variables, catch_exceptions=False)
    return CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


def output_of(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def complaint_of(result):
    """The one line that a failed command printed."""
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    [line] = result.stderr.splitlines()
    return line
