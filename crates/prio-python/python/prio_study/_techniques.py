"""The built-in techniques by name, and callables beside them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Numbers, numbers
from ._evidence import Evidence, Faults

TECHNIQUES, FOR_HISTORIES, SELECTORS, REDUCERS = (tuple(names) for names in _native.names())

Technique: TypeAlias = str | Callable[[Evidence], ArrayLike]
Techniques: TypeAlias = Technique | Iterable[Technique] | Mapping[str, Technique]


def order(
    technique: str, evidence: Evidence, *, seed: int = 0, faults: Faults | None = None
) -> Numbers:
    """The order that one of `TECHNIQUES` gives. Only `optimal` takes the faults."""
    native = None if faults is None else faults._native
    return np.frombuffer(_native.order(technique, evidence._native, native, seed), np.int64)


def select(technique: str, evidence: Evidence) -> Numbers:
    """The tests that one of `SELECTORS` keeps for the change."""
    return np.frombuffer(_native.select(technique, evidence._native), np.int64)


def reduce(technique: str, evidence: Evidence, level: str = "function") -> Numbers:
    """The tests that one of `REDUCERS` keeps, which cover at `level` all that the suite covers."""
    return np.frombuffer(_native.reduce(technique, evidence._native, level), np.int64)


def named(techniques: Techniques) -> dict[str, Technique]:
    """Each technique under the name that it goes by in a report."""
    if isinstance(techniques, Mapping):
        pairs = list(techniques.items())
    else:
        listed = [techniques] if isinstance(techniques, str) or callable(techniques) else techniques
        pairs = [(_name_of(technique), technique) for technique in listed]
    for at, (name, technique) in enumerate(pairs):
        if isinstance(technique, str):
            if name != technique:
                raise ValueError(f"the built-in `{technique}` cannot be called `{name}`")
        elif isinstance(technique, type) or not callable(technique):
            raise TypeError(
                f"a technique is a name, a function or a callable object: {technique!r}"
            )
        elif name in TECHNIQUES or not re.fullmatch(r"\w[\w.+-]*", name):
            raise ValueError(
                f"`{name}` cannot name a technique: it must be one word that no built-in one has. "
                "Give a dict from names to techniques"
            )
        if any(name == earlier for earlier, _ in pairs[:at]):
            raise ValueError(f"two techniques are called `{name}`")
    return dict(pairs)


def _name_of(technique: Technique) -> str:
    if isinstance(technique, str):
        return technique
    return getattr(technique, "__name__", type(technique).__name__)


def entry(name: str, technique: Technique) -> _native._Entry:
    """The technique as the native part calls it."""
    if isinstance(technique, str):
        return name, None, None
    what, wrap, learner = f"the order of `{name}`", Evidence._of, getattr(technique, "learn", None)

    def give_order(evidence: _native.Evidence, seed: int) -> bytes:
        return numbers(technique(wrap(evidence, seed)), what)

    def learn(evidence: _native.Evidence, failed: bytes, seconds: bytes) -> None:
        if learner:
            learner(wrap(evidence), np.frombuffer(failed, np.int64) > 0, np.frombuffer(seconds))

    return name, give_order, learn if learner else None
