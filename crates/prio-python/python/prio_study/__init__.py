"""Set a regression testing technique beside its rivals, in two papers' studies and in replay.

    import prio_study as ps

    def cheapest_first(evidence):
        return evidence.costs.argsort(kind="stable")

    print(ps.study("space", [cheapest_first, "risk"]))

Tests, faults and functions are numbered from 0, and an order is an array of the tests' numbers.
"""

from ._evidence import Evidence, Faults, Matrix
from ._histories import History
from ._metrics import (
    Assessment,
    apfd,
    apfdc,
    assess_prioritization,
    assess_reduction,
    assess_selection,
    delay,
)
from ._native import MissingEvidence
from ._reports import Figure, Report, Table, compare
from ._studies import replay, study
from ._subjects import SUBJECTS, Draw, Step, Subject, Version
from ._techniques import REDUCERS, SELECTORS, TECHNIQUES, order, reduce, select

__all__ = [
    "REDUCERS",
    "SELECTORS",
    "SUBJECTS",
    "TECHNIQUES",
    "Assessment",
    "Draw",
    "Evidence",
    "Faults",
    "Figure",
    "History",
    "Matrix",
    "MissingEvidence",
    "Report",
    "Step",
    "Subject",
    "Table",
    "Version",
    "apfd",
    "apfdc",
    "assess_prioritization",
    "assess_reduction",
    "assess_selection",
    "compare",
    "delay",
    "order",
    "reduce",
    "replay",
    "select",
    "study",
]
