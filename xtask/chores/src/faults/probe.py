"""A pytest plugin that writes which tests were to run, and how long each took, to $PROBE_FILE."""

import json
import os
import signal
from pathlib import Path

import pytest

# A seeded fault can loop forever.
signal.alarm(120)

selected: list[str] = []
seconds: dict[str, float] = {}
failed: list[str] = []


def pytest_runtestloop(session: pytest.Session) -> None:
    selected.extend(item.nodeid for item in session.items)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    seconds[report.nodeid] = seconds.get(report.nodeid, 0.0) + report.duration
    if report.failed:
        failed.append(report.nodeid)


def pytest_unconfigure() -> None:
    seen = {"selected": selected, "seconds": seconds, "failed": failed}
    Path(os.environ["PROBE_FILE"]).write_text(json.dumps(seen))
