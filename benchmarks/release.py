"""An earlier commit, installed from this repository's history, to measure against."""

import subprocess
import sys

from tests.support.reference import ROOT

LATEST = "e5e5a55"
"""Release 2.0.0."""


def command(commit: str = LATEST) -> str:
    """The path of its `seahaven-towers`. The first call installs it under build/."""
    home = ROOT / "build" / f"release-{commit}"
    installed = home / ".venv/bin/seahaven-towers"
    if not installed.exists():
        home.mkdir(parents=True, exist_ok=True)
        source = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=source, cwd=home, check=True)
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=home, check=True)
        install = [".venv/bin/pip", "install", "--quiet", "-c", "constraints.txt", ".[postgresql]"]
        subprocess.run(install, cwd=home, check=True)
    return str(installed)
