"""A guest goes on from another device."""

import re

import pytest
from playwright.sync_api import expect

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


def test_the_other_device_asks_first_and_then_merges_its_games_in(new_visitor, server):
    laptop, phone = new_visitor(), new_visitor()
    link = link_of(played(laptop, "/?deal=1", "6D"))
    table = played(phone, "/?deal=2", "3H")
    games = {laptop.game()["id"], phone.game()["id"]}
    assert link.startswith(f"{server.url}/#")

    table.page.goto(link)
    table.press("Cancel")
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
    expect(page.get_by_text("playing as a new guest")).to_be_visible()
    for dead in (link, link[:-9], f"{link}%C3%BC"):
        page.goto(dead)
        expect(page.get_by_text("This link does not work")).to_be_visible()
    page.goto(newer)
    page.get_by_role("button", name="Go on here").click()
    expect(page.locator("#game-name")).to_have_text("Deal 1")
