"""Finds out whether a function's results outlive the test that worked them out.

Most functions that look for a result and store it do so in an object that one test makes and drops.
That work is no other test's. Unless that is seen, it is taken to be shared.
"""

from __future__ import annotations

from _weakref import ref
from sys import getrefcount

from .system import BUILTINS, address

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from .uses import Use

    # A parameter, and the attributes of its object that are containers of results.
    Roots = dict[str, set[str]]


class Owners:
    """The objects in which one function has been seen to keep results."""

    __slots__ = ("_limit", "_roots", "_seen")

    def __init__(self, roots: Roots) -> None:
        self._roots = tuple(roots.items())
        # By its address, each with the context of the test or fixture that it came in.
        self._seen: dict[int, tuple[ref[object], set[Use]]] = {}
        self._limit = 64

    def stay_private(self, frame: FrameType, base: set[Use]) -> bool:
        """The function starts in `frame`. It says whether no other test can have had its objects."""
        variables = frame.f_locals
        for name, containers in self._roots:
            owner = variables.get(name)
            if owner is None:
                continue
            seen = self._seen.get(address(owner))
            if seen and seen[0]() is owner:
                if seen[1] is not base:
                    return False
            elif not self._add(owner, containers, base):
                return False
        return True

    def are_alive(self) -> bool:
        """One that outlives all tests may have been copied for them, with its results."""
        return any(owner() is not None for owner, _ in self._seen.copy().values())

    def _add(self, owner: object, containers: set[str], base: set[Use]) -> bool:
        try:
            # Its own methods may do anything, so they are not called.
            if not _has_to_itself(object.__getattribute__(owner, "__dict__"), containers):
                return False
            self._seen[address(owner)] = (ref(owner), base)
        except (AttributeError, TypeError):
            return False
        if len(self._seen) > self._limit:
            self._seen = {
                at: seen for at, seen in self._seen.copy().items() if seen[0]() is not None
            }
            self._limit = 2 * len(self._seen) + 64
        return True


def _references(attributes: dict[str, object], name: str | None) -> int:
    return getrefcount(attributes if name is None else attributes[name])


def _has_to_itself(attributes: dict[str, object], containers: set[str]) -> bool:
    if type(attributes) is not dict or _references(attributes, None) > _ALONE[0]:
        return False
    for name in containers:
        is_plain = type(attributes.get(name)) in (dict, list, set)
        if not is_plain or _references(attributes, name) > _ALONE[1]:
            return False
    return True


def _count_as_above(attributes: dict[str, object]) -> tuple[int, int]:
    return _references(attributes, None), _references(attributes, "container")


class _Sample:
    def __init__(self) -> None:
        self.container: list[object] = []


_SAMPLE = _Sample()
# What the counts are where nothing else holds the two. That depends on the version of Python.
_ALONE = _count_as_above(object.__getattribute__(_SAMPLE, "__dict__"))
