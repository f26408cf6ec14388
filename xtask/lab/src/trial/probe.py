"""A pytest plugin that writes which tests ran, in order, and how each did, to $PROBE_FILE."""

from __future__ import annotations

import functools
import json
import os
from pathlib import Path

import pytest

# A pytest that a test starts is not the one to watch.
_file = os.environ.pop("PROBE_FILE", "")
_must_load = os.environ.pop("PROBE_MUST_LOAD", "")

seconds: dict[str, float] = {}
failed: set[str] = set()
skipped: set[str] = set()
uncollected: set[str] = set()


@functools.cache
def _broken() -> set[str]:
    """Read only after a failure, so that no trace of a passing run holds the file."""
    return set(json.loads(Path(_file).with_name("broken.json").read_text()))


def _is_caught() -> bool:
    try:
        return bool(_file and failed) and not failed.isdisjoint(_broken())
    except (OSError, ValueError):
        # A test may have left the file system faked.
        return False


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        uncollected.add(report.nodeid)
        if _must_load:
            pytest.exit("the suite does not load")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> bool | None:
    """Once a broken test has failed, it is enough to know which others would have run."""
    if not _is_caught():
        return None
    seconds[item.nodeid] = 0.0
    return True


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A test that fakes the clock can make its own duration negative, or absurd.
    took = report.duration if 0 <= report.duration < 3600 else 0.0
    seconds[report.nodeid] = seconds.get(report.nodeid, 0.0) + took
    if report.failed:
        failed.add(report.nodeid)
    if report.skipped:
        skipped.add(report.nodeid)


def pytest_unconfigure() -> None:
    seen = {
        "ran": list(seconds.items()),
        "failed": [*failed],
        "skipped": [*skipped],
        "uncollected": [*uncollected],
    }
    if _file:
        Path(_file).write_text(json.dumps(seen))
