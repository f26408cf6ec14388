"""The metrics of the 2001 paper, and the cost models of the 2002 paper."""

from collections.abc import Iterable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from . import _native
from ._arrays import floats, numbers
from ._evidence import Faults


def apfd(order: ArrayLike, faults: Faults) -> float | None:
    """APFDc with every cost and severity 1."""
    return faults._native.apfd(numbers(order, "the order"))


def apfdc(order: ArrayLike, costs: ArrayLike, faults: Faults) -> float | None:
    """The area under the curve of severity found against cost spent, from 0 to 1 (2001, eq. 1).

    A fault that no test detects is left out, and with no other the result is `None`. An order of
    only some tests is scored on the whole suite's cost, and a fault that it misses earns nothing.
    """
    return faults._native.apfdc(numbers(order, "the order"), floats(costs, "costs"))


def delay(order: ArrayLike, costs: ArrayLike, faults: Faults) -> float | None:
    """The sum of each fault's severity times the cost spent until it shows (2002, eq. 33)."""
    return faults._native.delay(numbers(order, "the order"), floats(costs, "costs"))


@dataclass(frozen=True)
class Assessment:
    """A technique beside the practice that it would replace: retest-all, or a random order."""

    savings: float
    """In the unit of the tests' costs."""
    savings_ignoring_faults: float
    """The same with no term for faults."""
    missed_faults: int
    """How many faults the suite detects and the kept tests do not."""
    break_even: float | None
    """The price of a missed fault, or of waiting, at which the savings are 0."""
    pays: str
    """`always`, `never`, or `below` or `above` the break-even price."""


def assess_selection(
    kept: ArrayLike, costs: ArrayLike, faults: Faults, **prices: float
) -> Assessment:
    """Running only the tests in `kept` on one version, against retest-all (2002, eq. 2 to 14).

    The prices are in the unit of the costs. `fault` and `waiting` are 1 unless given. These are 0:
    `analysis`, `selection`, `checking` and `maintenance` for each test, and `fixed_analysis`,
    `fixed_selection`, `fixed_maintenance` and `fixed_execution` for the suite.
    """
    return Assessment(*_native.selection(_run(kept, costs, faults), [*prices.items()]))


def assess_reduction(
    runs: Iterable[tuple[ArrayLike, ArrayLike, Faults]], **prices: float
) -> Assessment:
    """Discarding tests once and then testing several versions (2002, eq. 17 to 28).

    Each run is the kept tests, the costs and the faults of one version. For the prices, see
    `assess_selection`.
    """
    return Assessment(*_native.reduction([_run(*run) for run in runs], [*prices.items()]))


def assess_prioritization(
    order: ArrayLike, costs: ArrayLike, faults: Faults, **prices: float
) -> Assessment:
    """Running the suite in `order`, against the mean of all orders (2002, eq. 31 to 39).

    For the prices, see `assess_selection`.
    """
    return Assessment(*_native.prioritization(_run(order, costs, faults), [*prices.items()]))


def _run(tests: ArrayLike, costs: ArrayLike, faults: Faults) -> tuple[bytes, _native.Faults, bytes]:
    return floats(costs, "costs"), faults._native, numbers(tests, "the list of tests")
