"""A Gymnasium environment: `gymnasium.make("seahaven_towers.env:SeahavenTowers-v0")`."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from . import solver
from .rules import Move, Position, Step, begin, deal, legal_moves, play, read_board, write_board
from .rules.cards import DECK, KINGS
from .rules.legal import is_useless
from .rules.places import CELLS, FOUNDATION
from .solver.verdicts import judge_deal

FOOT, CELL, HOME = 52, 53, 54
_NUMBER = {card: number for number, card in enumerate(DECK)}
_DRAWN_DEALS = 10**12
_IS_CELL = frozenset(CELLS).__contains__

Observation = NDArray[np.int64]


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
        self.position = begin(self._start(**(options or {}))).position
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
        is_over = not self._moves or self._is_lost
        return self._lies_on.copy(), float(went_home), is_over, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        return self._mask.astype(np.bool_)

    def render(self) -> Any:
        return write_board(self.position) if self.render_mode == "ansi" else None

    def _start(self, **options: Any) -> Position:
        match options:
            case {"deal": number, **others} if not others:
                return deal(number)
            case {"position": Position() as given, **others} if not others:
                return given
            case {"position": given, **others} if not others:
                return read_board(given) if isinstance(given, str) else Position.from_dict(given)
        if options:
            raise ValueError(f"The options take one of deal and position, not {list(options)}.")
        while True:
            number = int(self.np_random.integers(1, _DRAWN_DEALS))
            if judge_deal(number) is solver.Verdict.WINNABLE:
                return deal(number)

    def _look(self) -> None:
        position = self.position
        self._moves: dict[int, Move] = {}
        for move in legal_moves(position):
            action = 2 * _NUMBER[move.card] + _IS_CELL(move.target)
            if action not in self._moves and not is_useless(position, move):
                self._moves[action] = move
        self._mask = np.zeros(2 * len(DECK), np.int8)
        self._mask[list(self._moves)] = 1
        self._is_lost = self._judges and solver.judge(position) is solver.Verdict.UNWINNABLE

    def _info(self) -> dict[str, Any]:
        verdict = {"winnable": not self._is_lost} if self._judges else {}
        return {"action_mask": self._mask.copy(), **verdict}


def _landing(step: Step) -> int:
    if step.target == FOUNDATION:
        return HOME
    if _IS_CELL(step.target):
        return CELL
    return FOOT if step.card in KINGS else _NUMBER[step.card] + 1


gymnasium.register("SeahavenTowers-v0", f"{__name__}:SeahavenTowersEnv", max_episode_steps=500)
