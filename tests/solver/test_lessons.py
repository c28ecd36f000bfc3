"""Each claim in a lesson and in its proof, read back from the words and checked by the rules."""

import re
from functools import cache
from itertools import islice, product

import pytest

from seahaven_towers.rules import Rules, Variant, begin, deal, play
from seahaven_towers.rules.cards import DECK, NEXT_LOWER
from seahaven_towers.solver import Budget, explain, judge, solve
from seahaven_towers.solver.facts import Blocker, Loss, SeenMove
from seahaven_towers.solver.lesson_sentences import of_lesson
from seahaven_towers.solver.lessons import teach
from seahaven_towers.solver.mistakes import Mistake
from tests.solver.plain import every_line, outcomes
from tests.support.careless import losses

pytestmark = pytest.mark.usefixtures("compiled")
each_variant = pytest.mark.parametrize("variant", Variant)
RULES = Rules(sequence_moves=True)
CARD = r"\w+ of (?:clubs|diamonds|hearts|spades)"
BY_NAME = {card.name: card for card in DECK}


@cache
def lessons(variant):
    """Every way to lose the positions in which a careless player lost, with its lesson."""
    return [
        (position, outcome, teach(position, outcome.move, RULES, Budget()))
        for position, _ in islice(losses(judge, variant=variant), 40)
        for outcome in outcomes(position, RULES)
        if judge(outcome.position) == "unwinnable"
    ]


def cards_in(text):
    return [BY_NAME[name] for name in re.findall(CARD, text)]


def column_of(position, card):
    return next((column for column in position.columns if card in column), ())


def cards_on(position, card):
    column = column_of(position, card)
    return column[column.index(card) + 1 :] if column else ()


def ends_a_column(position, card):
    return column_of(position, card)[-1:] == (card,)


def card_under(position, move):
    column = position.columns[move.target.number] if move.target.kind == "column" else ()
    return column[-1] if column else None


def in_words(position, move):
    """A pattern for the move."""
    cards = f"the {move.card.name}{' with its run' if move.count > 1 else ''}"
    if under := card_under(position, move):
        return f"{cards} onto the {under.name}"
    places = {
        "cell": "(to a|in the last free) cell",
        "column": "(to an|in the last) empty column",
        "foundation": "home",
    }
    return f"{cards} {places[move.target.kind]}"


def steps_of_a_win(position):
    """Each card's trip in a win, with the position before it and the card that it lands on."""
    by_hand, lifts_runs = Rules(autoplay=False), position.variant.traits.lifts_runs
    for move in solve(position, RULES).moves:
        steps = play(position, move, RULES).steps
        trips = [step.as_move() for step in steps if step.auto or not lifts_runs]
        for trip in [move, *trips] if lifts_runs else trips:
            yield position, trip.card, card_under(position, trip)
            yield from ((position, card, None) for card in cards_on(position, trip.card))
            position = play(position, trip, by_hand).position
    assert position.won


@each_variant
def test_a_lesson_names_the_losing_move_its_two_cards_and_a_better_move(variant):
    for position, outcome, lesson in lessons(variant):
        first, middle, last = lesson.text.split(". ")
        assert re.match(rf"\w+ {in_words(position, outcome.move)} lost the game", first)
        marked = {lesson.explanation.needed, lesson.explanation.blocker} - {None}
        assert set(cards_in(middle)) == marked != set()
        better = in_words(position, lesson.better_move)
        aim = lesson.better_plan.needed
        digs = cards_on(position, aim) and not card_under(position, lesson.better_move)
        purpose = f", to dig for the {aim.name}," if digs else ""
        if len(lesson.text) + len(purpose) > 280:
            purpose = f"({purpose})?"
        assert re.fullmatch(rf"\w+ {better}{purpose} would have kept it winnable\.", last)
        assert judge(play(position, lesson.better_move, RULES).position) == "winnable"


@each_variant
def test_what_the_move_used_up_is_what_a_win_needs(variant):
    kinds = set()
    for position, outcome, lesson in lessons(variant):
        move, after, first = outcome.move, outcome.position, lesson.text.split(". ")[0]
        win, covered = list(steps_of_a_win(position)), card_under(position, move)
        turn = [card for _, card, _ in win].index(move.card)
        kind = re.search("last|too few|move first|that place|lie on it", first)[0]
        kinds.add(kind)
        if kind in ("last", "too few"):
            places = "cells" if move.target.kind == "cell" else "columns"
            assert (kind == "last") == all(getattr(after, places))
            fills_them = any(all(getattr(it, places)) for it, _, _ in win[: turn + 1])
            # A card that a win builds on this one would need a cell too.
            builds_on_it = move.card in [under for _, _, under in win[:turn]]
            assert fills_them or (places == "cells" and builds_on_it), first
        elif kind == "move first":
            assert f"as the {covered.name.split()[0]} had" in first
            assert covered in [card for _, card, _ in win[:turn]], first
        else:
            landing = cards_in(first)[-1], covered or move.card
            assert landing in [(card, under) for _, card, under in win], first
    by_colour = {"that place", "lie on it"} if variant is Variant.FREECELL else set()
    assert kinds == {"last", "too few", "move first"} | by_colour


def check_obstacle(words, higher, blocker, reached, moved):
    """`words` say why the blocker cannot go on the higher card."""
    start = reached[0]
    assert not any(ends_a_column(it, blocker) and ends_a_column(it, higher) for it in reached)
    holds = {
        "gone home": start.place_of(higher) == "foundation",
        "already under it": blocker in cards_on(start, higher),
        "stuck in": higher in start.cells and higher not in moved,
        "out of its cell": higher in start.cells,
        "stuck under": set(cards_in(words)[-1:]) <= set(cards_on(start, higher)) - moved,
        "no room to uncover": bool(cards_on(start, higher)),
        "covered or gone": ends_a_column(start, higher),
    }
    [claim] = (claim for claim in holds if claim in words)
    assert holds[claim], words
    return claim


@each_variant
def test_what_is_stuck_stays_so_in_every_line(variant):
    claims = []
    for _, outcome, lesson in lessons(variant):
        found, after = lesson.explanation, outcome.position
        if not (lines := every_line(after, RULES, 100)):
            continue
        (reached, moved), needed, blocker = lines, found.needed, found.blocker
        assert all(it.place_of(needed) != "foundation" for it in reached)
        if lower := NEXT_LOWER.get(needed):
            assert any(it.place_of(lower) == "foundation" for it in reached)
        if not blocker:
            continue
        assert blocker in set(cards_on(after, needed)) - moved
        stuck, no_room, *no_card = found.text.split(". ")
        assert cards_in(stuck) == [needed, blocker]
        has_no_ace = blocker.rank == 2 and after.place_of(NEXT_LOWER[blocker]) != "foundation"
        assert ("before its Ace" in stuck) == has_no_ace
        assert no_room.startswith("Once you uncover") == bool(cards_on(after, blocker))
        uncovered = [it for it in reached if ends_a_column(it, blocker)]
        assert uncovered
        assert all(
            all(it.cells) and ("column" not in no_room or all(it.columns)) for it in uncovered
        )
        takers = variant.goes_on[blocker]
        reasons = no_card[0].partition(", but ")[2].split(", and ") if no_card else []
        for higher, words in zip(takers, reasons * (len(takers) - len(reasons) + 1), strict=True):
            claims.append(check_obstacle(words, higher, blocker, reached, moved))
    assert len(claims) >= 30
    assert set(claims) >= {"already under it", "stuck under", "stuck in"}


def test_a_card_that_is_crowded_out_stays_covered_once_the_one_before_it_is_home():
    position = begin(deal(392, Variant.BAKERS_GAME)).position
    outcome = play(position, "6C")
    lesson = teach(position, outcome.move, RULES, Budget())
    needed, (reached, _) = lesson.explanation.needed, every_line(outcome.position, RULES, 2000)
    assert (needed.rank, lesson.explanation.blocker) == (2, None)
    assert f"no room to dig out the {needed.name} once the Ace is home" in lesson.text
    with_the_ace = [it for it in reached if it.place_of(NEXT_LOWER[needed]) == "foundation"]
    assert with_the_ace
    assert all(cards_on(it, needed) for it in with_the_ace)


@each_variant
def test_a_card_that_the_move_covered_is_chosen_if_its_suit_stops_there(variant):
    chosen = 0
    for position, outcome, lesson in lessons(variant):
        covered = column_of(position, card_under(position, outcome.move))
        plain = explain(outcome.position, RULES)
        assert lesson.explanation.needed in covered or plain.needed not in covered
        chosen += lesson.explanation.needed in covered and plain.needed not in covered
    assert chosen


@each_variant
def test_a_plans_text_names_its_first_move_once_and_the_card_that_goes_home(variant):
    for position, lesson in {it: lesson for it, _, lesson in lessons(variant)}.items():
        found = lesson.better_plan
        first = found.plan[0]
        words = in_words(position, first)
        if first.target.kind != "column":
            words = rf"he {first.card.name}((,| and) the {CARD})* (to a cell|to cells|can go home)"
        assert len(re.findall(words, found.text)) == 1, found.text
        assert cards_in(found.text)[0] == found.needed
        assert position.place_of(found.needed) != "foundation"
        for move in found.plan:
            position = play(position, move, RULES).position
        assert position.place_of(found.needed) == "foundation"


@each_variant
def test_the_longest_names_fit_in_a_lesson(variant):
    def longest(cards):
        return max(cards, key=lambda card: len(card.name))

    card = longest(DECK)
    onto = longest(variant.goes_on[card])
    moves = [SeenMove(card, "column", under, is_run=True) for under in (onto, None)]
    displaced = [None, *(it for it in variant.takes[onto] if it != card)]
    blockers = None, Blocker(card, True, {}, True, False)
    for move, other, blocker, is_stuck in product(moves, displaced, blockers, (True, False)):
        mistake, loss = Mistake(move, False, other), Loss(card, is_stuck, blocker)
        assert all(len(of_lesson(mistake, loss, better, card)) <= 280 for better in moves)


def test_without_room_for_the_proof_a_lesson_still_names_both_moves():
    position = play(begin(deal(1)).position, "6D").position
    move = play(position, "4D").move
    lesson = teach(position, move, Rules(), Budget(proof_states=1))
    assert re.fullmatch(
        "Putting the 4 of diamonds in the last free cell lost the game."
        rf" Moving {in_words(position, lesson.better_move)} would have kept it winnable\.",
        lesson.text,
    )
    assert (lesson.explanation.needed, lesson.explanation.blocker) == (None, None)
    assert teach(position, move, Rules(), Budget(1)) is None
