"""What the search asks of the machine. When it is compiled, native.pxd stands in for this file."""

from math import isqrt

count = int.bit_count
root = isqrt


def lowest(bits: int) -> int:
    """The number of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


def bit(number: int) -> int:
    return 1 << number


def release_gil() -> int:
    """Let other threads run. The interpreter does so unasked."""
    return 0


def acquire_gil(thread: int) -> None:
    """Undo `release_gil`, given what it returned."""
