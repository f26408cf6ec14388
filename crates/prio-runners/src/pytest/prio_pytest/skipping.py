"""Leaves the test files unloaded in which prio will select no test."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pytest
from prio_trace.system import os

from .exchange import Exchange
from .modules import module_files


class Skipping:
    def __init__(self, exchange: Exchange, before_collection: Callable[[], dict[str, Any]]) -> None:
        """`before_collection` gives a listing with no tests."""
        self._exchange = exchange
        self._before_collection = before_collection
        self._answer: dict[str, Any] | None = None
        # The place of each file among those that pytest has come to.
        self._places: dict[object, int] = {}
        # The modules that are not loaded, with the ids of their tests.
        self.skipped: dict[pytest.Collector, list[str]] = {}
        self.has_skipped = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> pytest.CollectReport | None:
        with self._exchange.guard("so every file was collected"):
            if collector in self.skipped or not isinstance(collector, pytest.File):
                return None
            self._places.setdefault(collector.path, len(self._places))
            if self._answer is None:
                self._answer = {"files": {}}
                self._answer = (
                    self._exchange.ask_what_to_skip(self._before_collection()) or self._answer
                )
            # Another plugin's kind of module may collect anything.
            tests = type(collector) is pytest.Module and self._tests_of(collector)
            if tests:
                self.skipped[collector] = tests
                self.has_skipped = True
                return pytest.CollectReport(collector.nodeid, "passed", None, [])
        return None

    def _tests_of(self, module: pytest.Collector) -> list[str] | None:
        path = os.path.relpath(module.path, self._exchange.root).replace(os.sep, "/")
        return self._answer["files"].get(path) if self._answer else None

    def leaves_an_edit_unloaded(self) -> bool:
        """Then only a skipped file may show that the edited module no longer compiles."""
        edited = self._answer["edited"] if self._answer else []
        wanted = {os.path.normpath(os.path.join(self._exchange.root, path)) for path in edited}
        names = tuple({os.path.basename(path) for path in wanted})
        loaded = (os.path.realpath(it) for it in module_files().values() if it.endswith(names))
        return not wanted.issubset(loaded)

    def collect_after_all(self) -> list[pytest.Item]:
        items: list[pytest.Item] = []
        for module in self.skipped:
            report = module.ihook.pytest_make_collect_report(collector=module)
            for node in report.result if report.passed else ():
                items += module.session.genitems(node)
            module.ihook.pytest_collectreport(report=report)
        self.skipped.clear()
        return items

    def restore_order(self, items: list[pytest.Item]) -> None:
        items.sort(key=lambda item: self._places.get(item.path, 0))
