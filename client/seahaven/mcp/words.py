"""Games, reviews and history as text for a model that has only read the rules."""

from collections.abc import Iterable, Sequence

from .. import api

_RANKS = "A23456789TJQK"


def move(made: api.Move | api.Step) -> str:
    """As the tool `move` takes it."""
    card, kind = made["card"], made["to"].partition(":")[0]
    if kind == "column" and card[0] != "K":
        return f"{card} to {_RANKS[_RANKS.index(card[0]) + 1]}{card[1]}"
    return f"{card} to {'empty column' if kind == 'column' else kind}"


def useful_moves(game: api.Game) -> list[str]:
    """Less those that only swap one cell, or one empty column, for another."""
    feet = {column[0] for column in game["position"]["columns"] if column}

    def is_useful(legal: api.Move) -> bool:
        if legal["to"].startswith("cell"):
            return not legal["from"].startswith("cell")
        return not (
            legal["card"][0] == "K" and legal["card"] in feet and legal["to"] != "foundation"
        )

    return list(dict.fromkeys(map(move, filter(is_useful, game["legal_moves"]))))


def game(shown: api.Game) -> str:
    position = shown["position"]
    tops = [_RANKS[top - 1] + suit for suit, top in position["foundations"].items() if top]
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
    moves = ", ".join(useful_moves(shown)) or "none that helps, so the game is stuck. Resign it."
    return "\n".join([*lines, f"Legal moves: {moves}"])


def made(steps: Sequence[api.Step]) -> str:
    home = [step["card"] for step in steps if step["to"] == "foundation"]
    return f"Moved {move(steps[0])}.\n" + (f"Went home: {' '.join(home)}.\n" if home else "")


def hint(given: api.Hint) -> str:
    text, plan = given["explanation"]["text"], given["explanation"]["plan"]
    if plan:
        return f"{text}\nPlan: {', '.join(map(move, plan))}"
    undos = given["undos_to_winnable"]
    return f"{text} Undos that reach a winnable position: {undos}." if undos else text


def review(played: api.Game, found: api.Review, analysis: api.GameAnalysis) -> str:
    lines = [f"Game {played['id']}, {_name(played)}: {played['status']}.", *_puzzle(played)]
    if losing := found["losing_move"]:
        lines.append(f"Move {losing['number']}, {move(losing['move'])}, lost the game.")
    elif found["start_verdict"] == "unwinnable":
        lines.append("It could not be won from the start.")
    elif found["verdict"] == "unknown":
        lines.append("The solver could not tell whether a move lost the game.")
    elif played["status"] == "resigned":
        lines.append("It could still be won when it was resigned.")
    if found["explanation"]:
        lines.append(found["explanation"]["text"])
    if found["better_plan"]:
        lines.append(f"A better plan: {found['better_plan']['text']}")
    par = "none" if analysis["verdict"] == "unwinnable" else analysis["par"]
    figures = {
        "Card moves made, with each trip home": played["counts"]["card_moves"],
        "Par, the fewest that win": par,
        "Decisions, which are moves made where some move loses": analysis["decisions"],
        "Blunders, which are those that lost": analysis["blunders"],
    }
    return "\n".join([*lines, *(f"{name}: {_or_unknown(it)}" for name, it in figures.items())])


def history(games: Iterable[api.GameSummary], stats: api.Stats) -> str:
    puzzles = stats["puzzles"]
    return "\n".join(
        [
            f"Deals: {stats['won']} won of {stats['played']} finished.",
            f"Puzzles: {puzzles['solved']} solved, {puzzles['failed']} failed,"
            f" rating {puzzles['rating']}.",
            "Newest games:",
            *(f"{each['id']}, {_name(each)}: {each['status']}" for each in games),
        ]
    )


def _name(named: api.Game | api.GameSummary) -> str:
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
