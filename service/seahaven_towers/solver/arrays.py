"""The flat arrays in which a search keeps its states."""

from array import array


def widened(old: "array[int]", kind: str, size: int) -> "array[int]":
    new = array(kind, [0]) * size
    memoryview(new)[: len(old)] = old
    return new
