"""`seahaven-mcp` in every variant, through the SDK's own client over standard input and output."""

import random
import re

import pytest

from seahaven_towers.rules import Variant

pytestmark = pytest.mark.slow

RULES = {
    "of its suit, so": {"seahaven", "relaxed_seahaven", "bakers_game"},
    "card of the other colour": {"freecell"},
    "only a King": {"seahaven", "relaxed_seahaven"},
    "An empty column takes any card": {"bakers_game", "freecell"},
    "10 columns": {"seahaven", "relaxed_seahaven"},
    "8 columns": {"bakers_game", "freecell"},
    "one card at a time": {"seahaven"},
    "any length": {"relaxed_seahaven"},
    "(f + 1) * 2^e": {"bakers_game", "freecell"},
    "by itself as soon as it can": {"seahaven", "relaxed_seahaven", "bakers_game"},
    "only when that is safe": {"freecell"},
    "send a card home sooner": {"freecell"},
}
"""Words of the rules, and the variants of which they are true."""


def rules_in(text):
    return {words for words in RULES if words in text}


def test_a_freecell_deal_is_won_by_following_hints(session, server):
    async def talk(_, call):
        text, game = await call("new_game", variant="freecell", deal=617)
        assert "0: 7D TD TH KD 4C 4S JD" in text
        assert {"QH to KS", "QH to KC", "QH to cell"} < set(game["legal_moves"])
        at, said = {"game_id": game["game_id"]}, [text]
        while game["status"] == "playing":
            hint, _ = await call("hint", **at)
            move = hint.rpartition("Plan: ")[2].split(", ")[0]
            text, game = await call("move", move=move, **at)
            assert text.startswith(f"Moved {move}.\n")
            said += [hint, text]
        return game, [*said, (await call("review", **at))[0], (await call("history"))[0]]

    earlier = len(server.logged_requests())
    game, said = session(talk)
    assert (game["variant"], game["status"]) == ("freecell", "won")
    assert not re.search("None|Par,|budget", "\n".join(said))
    assert "Deals of FreeCell: 1 won of 1 finished." in said[-1]
    routes = {it["route"].rpartition("/")[2] for it in server.logged_requests()[earlier:]}
    assert ("hint" in routes, "par" in routes) == (True, False)


@pytest.mark.parametrize("variant", Variant)
def test_seeded_play_makes_the_moves_that_were_printed(session, server, variant):
    guest, chance = server.api.guest(), random.Random(variant.value)

    async def talk(_, call):
        _, game = await call("new_game", variant=variant, deal=1)
        at, path = {"game_id": game["game_id"]}, f"/v1/games/{game['game_id']}"
        while game["status"] == "playing":
            text, tried = await call(
                "move", move=(move := chance.choice(game["legal_moves"])), **at
            )
            assert text.startswith(f"Moved {move}.\n")
            if tried["status"] == "won":
                return tried
            await call("undo", **at)
            _, hint = await call("hint", **at)
            _, game = await call("move", move=hint["plan"], **at)
            line = [it["move"] for it in guest.every(f"{path}/moves")]
            assert line[-len(hint["plan"]) :] == hint["explanation"]["plan"]
        return game

    assert session(talk, SEAHAVEN_TOKEN=guest.secret)["status"] == "won"


def test_only_the_rules_of_the_game_in_play_are_told_even_after_a_restart(session):
    async def deal(client, call):
        described = [it.description for it in (await client.list_tools()).tools]
        assert not re.search("King|suit|colour|columns", " ".join(described) + client.instructions)
        return [await call("new_game", variant=it, daily="2026-01-31") for it in Variant]

    dealt = session(deal)
    for variant, (text, game) in zip(Variant, dealt, strict=True):
        assert rules_in(text) == {words for words in RULES if variant in RULES[words]}
        assert f"{variant.traits.title}, the daily deal of 2026-01-31" in text
        assert game["variant"] == variant

    async def resume(_, call):
        history = await call("history")
        games = history[1]["games"][::-1]
        shown = [await call("show_game", game_id=it["game_id"]) for it in games]
        again = [await call("new_game", variant=it["variant"], daily=it["daily"]) for it in games]
        return history[0], shown, again

    history, shown, again = session(resume)
    assert shown == again == dealt
    for variant, (_, game) in zip(Variant, dealt, strict=True):
        assert f"{game['game_id']}, {variant.traits.title}, " in history


def test_the_rules_follow_the_options_of_a_game_that_another_program_dealt(session, server):
    guest = server.api.guest()
    with_runs = guest.post("/v1/games", {"rules": {"sequence_moves": True}})
    options = {"sequence_moves": False, "autoplay": False}
    by_hand = guest.post("/v1/games", {"variant": "freecell", "rules": options})

    async def talk(_, call):
        return [(await call("show_game", game_id=it["id"]))[0] for it in (with_runs, by_hand)]

    seahaven, freecell = session(talk, SEAHAVEN_TOKEN=guest.secret)
    assert "one card more than there are empty cells" in seahaven
    assert "one card at a time" not in seahaven
    assert "No card goes home by itself" in freecell
    assert rules_in(freecell) == {
        "card of the other colour",
        "An empty column takes any card",
        "8 columns",
        "one card at a time",
    }


def test_a_list_of_moves_is_made_whole_or_not_at_all(session):
    refusals = [
        (["QH to KS", "7D to cell", "JD to cell"], 'Move 2 of 3, "7D to cell", .* is covered'),
        (["QH to KS", "JD to cell", "zz"], "Move 3 of 3, \"zz\", was refused: 'zz' is not a move"),
        (["JD to QH"], "Move 1 of 1, .*wrong_suit"),
        (["QH to KS", "undo"], "Move 2 of 2, .* is not a move"),
    ]

    async def talk(_, call):
        _, dealt = await call("new_game", variant="freecell", deal="ms617")
        at = {"game_id": dealt["game_id"]}
        for moves, why in refusals:
            text, _ = await call("move", fails=True, move=moves, **at)
            assert re.search(f"{why}.*\nNone of the moves was made", text)
        assert "is empty" in (await call("move", fails=True, move=[], **at))[0]
        assert "as a list" in (await call("move", fails=True, move="QH to KS, JD to cell", **at))[0]
        assert "1,000" in (await call("move", fails=True, move=["QH"] * 1001, **at))[0]
        assert (await call("show_game", **at))[1] == dealt
        await call("move", move='["JD to cell"]', **at)  # Some hosts send a list as JSON text.
        return await call("move", move=["QH to KC", "JC to QH"], **at)

    text, game = session(talk, "--no-help")
    assert text.startswith("Made all 2 moves.\n")
    assert game["position"]["columns"][2][-3:] == ["KC", "QH", "JC"]
    assert game["position"]["cells"][0] == "JD"


def test_a_start_that_a_variant_lacks_is_refused_with_its_cause(session):
    async def talk(_, call):
        for start in ({"difficulty": "easy"}, {"puzzle": "next"}):
            text, _ = await call("new_game", fails=True, variant="bakers_game", **start)
            assert "Only the variant seahaven has difficulties and puzzles" in text
        text, _ = await call("new_game", fails=True, variant="spider")
        assert all(f"'{variant}'" in text for variant in Variant)
        for guess in ({"varient": "freecell"}, {"game": "FreeCell"}, {"seed": 617}):
            assert "takes only" in (await call("new_game", fails=True, **guess))[0]
        assert (await call("history"))[1]["games"] == []
        spellings = ("", "null", None, "FreeCell", "Baker's Game")
        return [(await call("new_game", variant=it))[1]["variant"] for it in spellings]

    assert session(talk) == ["seahaven"] * 3 + ["freecell", "bakers_game"]


def test_a_review_names_the_card_that_the_losing_move_went_on(session, server):
    guest, chance = server.api.guest(), random.Random(1)

    def blunder_onto_a_card():
        """Plays on until there is one. The undos make a move's version differ from its number."""
        while True:
            game = guest.post("/v1/games", {"variant": "freecell", "deal": chance.randrange(1, 99)})
            for _ in range(20):
                path, columns = f"/v1/games/{game['id']}", game["position"]["columns"]
                judged = guest.post(f"{path}/hint")["moves"]
                for move in (it["move"] for it in judged if it["verdict"] == "unwinnable"):
                    kind, _, number = move["to"].partition(":")
                    if kind == "column" and columns[int(number)]:
                        return game["id"], f"{move['card']} to {columns[int(number)][-1]}"
                safe = chance.choice([it["move"] for it in judged if it["verdict"] == "winnable"])
                game = guest.post(f"{path}/batch", {"actions": [safe, {"type": "undo"}, safe]})

    game_id, losing = blunder_onto_a_card()

    async def talk(_, call):
        await call("move", game_id=game_id, move=losing)
        await call("resign", game_id=game_id)
        return await call("review", game_id=game_id)

    text, review = session(talk, SEAHAVEN_TOKEN=guest.secret)
    assert f"Move {review['losing_move']['number']}, {losing}, lost the game." in text
    assert (review["par"], "Par" in text, "None" in text) == (None, False, False)
