"""Logs each test as it finishes, and what shared fixtures cost."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

import pytest
from prio_trace.system import BUILTINS

from .exchange import Exchange
from .listing import Listing
from .wrappers import Around, wrapper

if TYPE_CHECKING:
    from .fixtures import Watch
    from .measuring import Meter

__builtins__ = BUILTINS

_RETRIED = ("rerun", "retried")


class Results:
    def __init__(self, exchange: Exchange, listing: Listing, meter: Meter | None) -> None:
        self._exchange = exchange
        self._listing = listing
        self._meter = meter
        self._guard = exchange.guard("so some results are not recorded")
        # On the instance, where freezegun does not look for clocks to replace.
        self._clock = time.perf_counter_ns
        self._item: pytest.Item | None = None
        self._reports: list[pytest.TestReport] = []
        # How many reports have been of a failure, with those from xdist's workers.
        self.failures = 0
        # Shared fixtures can nest, and only the outermost is timed.
        self._depth = 0
        self._entered = 0
        self._shared_seconds = 0.0

    # This runs for every test, so it catches faults itself, which costs nothing until one comes.
    @wrapper(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Around:
        self._item, self._reports, self._shared_seconds = item, [], 0.0
        try:
            test = self._listing.test_id(item)
            self._exchange.events.start_test(test)
            if self._meter:
                self._meter.attribute_to(test)
        except Exception as error:  # noqa: BLE001
            self._guard.warn(error)
        try:
            return (yield)
        except BaseException:
            # Ctrl-C, pytest.exit() and quitting the debugger end the session within a test, which
            # has not passed by then. It may well have failed.
            if all(report.outcome != "failed" for report in self._reports):
                self._reports = []
            raise
        finally:
            self._item = None
            try:
                if self._meter:
                    self._meter.attribute_to(None)
                ending, seconds = _sum_up(self._reports)
                self._exchange.events.end_test(
                    ending, seconds - self._shared_seconds, self._clock()
                )
            except Exception as error:  # noqa: BLE001
                self._guard.warn(error)
                self._exchange.events.end_test(None, 0.0, 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.outcome == "failed":
            self.failures += 1
        if self._item is not None:
            self._reports.append(report)

    def watch(self, fixture: pytest.FixtureDef[Any]) -> Watch:
        """Times the making of `fixture` and its teardown."""
        setup, times = None, []
        with self._guard:
            setup = self._item and self._listing.setup_id(self._item, fixture)

        def begin() -> None:
            with self._guard:
                self._enter_shared()

        def end() -> None:
            with self._guard:
                times.append(self._leave_shared())
                if setup and len(times) == 2:
                    cost = {"setup": setup, "part": fixture.argname, "seconds": sum(times)}
                    self._exchange.log("setup", cost)

        return begin, end

    def _enter_shared(self) -> None:
        self._depth += 1
        if self._depth == 1:
            if self._meter:
                self._meter.attribute_to(None)
            self._entered = self._clock()

    def _leave_shared(self) -> float:
        self._depth -= 1
        if self._depth > 0:
            return 0.0
        seconds = (self._clock() - self._entered) / 1e9
        self._shared_seconds += seconds
        if self._meter and self._item:
            self._meter.attribute_to(self._listing.test_id(self._item))
        return seconds


def _sum_up(reports: list[pytest.TestReport]) -> tuple[str | None, float]:
    """A test's ending and time. One that was only set up, as with --setup-only, has no ending."""
    outcomes, last = set(), {}
    for report in reports:
        outcomes.add(report.outcome)
        # A subtest's report comes before that of its test, which includes its time.
        last[report.when] = report
    call, seconds = last.get("call"), 0.0
    for report in last.values():
        seconds += report.duration
    if "failed" in outcomes:
        return "failed", seconds
    if call and call.outcome == "passed":
        return "passed" if outcomes.isdisjoint(_RETRIED) else "flaky", seconds
    if hasattr(call, "wasxfail"):
        return "passed", seconds  # It ran, took its time, and ended as expected.
    return "skipped" if "skipped" in outcomes else None, seconds
