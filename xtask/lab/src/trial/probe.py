"""A pytest plugin that writes which tests ran, in order, and how each did, to $PROBE_FILE."""

import json
import os
from pathlib import Path

import pytest

# A pytest that a test starts is not the one to watch.
_file = os.environ.pop("PROBE_FILE", "")

seconds: dict[str, float] = {}
failed: set[str] = set()
uncollected: set[str] = set()


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        uncollected.add(report.nodeid)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A test that fakes the clock can make its own duration negative, or absurd.
    took = report.duration if 0 <= report.duration < 3600 else 0.0
    seconds[report.nodeid] = seconds.get(report.nodeid, 0.0) + took
    if report.failed:
        failed.add(report.nodeid)


def pytest_unconfigure() -> None:
    seen = {"ran": list(seconds.items()), "failed": [*failed], "uncollected": [*uncollected]}
    if _file:
        Path(_file).write_text(json.dumps(seen))
