"""A progress bar for the commands that take long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial


@contextmanager
def progress_bar(label: str, total: int, *, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Gives what advances it. It shows only if standard error is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    # Imported here because rich takes as long to load as a thousand deals take to judge.
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield partial(progress.advance, progress.add_task(label, total=total))
