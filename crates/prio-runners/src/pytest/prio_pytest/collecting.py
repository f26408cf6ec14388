"""Watches which files pytest collects whole, to tell deleted tests. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import pytest


class Collecting:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._collected: set[str] = set()
        self._troubled: set[str] = set()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        file = report.nodeid.partition("::")[0]
        (self._collected if report.passed else self._troubled).add(file)

    def whole_files(self) -> set[str]:
        """The node ids of the modules of which every test was collected."""
        if self._config.getoption("lf", False) or any("::" in it for it in self._config.args):
            return set()
        return {file for file in self._collected - self._troubled if file.endswith(".py")}
