"""What needs Firefox or WebKit: a game in each, and the back/forward cache."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.reference import ROOT

pytestmark = [
    pytest.mark.slow,
    # Selenium's own WebKit driver calls it in the old way.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]

_GAME = 'document.querySelector("seahaven-game")'
_BOARD = f'{_GAME}.shadowRoot.querySelector("seahaven-board").shadowRoot'


def program(name):
    path = f"{ROOT / '.tools' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            settings = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=settings)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


def controls_of(driver):
    def until(condition):
        script = f"return {condition}"
        return WebDriverWait(driver, 60).until(lambda _: driver.execute_script(script))

    def tap(card):
        until(f"!{_BOARD}.getAnimations().length")
        found = until(f"{_BOARD}.querySelector('.movable[data-card=\"{card}\"]')")
        webdriver.ActionChains(driver).move_to_element(found).click().perform()

    driver.set_window_size(1200, 850)
    return until, tap


@pytest.mark.parametrize("open_browser", [firefox, webkit])
def test_a_game_is_won_through_a_reload_and_an_outage(open_browser, new_server, sqlite_url):
    server = new_server(database_url=sqlite_url).start()
    with open_browser() as driver:
        until, tap = controls_of(driver)
        driver.get(f"{server.url}/?deal=1")
        until(f"{_GAME}.current")
        tap("8C")
        until(f"{_GAME}.current.confirmed.version === 1")
        driver.refresh()
        until(f"{_GAME}.current?.counts.moves === 1")

        server.kill()
        tap("6D")
        until(f"{_GAME}.shadowRoot.textContent.includes('Your moves are kept')")
        server.start()
        driver.refresh()
        until(f"{_GAME}.current?.confirmed.version === 2")

        token = until(f"JSON.parse(localStorage['seahaven {server.url} token'])")
        guest, game = server.api.with_token(token), f"/v1/games/{until(f'{_GAME}.current.id')}"
        moves = guest.solution(game)
        driver.execute_script(f"for (const it of arguments[0]) {_GAME}.current.move(it)", moves)
        until("document.querySelector('#outcome h2')")
        assert (
            driver.find_element(By.ID, "outcome").get_property("textContent").startswith("You won")
        )
        assert guest.get(game)["version"] == 2 + len(moves)


@pytest.mark.parametrize("open_browser", [firefox, webkit])
def test_freecell_is_laid_out_and_played(open_browser, server):
    boxes = f"[...{_BOARD}.querySelectorAll('.pile')].map(it => it.getBoundingClientRect())"
    with open_browser() as driver:
        until, tap = controls_of(driver)
        driver.get(f"{server.url}/?variant=freecell&deal=617")
        until(f"{_GAME}.current")
        tap("QH")
        until(f"{_GAME}.current.confirmed.position.columns[1].at(-1) === 'QH'")
        corners = until(f"{boxes}.map(it => [it.x, it.y])")
        assert [len({y for _, y in row}) for row in (corners[:8], corners[8:])] == [1, 1]
        assert len(corners) == 16

        # On a low screen the columns lie between the cells and the foundations.
        driver.set_window_size(900, 450)
        until("innerHeight <= 450")
        lefts = until(f"{boxes}.map(it => it.x)")
        assert max(lefts[:4]) < min(lefts[8:]) < max(lefts[8:]) < min(lefts[4:8])


def test_back_shows_the_game_of_whoever_has_signed_in_since(server, site, tmp_path):
    """Of our three browsers, only WebKit keeps this page in its back/forward cache under test."""
    ann, bob = server.api.guest(), server.api.guest()
    (tmp_path / "sign-in.html").write_text("<!doctype html><p>Signing in")
    (tmp_path / "site.js").write_text(
        f"{_GAME}.token = async () => localStorage.token;"
        "addEventListener('pageshow', ({persisted}) => { window.wasCached = persisted; });"
    )
    (tmp_path / "game.html").write_text(
        '<!doctype html><seahaven-game deal="1"></seahaven-game><script src="site.js"></script>'
        f'<script type="module" src="{server.url}/kit/seahaven.js"></script>'
    )
    with webkit() as driver:
        until, tap = controls_of(driver)
        driver.get(f"{site}/sign-in.html")
        driver.execute_script(f"localStorage.token = {ann.secret!r}")
        driver.get(f"{site}/game.html?cached")
        until(f"{_GAME}.current")
        tap("8C")
        until(f"{_GAME}.current.confirmed.version === 1")

        driver.get(f"{site}/sign-in.html")
        driver.execute_script(f"localStorage.token = {bob.secret!r}")
        driver.back()
        until(f"{_GAME}?.current?.confirmed.player.id === {bob.get('/v1/me')['id']!r}")
        assert driver.execute_script("return window.wasCached")
        tap("6D")
        until(f"{_GAME}.current.confirmed.version === 1")
    assert [game["version"] for who in (ann, bob) for game in who.every("/v1/games")] == [1, 1]
