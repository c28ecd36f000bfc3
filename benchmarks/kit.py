"""How soon a tapped card moves on a slow network, and how much the kit has a browser load.

Usage: python -m benchmarks.kit
Needs Chromium. Exits with 1 if a figure is outside its limit.
"""

import random
import sys
from statistics import median, quantiles

from tests.support.kit import modules_behind
from tests.support.servers import Server
from tests.web.browser import Table, chromium, new_context

from .setup import bench_on, report

DEALS, TAPS, ADDED_MS = range(1, 5), 25, 150
VARIANTS = ("seahaven", "freecell")
MOST = {
    **{f"tap in {variant}, 95th percentile, ms": 32 for variant in VARIANTS},
    "the two lines, KB": 42,
    "rules and client, KB": 12,
}

# A task that is queued in an animation frame runs once that frame has been drawn.
TIME_TAPS = """window.times = [];
addEventListener("pointerup", up => {
    const [card] = up.composedPath(), pile = card.parentElement;
    requestAnimationFrame(() => scheduler.postTask(() => {
        const flies = card.getAnimations().length && card.parentElement !== pile;
        times.push(flies ? performance.now() - up.timeStamp : null);
    }, {priority: "user-blocking"}));
}, true);
"""
MOVABLE = """it => it.current.legalMoves
    .filter(({card, from, to}) => card[0] !== "K" && !/^cell.*cell/.test(from + to))
    .map(move => move.card)"""


def kilobytes(server: Server, *names: str) -> float:
    modules = modules_behind(server.api.http, *(f"/kit/{name}.js" for name in names))
    return sum(response.num_bytes_downloaded for response in modules.values()) / 1000


def tap_times(server: Server, variant: str) -> list[float]:
    times, chance = [], random.Random(1)
    with chromium() as browser:
        for deal in DEALS:
            context = new_context(browser, viewport={"width": 1280, "height": 720})
            context.add_init_script(TIME_TAPS)
            page = context.new_page()
            page.goto(f"{server.url}/?variant={variant}&deal={deal}")
            table = Table(page).settle()
            slow = {"latency": ADDED_MS, "downloadThroughput": -1, "uploadThroughput": -1}
            network = context.new_cdp_session(page)
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", slow | {"offline": False})
            for _ in range(TAPS):
                if not (cards := table.element.evaluate(MOVABLE)):
                    table.element.evaluate("it => it.current.restart()")
                    cards = table.element.evaluate(MOVABLE)
                table.click(chance.choice(cards))
                page.wait_for_timeout(500)  # Or it could pass for a double click.
            times += page.evaluate("times")
            context.close()
    assert None not in times, "a tapped card did not move in the next frame"
    return times


def main() -> int:
    with bench_on() as bench, bench.server(bench.new_database()) as server:
        times = {variant: tap_times(server, variant) for variant in VARIANTS}
        sizes = kilobytes(server, "seahaven"), kilobytes(server, "rules", "client")
    slowest = [quantiles(each, n=20)[-1] for each in times.values()]
    figures = dict(zip(MOST, (*slowest, *sizes), strict=True))
    for variant, each in times.items():
        print(f"{len(each)} taps in {variant}, with a median of {median(each):.1f} ms")
    met = [report(name, figure, most=MOST[name]) for name, figure in figures.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
