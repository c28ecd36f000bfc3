"""A guest goes on from another device."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser import Table, shown

pytestmark = pytest.mark.slow


def played(visitor, path, card):
    table = visitor.open(path)
    table.click(card)
    table.expect_moves(1)
    return table


def link_of(table):
    table.visit("Stats")
    table.page.get_by_role("link", name="Your devices").click()
    expect(table.page.locator("#view")).to_contain_text("as Safari does after a week")
    table.press("Show my link")
    return table.page.get_by_label("Link to your games").input_value()


def go_on_from(visitor, link):
    """In a new tab, where no earlier click can make this one pass for half of a double click."""
    page = visitor.page = visitor.context.new_page()
    page.goto(link)
    Table(page).press("Go on here")
    expect(page).to_have_url(re.compile("/#?$"))
    expect(page.locator("#game-score")).to_contain_text("card move")


def test_the_other_device_asks_first_and_then_merges_its_games_in(new_visitor, server):
    laptop, phone = new_visitor(), new_visitor()
    link = link_of(played(laptop, "/?deal=1", "6D"))
    table = played(phone, "/?deal=2", "3H")
    games = {laptop.game()["id"], phone.game()["id"]}
    assert link.startswith(f"{server.url}/#")

    table.page.goto(link)
    table.press("Cancel")
    expect(table.root).to_be_visible()
    table.settle()
    assert len(laptop.api.every("/v1/games")) == 1
    table.page.goto(link)
    table.press("Go on here")
    expect(table.page).to_have_url(re.compile("/#?$"))
    table.expect_moves(1)
    assert phone.api.get("/v1/me") == laptop.api.get("/v1/me")
    assert {game["id"] for game in laptop.api.every("/v1/games")} == games
    assert link.rpartition("/")[2] not in server.log.read_text()


def test_signing_the_others_out_ends_them_and_every_earlier_link(new_visitor):
    laptop, phone = new_visitor(), new_visitor()
    phone.provokes(401, 404, 422)
    table = played(laptop, "/?deal=1", "6D")
    link = link_of(table)
    page = phone.page = phone.context.new_page()
    page.goto(link)
    page.get_by_role("button", name="Go on here").click()
    expect(page.locator("#game-score")).to_contain_text("1 card move")
    assert len(laptop.api.every("/v1/games")) == 1

    table.press("Sign the other devices out")
    table.answer("Sign them out")
    expect(table.page.locator("#view")).to_contain_text("your earlier links have ended")
    newer = table.page.get_by_label("Link to your games").input_value()
    page.reload()
    banner = page.get_by_text("This device was signed out")
    for screen in ("History", "Stats", "Daily", "Puzzles", "Race a friend", "Play"):
        Table(page).visit(screen)
        expect(banner).to_contain_text("To get your games back, open your link")
        expect(banner).to_be_visible()
    page.reload()
    expect(banner).to_be_visible()
    refusal = page.get_by_text("This link does not work")
    for dead in (link, link[:-9], f"{link}%C3%BC"):
        page.goto(dead)
        expect(refusal).to_be_visible()
        page.go_back()
        expect(refusal).to_be_hidden()
    page.goto(newer)
    page.get_by_role("button", name="Go on here").click()
    expect(page.locator("#game-name")).to_have_text("Deal 1")
    expect(banner).to_be_hidden()


def test_a_win_and_a_name_outlast_the_link_of_a_device_that_only_began_the_daily(new_visitor):
    first, second = new_visitor(), new_visitor()
    first.open("/?daily=today")
    first.api.patch("/v1/me", {"name": "Ada"})
    won = first.api.win(first.path)
    other = second.open("/?daily=today")
    second.api.post(f"{second.path}/moves", second.game()["legal_moves"][0])
    first.page.close()
    go_on_from(first, link_of(other))
    entry = second.api.get(f"/v1/deals/{won['deal']}/leaderboard")["me"]
    assert (entry["finished_at"], entry["player"]["name"]) == (won["finished_at"], "Ada")


def test_linking_a_third_device_keeps_the_first_and_its_saved_link(new_visitor):
    laptop, phone, tablet, cleared = (new_visitor() for _ in range(4))
    at_laptop = played(laptop, "/?deal=1", "6D")
    saved = link_of(at_laptop)
    for link in (saved, link_of(played(tablet, "/?deal=2", "3H"))):
        go_on_from(phone, link)
        phone.page.close()

    at_laptop.visit("Play")
    at_laptop.click("8C")
    at_laptop.expect_moves(2)
    at_laptop.visit("History")
    expect(at_laptop.page.get_by_role("listitem")).to_have_count(2)
    expect(at_laptop.page.locator("#signed-out")).to_be_empty()
    go_on_from(cleared, saved)
    assert len({it.api.get("/v1/me")["id"] for it in (laptop, tablet, cleared)}) == 1


def test_a_device_that_is_signed_out_in_a_puzzle_says_so_and_plays_on(visitor, server):
    visitor.provokes(401, 404)
    page = visitor.open("/#puzzles").page
    trainer = Table(page, "#view seahaven-game")
    before = shown(trainer)
    server.api.with_token(visitor.api.post("/v1/me/tokens")["token"]).delete("/v1/me/tokens")
    trainer.element.evaluate("it => it.current.move(it.current.legalMoves[0])")
    expect(page.locator("#signed-out")).to_contain_text("signed out")
    expect(trainer.notice).to_contain_text("this is another game")
    assert shown(trainer)["player"] != before["player"]
    page.get_by_role("button", name="Hide").click()
    expect(page.locator("#signed-out")).to_be_empty()
