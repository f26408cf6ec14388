"""A suite's past runs."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Frame, MatrixLike


class History:
    """The runs of one suite, oldest first. Make one with `load`, `from_frame` or `from_arrays`."""

    def __init__(self, name: str, native: _native.History) -> None:
        self.name, self._native = name, native

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], changes: str | os.PathLike[str] | None = None
    ) -> History:
        """A history CSV with perhaps one of changes, or a folder with history.csv and changes.csv."""
        full = Path(path).absolute()
        native = _native.History.read(full, changes and Path(changes).absolute())
        is_named_by_folder = full.is_file() and full.stem == "history"
        folder = full.parent if is_named_by_folder else full
        return cls(folder.resolve().name if folder.is_dir() else full.stem, native)

    @classmethod
    def from_frame(cls, name: str, frame: Frame, changes: Frame | None = None) -> History:
        """A row for each result, with the columns `build`, `test`, `duration` and `outcome`.

        `changes` has the columns `build` and `path`. Each frame is from pandas or Polars, or is a
        dict of columns, and is read as a file would be.
        """
        changed = None if changes is None else _arrays.table(changes)
        return cls(name, _native.History.parse(_arrays.table(frame), changed))

    @classmethod
    def from_arrays(
        cls,
        name: str,
        failed: MatrixLike,
        seconds: ArrayLike,
        tests: Iterable[object] | None = None,
    ) -> History:
        """`failed` has a row for each run and a column for each test.

        `seconds` has the same shape, with NaN where a test did not run, or one value for each test.
        """
        failed = np.asarray(failed.toarray() if hasattr(failed, "toarray") else failed)
        seconds = np.asarray(seconds, float)
        if failed.ndim != 2 or seconds.shape not in (failed.shape, failed.shape[1:]):
            raise ValueError(
                f"`failed` has the shape {failed.shape}, and `seconds` {seconds.shape}"
            )
        seconds = np.broadcast_to(seconds, failed.shape)
        ran = ~np.isnan(seconds)
        if not np.isin(failed[ran], (0, 1)).all():
            raise ValueError("`failed` must hold booleans, or 0 and 1")
        ids = [str(test) for test in (range(failed.shape[1]) if tests is None else tests)]
        if len(set(ids)) != failed.shape[1] or len(ids) != failed.shape[1]:
            raise ValueError(f"`tests` must hold {failed.shape[1]} distinct ids")
        runs, columns = ran.nonzero()
        frame = {
            "build": runs.tolist(),
            "test": [ids[column] for column in columns],
            "duration": seconds[ran].tolist(),
            "outcome": np.where(failed[ran], "fail", "pass").tolist(),
        }
        return cls.from_frame(name, frame)

    def __repr__(self) -> str:
        return f"<History {self.name}: {len(self.builds)} runs of {len(self.tests)} tests>"

    @property
    def tests(self) -> list[str]:
        """The id of every test that any run has."""
        return self._native.tests()

    @property
    def builds(self) -> list[str]:
        """The ids of the runs."""
        return self._native.builds()
