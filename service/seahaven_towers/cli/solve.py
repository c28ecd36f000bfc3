"""The `solve` command."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from .. import solver
from ..rules import (
    InvalidPosition,
    InvalidValue,
    Move,
    Outcome,
    Position,
    Variant,
    begin,
    deal,
    play,
    read_board,
    write_board,
)
from ..rules.deals import AS_TYPED
from ..rules.variants import DEFAULT_VARIANT
from ..solver.solutions import count_card_moves
from .options import variant_option

LONGEST_FILE = 256 * 1024


@click.command()
@click.argument("source", metavar="DEAL|FILE|-")
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print the result as JSON, in the form that POST /v1/solve returns.",
)
@click.option(
    "--shortest",
    is_flag=True,
    help="Look for a solution with the fewest possible card moves. That number is called par."
    " Each card that moves is one card move, even if it moves as part of a run or goes to a"
    " foundation automatically.",
)
@variant_option
def solve(source: str, as_json: bool, shortest: bool, variant: Variant | None) -> None:
    """Find a win for one deal or position, or show that none exists.

    Give a deal number, or a FILE that holds a board written as text, or - to read the board from
    standard input. The board may be written in the form in which this command prints one.

    The solver has a budget, which is a limit on how many positions it searches. If the budget runs
    out before the solver has an answer, the result is "unknown".
    """
    try:
        if _is_deal(source):
            start = deal(source, variant or DEFAULT_VARIANT)
        else:
            start = read_board(_read(source), variant)
    except (InvalidPosition, InvalidValue) as error:
        raise click.ClickException(str(error)) from None
    verdict, moves, is_shortest = solver.solve(start, shortest=shortest)
    card_moves = None if moves is None else count_card_moves(start, moves)

    if as_json:
        answer = {
            "verdict": verdict,
            "solution": None if moves is None else [move.to_dict() for move in moves],
            "card_moves": card_moves,
            "shortest": is_shortest,
        }
        click.echo(json.dumps(answer))
        return
    click.echo(write_board(start))
    if moves is not None:
        click.echo("\n".join(_instructions(start, moves)))
        if is_shortest:
            click.echo(f"\nCard moves: {card_moves}, which is par.")
        elif shortest:
            click.echo(f"\nCard moves: {card_moves}. The budget ran out before par was proved.")
    elif verdict is solver.Verdict.UNWINNABLE:
        click.echo(f"Unwinnable: no sequence of moves wins. {solver.explain(start).text}")
    else:
        click.echo(
            "Unknown: the solver reached its search limit before it could tell whether a win"
            " exists."
        )


def _is_deal(source: str) -> bool:
    return source.isdigit() or bool(AS_TYPED.fullmatch(source) and not Path(source).exists())


def _read(source: str) -> bytes:
    name = "Standard input" if source == "-" else repr(click.format_filename(source))
    try:
        with click.open_file(source, "rb") as file:
            data: bytes = file.read(LONGEST_FILE + 1)
    except FileNotFoundError:
        raise click.ClickException(f"{name} is neither a deal number nor a file.") from None
    except OSError as error:
        raise click.ClickException(f"{name} cannot be read: {error.strerror}.") from None
    if len(data) > LONGEST_FILE:
        raise click.ClickException(f"{name} is too long to be a board.")
    return data


def _instructions(start: Position, moves: tuple[Move, ...]) -> Iterator[str]:
    if start.won:
        yield "Already won."
        return
    count = "1 move" if len(moves) == 1 else f"{len(moves)} moves"
    yield f"Winnable in {count}. Cards after 'home' then go to the foundations."
    if any(move.count > 1 for move in moves):
        yield "A card that heads a run takes the run with it."
    yield ""
    outcome = begin(start)
    if outcome.steps:
        yield _line("", outcome)
    for number, move in enumerate(moves, start=1):
        words = f"{number:>3}. {move.card} {_destination(outcome.position, move)}"
        outcome = play(outcome.position, move)
        yield _line(words, outcome)


def _destination(position: Position, move: Move) -> str:
    if move.target.kind == "foundation":
        return "to the foundation"
    if move.target.kind == "cell":
        return "to a cell"
    column = position.columns[move.target.number]
    return f"onto {column[-1]}" if column else "to an empty column"


def _line(words: str, outcome: Outcome) -> str:
    home = " ".join(step.card for step in outcome.steps if step.auto)
    return f"{words:<28}home: {home}" if home else words
