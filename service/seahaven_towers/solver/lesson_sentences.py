"""A lesson in words: the move that lost, what is stuck now, and a better move."""

from ..rules import Card
from ..rules.cards import NEXT_LOWER
from . import sentences
from .facts import Loss, SeenMove
from .mistakes import Mistake

MOST_CHARACTERS = 280


def of_lesson(mistake: Mistake, loss: Loss | None, better: SeenMove, dug_for: Card | None) -> str:
    """`loss` is None if the budget of its proof ran out. `dug_for` is the better plan's aim."""
    start = " ".join([_of_mistake(mistake), *([_of_loss(loss)] if loss else []), _doing(better)])
    end = " would have kept it winnable."
    # A move that also uses up a cell or a column looks no better, until its purpose is given.
    purpose = f", to dig for the {dug_for.name}," if dug_for and not better.onto else ""
    # A run's first card is enough to name its move.
    texts = start + purpose + end, start + end, start.replace(sentences.WITH_ITS_RUN, "") + end
    return next(text for text in texts if len(text) <= MOST_CHARACTERS)


def _of_mistake(mistake: Mistake) -> str:
    move, took_the_last, displaced = mistake
    place = "free cell" if move.to == "cell" else "empty column"
    if took_the_last:
        return f"Putting {sentences.of_cards_in(move)} in the last {place} lost the game."
    if displaced:
        why = f"the {displaced.name} needed {'that place' if move.onto else 'to lie on it'}"
    elif move.onto:
        why = f"the {sentences.rank_of(move.onto)} had to move first"
    else:
        why = f"it left too few {place}s"
    return f"{_doing(move)} lost the game, as {why}."


def _of_loss(loss: Loss) -> str:
    needed, never_goes_home, blocker = loss
    if blocker:
        return f"Now nothing can lift the {blocker.card.name} off the {needed.name}."
    if never_goes_home:
        before = sentences.rank_of(NEXT_LOWER[needed])
        return f"Now there is no room to dig out the {needed.name} once the {before} is home."
    return f"Now you will run out of room even if you get the {needed.name} home."


def _doing(move: SeenMove) -> str:
    if move.to == "foundation":
        return f"Sending the {move.card.name} home"
    return f"Moving {sentences.of_move(move)}"
