"""Programs under study."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Frame
from ._evidence import Evidence, Faults

_DATA = Path(__file__).parent / "data"

SUBJECTS = tuple(sorted(table.parent.name for table in _DATA.glob("*/provenance.tsv")))
"""The names of the subjects that ship with the package."""


@dataclass(frozen=True)
class Version:
    """A changed program."""

    faults: ArrayLike
    """Its faults, as columns of the subject's detections."""
    changed: ArrayLike | None = None
    """The functions that it changed."""
    fault_index: ArrayLike | None = None
    """Each function's fault index."""

    def _parts(self, name: str) -> tuple[str, bytes, bytes | None, bytes | None]:
        return (
            str(name),
            _arrays.numbers(self.faults, "faults"),
            None if self.changed is None else _arrays.numbers(self.changed, "changed"),
            None if self.fault_index is None else _arrays.floats(self.fault_index, "fault_index"),
        )


@dataclass(frozen=True)
class Step:
    """One suite against one version."""

    tests: list[str]
    """The tests' ids."""
    evidence: Evidence
    """What is known before they run."""
    faults: Faults | None
    """What they find, if the subject says."""


@dataclass(frozen=True)
class Draw(Step):
    """A step as the 2001 study's techniques meet it: shuffled, with drawn costs and severities."""

    suite: str
    version: str
    costs: str
    """The name of the distribution of costs."""
    severities: str
    """The name of the distribution of severities."""


class Subject:
    """A program's tests, what is known about them, and its faulty versions."""

    def __init__(
        self,
        name: str,
        evidence: Evidence,
        faults: Faults,
        *,
        tests: Iterable[object] | None = None,
        fault_functions: ArrayLike | None = None,
        versions: Mapping[str, Version] | None = None,
        suites: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        """A subject from arrays. A study draws the versions and the suites that it lacks.

        `tests` has the ids, `fault_functions` the function that each fault lies in or -1, and
        each of `suites` the numbers of its tests.
        """
        places = fault_functions
        self._native = _native.Subject(
            name,
            [str(test) for test in (range(len(evidence)) if tests is None else tests)],
            evidence._native,
            faults._native,
            None if places is None else _arrays.functions(places, "fault_functions"),
            [version._parts(name) for name, version in (versions or {}).items()],
            [(str(name), _arrays.numbers(it, "a suite")) for name, it in (suites or {}).items()],
        )

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Subject:
        """One of `SUBJECTS`, or a subject folder, series, grid, mutation report or SIR matrix.

        A folder of your own that is named like one of `SUBJECTS` is read as `./space`.
        """
        path = _DATA / source if source in SUBJECTS else Path(source)
        return cls._of(_native.Subject.read(path.absolute()))

    @classmethod
    def from_frame(cls, name: str, frame: Frame) -> Subject:
        """A grid, as in a file: the columns `test` and `cost`, and one for each fault.

        The frame is from pandas or Polars, or is a dict of columns.
        """
        return cls._of(_native.Subject.parse(name, _arrays.table(frame)))

    @classmethod
    def _of(cls, native: _native.Subject) -> Subject:
        subject = cls.__new__(cls)
        subject._native = native
        return subject

    def __repr__(self) -> str:
        return f"<Subject {self.name}: {len(self.suites)} suites, {len(self.versions)} versions>"

    @property
    def name(self) -> str:
        """What reports call it."""
        return self._native.name()

    @property
    def suites(self) -> list[str]:
        """The names of its own suites."""
        return self._native.suites()

    @property
    def versions(self) -> list[str]:
        """The names of its own versions, oldest first."""
        return self._native.versions()

    def step(self, *, suite: str | None = None, version: str | None = None) -> Step:
        """That suite, or else every test, against that version, or else every fault."""
        tests, evidence, faults = self._native.step(suite, version)
        return Step(tests, Evidence._of(evidence), faults and Faults._of(faults))

    def draws(self, seed: int = 1) -> Iterator[Draw]:
        """Each case of the study with that seed, under each combination of distributions."""
        draws = self._native.draws(seed)
        for names, own_seed, (tests, evidence, faults) in iter(draws.next, None):
            yield Draw(
                tests, Evidence._of(evidence, own_seed), faults and Faults._of(faults), *names
            )
