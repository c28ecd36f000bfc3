"""The code blocks of the pages under docs/, so that tests run what readers copy."""

import doctest
import os
import re
import shutil
import subprocess

import pytest

from .reference import ROOT
from .servers import COMMAND, environment

_SHOWN = re.compile(r"^```sh\n(.*?)^```\n(?:```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
_BREAK = "--- next example ---"
_PATH = os.pathsep.join([str(COMMAND.parent), os.environ["PATH"]])


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def example(name, holding):
    """The page's one code block that holds some text."""
    blocks = re.findall(r"^```\w+\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    [block] = [block for block in blocks if holding in block]
    return block


def run_example(name, holding, directory, **variables):
    subprocess.run(
        ["sh", "-euc", example(name, holding)],
        env=environment() | {"PATH": _PATH, **variables},
        cwd=directory,
        check=True,
        timeout=120,
    )


def check_examples(text, server, database_url, directory, spec=ROOT / "openapi.yaml"):
    """Run a page's `sh` blocks in one shell, as from a clone that has this spec.

    A `text` block right after one is what it must print, with "..." for anything.
    """
    examples = _SHOWN.findall(text)
    script = f"\necho '{_BREAK}'\n".join(commands for commands, _ in examples)
    for program in ("curl", "jq", "npm"):
        if program in script and not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    shutil.copy(spec, directory)
    shutil.copytree(
        ROOT / "examples", directory / "examples", ignore=shutil.ignore_patterns("node_modules")
    )

    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script.replace("http://127.0.0.1:8000", server.url)],
        cwd=directory,
        env=environment(database_url=database_url) | {"PATH": _PATH},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    assert any(shown for _, shown in examples)
    for (commands, shown), printed in zip(
        examples, result.stdout.split(f"{_BREAK}\n"), strict=True
    ):
        matches = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
        assert matches, f"{commands}\nprinted:\n{printed}"
