"""The limit on a search's work, which is counted in states."""

DEFAULT_STATES = 1_000_000
PAR_STATES = 2_000_000
"""The default budget of a call that proves a figure."""
_MOST_STATES = 2**30


class Budget:
    """How many states may be searched. Calls that are given the same one share it.

    `proof_states` is a smaller limit for each proof of par or of frozen cards, which leaves the
    rest of the budget to the verdicts.
    """

    __slots__ = ("_limit", "_proof_states", "_ran_out", "_spent", "_whole")

    def __init__(self, states: int = DEFAULT_STATES, *, proof_states: int | None = None) -> None:
        self._limit = states
        self._proof_states = states if proof_states is None else proof_states
        self._spent, self._ran_out = 0, False
        self._whole: Budget | None = None

    def __repr__(self) -> str:
        return f"<Budget: {self.states} states left, {self.spent} spent, ran_out={self.ran_out}>"

    @property
    def states(self) -> int:
        """How many are left."""
        left = max(self._limit - self._spent, 0)
        return min(left, self._whole.states) if self._whole else left

    @property
    def spent(self) -> int:
        return self._spent

    @property
    def ran_out(self) -> bool:
        """Whether a search was cut short, so that a larger budget might give a better answer."""
        return self._ran_out

    def allows(self) -> int:
        """What is left, within the numbers that a search can count."""
        return min(self.states, _MOST_STATES)

    def spend(self, states: int, *, cut_short: bool = False) -> None:
        """Count a search's states, and whether it stopped at the limit without its answer."""
        self._spent += states
        self._ran_out |= cut_short
        if self._whole:
            self._whole.spend(states, cut_short=cut_short)

    def share(self, states: int) -> "Budget":
        """A share of at most so many states. All that happens to the share counts here too."""
        share = Budget(states, proof_states=self._proof_states)
        share._whole = self
        return share

    def for_proof(self, states: int = _MOST_STATES) -> "Budget":
        return self.share(min(states, self._proof_states))
