"""Two ways to cut a sequence into groups of neighbours."""

from collections.abc import Callable, Iterable
from math import inf
from typing import TypeVar

_Thing = TypeVar("_Thing")


def gathered(
    things: Iterable[_Thing], joins: Callable[[list[_Thing], _Thing], object]
) -> list[list[_Thing]]:
    """Each thing goes with the group before it if it `joins` that, or else opens one."""
    groups: list[list[_Thing]] = []
    for thing in things:
        if not (groups and joins(groups[-1], thing)):
            groups.append([])
        groups[-1].append(thing)
    return groups


def parted(
    things: Iterable[_Thing], extent: Callable[[_Thing], tuple[float, float]], gap: float = 0
) -> list[list[_Thing]]:
    """In order along one axis, cut wherever more than `gap` runs between all of them."""
    groups: list[list[_Thing]] = []
    reach = -inf
    for thing in sorted(things, key=extent):
        start, end = extent(thing)
        if start - reach > gap:
            groups.append([])
        groups[-1].append(thing)
        reach = max(reach, end)
    return groups
