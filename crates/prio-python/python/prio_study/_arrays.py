"""Checks what users give, and hands it to the native part as bytes."""

import csv
import io
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = NDArray[np.int64]
# A NumPy array, nested lists, a SciPy sparse matrix or a data frame.
MatrixLike: TypeAlias = Any
# A data frame of pandas or Polars, or a dict of columns.
Frame: TypeAlias = Any


def _vector(values: ArrayLike, what: str, kinds: str, content: str) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 1:
        found = f"has the shape {array.shape}" if array.ndim else f"is {type(values).__name__}"
        raise ValueError(f"{what} must be a list or array of one dimension, and {found}")
    if array.dtype.kind not in kinds and array.size:
        raise ValueError(f"{what} must hold {content}, and holds {array.dtype}")
    return array


def floats(values: ArrayLike, what: str) -> bytes:
    return _vector(values, what, "iuf", "numbers").astype(np.float64, copy=False).tobytes()


def numbers(values: ArrayLike, what: str) -> bytes:
    array = _vector(values, what, "iu", "whole numbers").astype(np.int64, copy=False)
    if array.size and array[array.argmin()] < 0:
        raise ValueError(f"{what} holds {array.min()}, and numbering starts at 0")
    return array.tobytes()


def functions(values: ArrayLike, what: str) -> list[int | None]:
    """Numbers of functions, with -1 where one is not known."""
    return [None if it < 0 else it for it in _vector(values, what, "iu", "whole numbers").tolist()]


def matrix(values: MatrixLike, what: str) -> _native.Matrix:
    is_sparse = hasattr(values, "tocsr")
    cells = values.tocsr() if is_sparse else np.asarray(values)
    if len(cells.shape) != 2:
        raise ValueError(f"{what} must have a row for each test, and has the shape {cells.shape}")
    held = np.asarray(cells.data if is_sparse else cells)
    if held.dtype.kind not in "biuf":
        raise ValueError(f"{what} must hold booleans or counts, and holds {held.dtype}")
    if not (held >= 0).all():
        raise ValueError(f"{what} holds a number that is negative or missing")
    rows, columns = cells.nonzero()
    return _native.Matrix(cells.shape, numbers(rows, what), numbers(columns, what))


def table(frame: Frame) -> bytes:
    """The frame as CSV, for the readers that every file goes through."""
    if hasattr(frame, "write_csv"):
        return str(frame.write_csv()).encode()
    if hasattr(frame, "to_csv"):
        has_labels = any(frame.index.names) or frame.index.dtype.kind != "i"
        return str(frame.to_csv(index=has_labels)).encode()
    if not hasattr(frame, "keys"):
        raise TypeError(f"expected a data frame or a dict of columns, not {type(frame).__name__}")
    lengths = {name: len(frame[name]) for name in frame}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"the columns differ in length: {lengths}")
    return rows_as_csv(frame, zip(*(frame[name] for name in frame)))


def rows_as_csv(header: Iterable[object], rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode()
