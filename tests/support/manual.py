"""The code blocks of the pages under docs/, so that tests run what readers copy."""

import os
import re
import subprocess

from .reference import ROOT
from .servers import COMMAND, environment


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def example(name, holding):
    """The page's one code block that holds some text."""
    blocks = re.findall(r"^```\w+\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    [block] = [block for block in blocks if holding in block]
    return block


def run_example(name, holding, directory, **variables):
    path = os.pathsep.join([str(COMMAND.parent), os.environ["PATH"]])
    subprocess.run(
        ["sh", "-euc", example(name, holding)],
        env=environment() | {"PATH": path, **variables},
        cwd=directory,
        check=True,
        timeout=120,
    )
