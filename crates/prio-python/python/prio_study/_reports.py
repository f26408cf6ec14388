"""Results as tables, statistics and pages."""

from __future__ import annotations

import html
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from . import _native

Table: TypeAlias = dict[str, list[Any]]
"""Columns by name, which `pandas.DataFrame` and `polars.DataFrame` take. `None` is undefined."""

_NAMES = {"subject", "history", "suite", "version", "build", "technique", "fault"}
_NAMES |= {"costs", "severities", "measure"}
_COUNTS = {"tests", "kept", "missed_faults", "failures", "first_failures", "new_failures"}


@dataclass(frozen=True)
class Figure:
    """A figure, which shows inline in a notebook."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Report:
    """What `study` or `replay` found. It prints as its findings, and a notebook shows its page."""

    def __init__(self, native: _native.Output, parts: Mapping[str, Report] | None = None) -> None:
        self._native = native
        self.parts: dict[str, Report] = dict(parts or {})
        """Of several subjects or histories, each one's own report by its name."""

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles from the notebook's.
        style = "width: 100%; height: 48rem; border: 0; background: white"
        # Without a base of its own, a link within the page would load the notebook.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'

    @property
    def findings(self) -> list[str]:
        """What was found, in plain sentences."""
        return self._native.findings

    @property
    def html(self) -> str:
        """The page, which holds its figures and loads nothing."""
        return self._native.files("report.html")[0][1].decode()

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What the command gives as JSON, with all statistics."""
        return dict(json.loads(self._native.summary()))

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Each figure by its name, such as `techniques` or `2001-figure-4`."""
        return {Path(name).stem: Figure(svg.decode()) for name, svg in self._native.files(".svg")}

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Each tidy table by its name.

        A study has `observations`, `versions`, `selection`, `reduction` and `prioritization`, and
        one of several subjects has `versions`. That of real faults has `versions` and `forecasts`.
        A replay has `runs`, and of one history also its means in `scores` and `budgets`.
        """
        sheets = self._native.sheets()
        tables = {name: {it: _typed(it, cells) for it, cells in table} for name, table in sheets}
        if scores := self.summary.get("scores"):
            tables["scores"] = _table(scores)
            tables["budgets"] = _table(
                {"technique": score["technique"], **budget}
                for score in scores
                for budget in score["budgets"]
            )
        return tables

    def leads(self, technique: str | None = None) -> Table:
        """How far `technique` is ahead of each rival in APFDc, as `compare` gives it.

        The units are the versions, or of several the subjects or histories. By default it is the
        first callable, or else the technique that the page follows.
        """
        board = self.summary.get("comparison")
        if board is None:
            raise ValueError("a history counts as one unit, so a comparison takes several")
        board = board.get("apfdc", board)
        if technique is None and board["ranking"] is None:
            raise ValueError("no technique has a score")
        scores = dict(zip(board["techniques"], board["scores"]))
        return compare(technique or board["ranking"]["technique"], scores)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes what `--out` does: the page, the figures, and the tables as CSV and LaTeX."""
        for name, part in self.parts.items():
            part.save(Path(folder, name))
        self._native.save(folder)


def compare(technique: str, scores: Mapping[str, Sequence[float | None]]) -> Table:
    """The lead of `technique` over each other one in `scores`, the smallest first.

    Each has a score on each unit, or `None`, and higher is better. A row has the mean `difference`
    with the `margin` of its 95% t interval, and Wilcoxon's `p`. A lead is significant if
    `corrected_p`, by Holm's method, is below 0.05.
    """
    columns = {name: list(scores[name]) for name in scores}
    if len({len(column) for column in columns.values()}) > 1:
        raise ValueError("each technique needs a score, or None, on each unit")
    units = [
        [(name, math.nan if score is None else score) for name, score in zip(columns, unit)]
        for unit in zip(*columns.values())
    ]
    leads = json.loads(_native.compare(technique, units))["leads"]
    return _table({**lead, "p": lead["wilcoxon"]["p"]} for lead in leads)


def _typed(column: str, cells: list[str]) -> list[Any]:
    if column in _NAMES:
        return cells
    number = int if column in _COUNTS else float
    return [number(cell) if cell else None for cell in cells]


def _table(records: Iterable[Mapping[str, Any]]) -> Table:
    """The records' plain fields as columns."""
    rows = list(records)
    nested = {key for row in rows for key, it in row.items() if isinstance(it, (dict, list))}
    return {key: [row[key] for row in rows] for key in (rows or [{}])[0] if key not in nested}
