"""What is known before a suite runs, and what is found after."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Floats, MatrixLike, Numbers


class Matrix:
    """Yes or no for each test, which is a row, and each element or fault, which is a column.

    `matrix[test]` gives the columns that a test holds, ascending. That is a read-only view of
    `indices[starts[test]:ends[test]]`, and all cases of a release share one array of `indices`.
    """

    def __init__(self, rows: tuple[bytes, bytes, bytes, int]) -> None:
        self.indices: NDArray[np.int32] = np.frombuffer(rows[0], np.int32)
        self.starts: Numbers = np.frombuffer(rows[1], np.int64)
        self.ends: Numbers = np.frombuffer(rows[2], np.int64)
        self.shape: tuple[int, int] = (len(self.starts), rows[3])

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, test: int) -> NDArray[np.int32]:
        return self.indices[self.starts[test] : self.ends[test]]

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return (self.indices[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist()))

    def __repr__(self) -> str:
        return f"<Matrix of {self.shape[0]} tests by {self.shape[1]} columns>"

    def dense(self) -> NDArray[np.bool_]:
        """A copy as an array of booleans."""
        cells = np.zeros(self.shape, bool)
        cells[np.repeat(np.arange(len(self)), self.ends - self.starts), self._columns()] = True
        return cells

    def sparse(self) -> Any:
        """A copy as a `scipy.sparse.csr_array`. It needs SciPy."""
        from scipy.sparse import csr_array  # type: ignore[import-untyped, import-not-found, unused-ignore]

        columns, bounds = self._columns(), np.append(0, np.cumsum(self.ends - self.starts))
        return csr_array((np.ones(len(columns), bool), columns, bounds), self.shape)

    def _columns(self) -> NDArray[np.int32]:
        return np.concatenate([self.indices[:0], *self])


class Evidence:
    """All that a technique may see of a suite. It holds no fault, and nothing of a later run.

    Only the costs are always there. Asking for anything else that is not raises `MissingEvidence`,
    and a study then leaves the technique out with a note. All arrays are read-only.
    """

    __slots__ = ("_native", "seed")

    def __init__(
        self,
        costs: ArrayLike,
        coverage: Mapping[str, MatrixLike] | None = None,
        *,
        functions: Mapping[str, ArrayLike] | None = None,
        criticality: ArrayLike | None = None,
        fault_index: ArrayLike | None = None,
        changed: ArrayLike | None = None,
        test_names: Iterable[str] | None = None,
        function_names: Iterable[str] = (),
    ) -> None:
        """`coverage` has a matrix for any of the levels `function`, `statement` and `branch`.

        `functions` says for the last two which function each element lies in, or -1. `criticality`
        and `fault_index` go by function, as does `function_names`, which needs `test_names`.
        `changed` holds the numbers of functions.
        """
        coverage, functions = ({} if coverage is None else coverage), functions or {}
        if not isinstance(coverage, Mapping):
            raise TypeError("name the level of the coverage, as in {'function': matrix}")
        for level in functions.keys() - coverage.keys():
            raise ValueError(f"`functions` has the level `{level}`, and `coverage` does not")
        function_names = list(function_names)
        if function_names and test_names is None:
            raise ValueError("`function_names` needs `test_names`")
        self._native = _native.Evidence(
            _arrays.floats(costs, "costs"),
            [(level, _arrays.matrix(it, f"{level} coverage")) for level, it in coverage.items()],
            {level: _arrays.functions(it, "functions") for level, it in functions.items()},
            None if criticality is None else _arrays.floats(criticality, "criticality"),
            None if fault_index is None else _arrays.floats(fault_index, "fault_index"),
            None if changed is None else _arrays.numbers(changed, "changed"),
            None if test_names is None else (list(test_names), function_names),
        )
        self.seed = 0
        """What a technique that draws must seed its generator with, to be repeatable."""

    @classmethod
    def _of(cls, native: _native.Evidence, seed: int = 0) -> Evidence:
        evidence = cls.__new__(cls)
        evidence._native, evidence.seed = native, seed
        return evidence

    def __len__(self) -> int:
        """The number of tests."""
        return len(self._native)

    def __repr__(self) -> str:
        return f"<Evidence on {len(self)} tests, with coverage at the levels {self.levels}>"

    @property
    def costs(self) -> Floats:
        """What each test is expected to cost."""
        return np.frombuffer(self._native.costs())

    @property
    def levels(self) -> list[str]:
        """The levels at which there is coverage, finest first."""
        return self._native.levels()

    def coverage(self, level: str = "function") -> Matrix:
        """The functions, statements or branches that each test executes."""
        return Matrix(self._native.coverage(level))

    def functions(self, level: str) -> Numbers:
        """The function that each element of `level` lies in, or -1 where that is not known."""
        return np.frombuffer(self._native.functions(level), np.int64)

    @property
    def criticality(self) -> Floats:
        """How severe a fault in each function is expected to be."""
        return np.frombuffer(self._native.criticality())

    @property
    def fault_index(self) -> Floats:
        """How prone to faults the change has left each function."""
        return np.frombuffer(self._native.fault_index())

    @property
    def changed(self) -> Numbers:
        """The functions that the version changed."""
        return np.frombuffer(self._native.changed(), np.int64)

    @property
    def test_names(self) -> list[str]:
        """What each test is called, such as `tests/test_cart.py::test_total[empty]`."""
        return self._native.test_names()

    @property
    def function_names(self) -> list[str]:
        """What each function is called, such as `shop/cart.py::Cart.total`, or else nothing."""
        return self._native.function_names()

    @property
    def changed_names(self) -> list[str]:
        """The names of what changed: functions, or in a replay files."""
        return self._native.changed_names()

    @property
    def past(self) -> dict[str, Floats]:
        """In a replay, columns with a value for each test, which is NaN where it has none yet.

        They are `runs`, `failures`, `failed_last`, `failure_rate`, `flakiness`, `passes_in_a_row`,
        `runs_since_run`, `runs_since_failure`, `last_cost` and `usual_cost`. `edited` and
        `name_affinity` come from the run's changed paths, and are 0 without them.
        """
        return {name: np.frombuffer(column) for name, column in self._native.past()}


class Faults:
    """Which test detects which fault, and how severe each fault is."""

    def __init__(self, detections: MatrixLike, severities: ArrayLike | None = None) -> None:
        """`detections` has a row for each test. Each severity is 1 unless it is given."""
        weights = None if severities is None else _arrays.floats(severities, "severities")
        self._native = _native.Faults(_arrays.matrix(detections, "detections"), weights)

    @classmethod
    def _of(cls, native: _native.Faults) -> Faults:
        faults = cls.__new__(cls)
        faults._native = native
        return faults

    def __repr__(self) -> str:
        return f"<{len(self.severities)} Faults>"

    @property
    def detections(self) -> Matrix:
        """The faults that each test detects."""
        return Matrix(self._native.detections())

    @property
    def severities(self) -> Floats:
        """Each fault's severity."""
        return np.frombuffer(self._native.severities())
