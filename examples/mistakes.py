"""Where do an application's players go wrong, by difficulty and by week? It takes two requests.

Usage: APP_KEY=... python3 examples/mistakes.py [URL]
Needs the Python client, pandas and matplotlib. Saves games.csv and moves.csv, prints a table, and
draws mistakes.png.
"""

import os
import sys

import pandas
from matplotlib.figure import Figure

from seahaven import Seahaven

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
KEY = os.environ.get("APP_KEY") or sys.exit("Set APP_KEY to the application's key.")
DIFFICULTIES = ["easy", "medium", "hard"]

# Only the deals of Seahaven Towers have a difficulty.
with Seahaven(URL, key=KEY) as api:
    api.table("games", "games.csv", variant="seahaven", analysis=True, played=True)
    api.table("moves", "moves.csv", variant="seahaven", analysis=True, played=True)
games = pandas.read_csv("games.csv", dtype={"losing_move": "Int64"})
moves = pandas.read_csv("moves.csv")
# The games that statistics count, and those that people left unfinished.
games = games[games.counted & games.difficulty.notna()]
if games.empty:
    sys.exit("Nobody has played a winnable deal of Seahaven Towers yet.")
day = pandas.to_datetime(games.created_at).dt.normalize()
games = games.assign(
    week=(day - pandas.to_timedelta(day.dt.day_of_week, unit="D")).dt.date,
    won=games.status == "won",
    resigned=games.status == "resigned",
    left=games.status == "playing",
    lost=games.losing_move.notna(),
)
summary = games.groupby(["difficulty", "week"])[["won", "resigned", "left", "lost"]].sum()
summary["lost_share"] = summary.lost / (summary.won + summary.resigned + summary.left)
print(summary.round(2).to_csv(), end="")

losing = moves[["game_id", "number", "to"]].merge(
    games, left_on=["game_id", "number"], right_on=["game_id", "losing_move"]
)
figure = Figure(figsize=(10, 3.6), layout="constrained")
weekly, early = figure.subplots(1, 2)
for colour, difficulty in enumerate(DIFFICULTIES):
    shares = summary.lost_share[summary.index.isin([difficulty], level=0)].droplevel(0)
    weekly.plot(shares.index, 100 * shares, "o-", color=f"C{colour}", label=difficulty)
kinds = dict(list(losing.groupby(losing.to.str.replace(r":\d", "", regex=True)).number))
early.hist(list(kinds.values()) or [[]], stacked=True, label=[f"to a {kind}" for kind in kinds])
weekly.set(title="Games that a move lost, by week dealt", ylabel="% of games begun", ylim=(0, 100))
weekly.tick_params(axis="x", rotation=30)
early.set(title="The move that lost them", xlabel="Its number", ylabel="Games")
weekly.legend()
early.legend()
figure.savefig("mistakes.png")
