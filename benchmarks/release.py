"""The latest release, installed from this repository's history, to measure against."""

import subprocess
import sys

from tests.support.reference import ROOT

COMMIT, REVISION = "e5e5a55", "0011"
"""Release 2.0.0, and the revision of its database."""


def command() -> str:
    """The path of its `seahaven-towers`. The first call installs it under build/."""
    home = ROOT / "build" / f"release-{COMMIT}"
    installed = home / ".venv/bin/seahaven-towers"
    if not installed.exists():
        home.mkdir(parents=True, exist_ok=True)
        source = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=source, cwd=home, check=True)
        subprocess.run([sys.executable, "-m", "venv", ".venv"], cwd=home, check=True)
        install = [".venv/bin/pip", "install", "--quiet", "-c", "constraints.txt", ".[postgresql]"]
        subprocess.run(install, cwd=home, check=True)
    return str(installed)
