"""Games, reviews and history as text for a model that has only read the rules."""

from collections.abc import Iterable, Mapping, Sequence

from .. import api
from ..problem import Problem
from . import notation
from .variants import VARIANTS


def game(shown: api.Game) -> str:
    position = shown["position"]
    tops = [notation.RANKS[n - 1] + suit for suit, n in position["foundations"].items() if n]
    lines = [
        f"Game {shown['id']}, {_name(shown)}: {shown['status']}.",
        *_puzzle(shown),
        f"Foundations' top cards: {' '.join(tops) or 'none'}",
        f"Cells: {' '.join(card or '(empty)' for card in position['cells'])}",
        "Columns, each with its playable card last:",
        *(f"{n}: {' '.join(it) or '(empty)'}" for n, it in enumerate(position["columns"])),
    ]
    if shown["status"] != "playing":
        return "\n".join([*lines, "The game is over. Call review to see how well it was played."])
    if shown["verdict"] == "unwinnable":
        lines.append("This game can no longer be won.")
    moves = notation.useful_moves(shown) or ["none that helps, so the game is stuck. Resign it."]
    return "\n".join([*lines, f"Legal moves: {', '.join(moves)}"])


def made(count: int, steps: Sequence[api.Step], before: api.Position) -> str:
    moved = f"Made all {count} moves" if count > 1 else f"Moved {notation.of_steps(steps, before)}"
    home = [step["card"] for step in steps if step["to"] == "foundation"]
    return f"{moved}.\n" + (f"Went home: {' '.join(home)}.\n" if home else "")


def refused(moves: Sequence[str], problem: Problem) -> str:
    """For a batch that was refused at one of its moves."""
    index, fields = problem.fields["index"], problem.fields
    why = problem.detail.removeprefix(f"actions.{index}.text: ")
    return (
        f'Move {index + 1} of {len(moves)}, "{moves[index]}", was refused: {why}'
        f" ({fields.get('reason', problem.code)})\n"
        "None of the moves was made, so the board is as it was before this call."
    )


def hint(given: api.Hint, plan: Sequence[str]) -> str:
    text = given["explanation"]["text"]
    if plan:
        return f"{text}\nPlan: {', '.join(plan)}"
    if not given["lesson"]:
        return text
    undos = f"Undos that reach a winnable position: {given['undos_to_winnable']}."
    return "\n".join([given["lesson"], text, undos])


def review(
    played: api.Game, found: api.Review, analysis: api.GameAnalysis, before_loss: api.Event | None
) -> str:
    """`before_loss` is the event before the losing move, if there is one."""
    lines = [f"Game {played['id']}, {_name(played)}: {played['status']}.", *_puzzle(played)]
    if before_loss and (losing := found["losing_move"]):
        move = notation.move(losing["move"], before_loss["position"]["columns"])
        lines.append(f"Move {losing['number']}, {move}, lost the game.")
    elif found["start_verdict"] == "unwinnable":
        lines.append("It could not be won from the start.")
    elif found["verdict"] == "unknown":
        lines.append("The solver could not tell whether a move lost the game.")
    elif played["status"] == "resigned":
        lines.append("It could still be won when it was resigned.")
    if found["lesson"]:
        lines.append(found["lesson"])
    if found["explanation"]:
        lines.append(found["explanation"]["text"])
    if found["better_plan"]:
        lines.append(f"A better plan: {found['better_plan']['text']}")
    par = "none" if analysis["verdict"] == "unwinnable" else analysis["par"]
    figures = {
        "Card moves made, with each trip home": played["counts"]["card_moves"],
        **({"Par, the fewest that win": par} if VARIANTS[played["variant"]].has_par else {}),
        "Decisions, which are moves made where some move loses": analysis["decisions"],
        "Blunders, which are those that lost": analysis["blunders"],
    }
    return "\n".join([*lines, *(f"{name}: {_or_unknown(it)}" for name, it in figures.items())])


def history(games: Iterable[api.GameSummary], stats: Mapping[api.Variant, api.Stats]) -> str:
    puzzles = stats["seahaven"]["puzzles"]
    return "\n".join(
        [
            *(
                f"Deals of {VARIANTS[variant].title}: {it['won']} won of {it['played']} finished."
                for variant, it in stats.items()
            ),
            f"Puzzles: {puzzles['solved']} solved, {puzzles['failed']} failed,"
            f" rating {puzzles['rating']}.",
            "Newest games:",
            *(f"{each['id']}, {_name(each)}: {each['status']}" for each in games),
        ]
    )


def _name(named: api.Game | api.GameSummary) -> str:
    return f"{VARIANTS[named['variant']].title}, {_start(named)}"


def _start(named: api.Game | api.GameSummary) -> str:
    if puzzle := named["puzzle"]:
        return f"puzzle {puzzle['id']} (rated {puzzle['rating']}, {puzzle['result'] or 'open'})"
    if named["daily"]:
        return f"the daily deal of {named['daily']}"
    return f"deal {named['deal']}" if named["deal"] else "a custom position"


def _puzzle(shown: api.Game) -> list[str]:
    if not (puzzle := shown["puzzle"]):
        return []
    if puzzle["result"] is None:
        return ["Goal: get one more card home, with the whole game still winnable."]
    change = puzzle["rating_change"]
    rated = "Only a first try is rated." if change is None else f"Rating {change:+}."
    return [f"The puzzle is {puzzle['result']}, and there is no need to play on. {rated}"]


def _or_unknown(figure: object) -> str:
    return "unknown, as the solver's budget ran out" if figure is None else str(figure)
