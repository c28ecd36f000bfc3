"""A Gymnasium environment: `gymnasium.make("seahaven_towers.env:SeahavenTowers-v0")`."""

from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from .rules import Move, Position, Step, begin, deal, legal_moves, play, read_board, write_board
from .rules.cards import DECK, KINGS
from .rules.deals import deal_number
from .rules.legal import is_useless
from .rules.places import CELLS, FOUNDATION
from .solver import Difficulty, Verdict, judge, rate_deal
from .solver.verdicts import judge_deal

FOOT, CELL, HOME = 52, 53, 54
_NUMBER = {card: number for number, card in enumerate(DECK)}
_DRAWN_DEALS = 10**12
_WINNABLE = {Verdict.WINNABLE: True, Verdict.UNWINNABLE: False, Verdict.UNKNOWN: None}
_IS_CELL = frozenset(CELLS).__contains__

Observation = NDArray[np.int64]


class _DealNumber(int):
    """A vector environment would pack a plain int into 64 bits, which cannot hold every deal."""


class SeahavenTowersEnv(gymnasium.Env[Observation, np.int64]):
    """An action is 2 * card, and 1 more for a cell. An observation says what each card lies on."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012  # As Gymnasium types it.

    def __init__(self, render_mode: str | None = None, judge: bool = False) -> None:
        self.action_space = Discrete(2 * len(DECK))
        self.observation_space = MultiDiscrete([HOME + 1] * len(DECK))
        self.render_mode, self._judges = render_mode, judge

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        start, number = self._start(options or {})
        self.position, self._deal = begin(start).position, number and _DealNumber(number)
        self._lies_on = np.full(len(DECK), HOME, np.int64)
        for column in self.position.columns:
            numbers = [_NUMBER[card] for card in column]
            self._lies_on[numbers] = [FOOT, *numbers][: len(numbers)]
        self._lies_on[[_NUMBER[card] for card in self.position.cells if card]] = CELL
        self._look()
        return self._lies_on.copy(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        went_home = 0
        if move := self._moves.get(int(action)):
            outcome = play(self.position, move)
            self.position, went_home = outcome.position, len(outcome.steps) - 1
            for step in outcome.steps:
                self._lies_on[_NUMBER[step.card]] = _landing(step)
            self._look()
        is_over = not self._moves or self._verdict is Verdict.UNWINNABLE
        return self._lies_on.copy(), float(went_home), is_over, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._mask.astype(np.bool_)

    def render(self) -> Any:
        return write_board(self.position) if self.render_mode == "ansi" else None

    def _start(self, options: dict[str, Any]) -> tuple[Position, int | None]:
        """The first position, and the number of its deal if it has one."""
        if len(options) > 1 or options.keys() - {"deal", "position", "difficulty"}:
            names = list(options)
            raise ValueError(
                f"The options may hold only one of deal, position and difficulty, and not {names}."
            )
        match options:
            case {"position": Position() as given}:
                return given, None
            case {"position": str() as board}:
                return read_board(board), None
            case {"position": fields}:
                return Position.from_dict(fields), None
            case {"deal": given}:
                number = deal_number(given)
            case {"difficulty": given}:
                wanted = _difficulty(given)
                number = next(it for it in self._draws() if rate_deal(it).difficulty is wanted)
            case _:
                number = next(it for it in self._draws() if judge_deal(it) is Verdict.WINNABLE)
        return deal(number), number

    def _draws(self) -> Iterator[int]:
        while True:
            yield int(self.np_random.integers(1, _DRAWN_DEALS))

    def _look(self) -> None:
        position = self.position
        self._moves: dict[int, Move] = {}
        for move in legal_moves(position):
            action = 2 * _NUMBER[move.card] + _IS_CELL(move.target)
            if action not in self._moves and not is_useless(position, move):
                self._moves[action] = move
        self._mask = np.zeros(2 * len(DECK), np.int8)
        self._mask[list(self._moves)] = 1
        self._verdict = judge(position) if self._judges else None

    def _info(self) -> dict[str, Any]:
        # Any step may be the last, since a wrapper truncates episodes.
        info = {"action_mask": self._mask.copy(), "is_success": self.position.won}
        verdict = {"winnable": _WINNABLE[self._verdict]} if self._verdict else {}
        return {**info, "deal": self._deal, **verdict}


def _difficulty(name: Any) -> Difficulty:
    if name not in list(Difficulty):
        raise ValueError(f"The difficulty is one of {', '.join(Difficulty)}, not {name!r}.")
    return Difficulty(name)


def _landing(step: Step) -> int:
    if step.target == FOUNDATION:
        return HOME
    if _IS_CELL(step.target):
        return CELL
    return FOOT if step.card in KINGS else _NUMBER[step.card] + 1


gymnasium.register("SeahavenTowers-v0", f"{__name__}:SeahavenTowersEnv", max_episode_steps=500)
