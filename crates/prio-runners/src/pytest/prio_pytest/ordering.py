"""Lists the collected tests for prio, and puts them in its order. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import gc
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from .collecting import Collecting
from .exchange import Exchange

_TYING_MARKERS = frozenset(
    ["order", "run", "dependency", "depends", "incremental", "xdist_group"],
)
_ORDERING_FLAGS = {"stepwise": "--stepwise", "failedfirst": "--ff", "newfirst": "--nf"}
_FILTERS = ("keyword", "markexpr", "deselect", "lf")
_WIDEST_FIRST = {"session": 0, "package": 1, "module": 2, "class": 3}


class Ordering:
    def __init__(self, exchange: Exchange, config: pytest.Config, *, describes: bool) -> None:
        """With `describes`, the listing tells of the environment too."""
        self._describes = describes
        self._exchange = exchange
        self._config = config
        self._project, self._prefix = _anchor(config, Path(exchange.root))
        self._ids: dict[pytest.Item, str] = {}
        self.collecting = Collecting(config)

    def test_id(self, item: pytest.Item) -> str:
        return self._ids.get(item) or self._prefix + item.nodeid

    def setup_id(self, item: pytest.Item, fixture: pytest.FixtureDef[Any]) -> str | None:
        """Names the tests that share this value of `fixture`. None if that is one, or all."""
        scope = fixture.scope
        holder = item.getparent(pytest.Class if scope == "class" else pytest.Module)
        if scope == "function" or holder is None:
            return None
        owner = {"session": "", "package": fixture.baseid}.get(scope, holder.nodeid)
        index = getattr(getattr(item, "callspec", None), "indices", {}).get(fixture.argname)
        if index is not None:
            return f"{self._prefix}{owner}::{fixture.argname}[{index}]"
        return self._prefix + owner if owner else None

    # The outermost wrapper has the last word, after -k, -m and other plugins.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, None]:
        # xdist's loadgroup is about to append a group's name to some ids.
        collected_as = {item: item.nodeid for item in items}
        outcome = yield
        if outcome.excinfo:
            return
        # The listing's many short-lived objects would bring on a full collection of pytest's heap.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            with self._exchange.guard("so every test ran"):
                self._arrange(items, collected_as)
        finally:
            if was_collecting:
                gc.enable()

    def _arrange(self, items: list[pytest.Item], collected_as: dict[pytest.Item, str]) -> None:
        every_id = self._unique_ids([*collected_as, *items], collected_as)
        self._ids = ids = {item: every_id[item] for item in items}
        plan = self._exchange.ask(
            {
                **self._listing(ids),
                "complete": [f"{self._prefix}{file}::" for file in self.collecting.whole_files()],
                "environment": self._environment(),
                "filtered_out": [test for item, test in every_id.items() if item not in ids],
            }
        )
        if plan is None:
            return
        left_out = set(plan["left_out"])
        ranks = {test: rank for rank, test in enumerate(plan["order"])}
        dropped = [item for item in items if ids[item] in left_out]
        kept = [item for item in items if ids[item] not in left_out]
        items[:] = sorted(kept, key=lambda item: ranks.get(ids[item], -1))
        if dropped:
            self._config.hook.pytest_deselected(items=dropped)

    def _environment(self) -> dict[str, Any] | None:
        if not self._describes:
            return None
        from .environment import describe

        return describe(self._config, self._exchange.root)

    def _unique_ids(
        self, items: list[pytest.Item], collected_as: dict[pytest.Item, str]
    ) -> dict[pytest.Item, str]:
        """Outside the rootdir, pytest names files from their arguments, so two may share a name."""
        repository, rootdir = Path(self._exchange.root), self._config.rootpath
        outside = {
            file: file.relative_to(repository).as_posix()
            for file in {item.path for item in items}
            if not file.is_relative_to(rootdir) and file.is_relative_to(repository)
        }
        ids = {}
        for item in items:
            file, colons, rest = collected_as.get(item, item.nodeid).partition("::")
            ids[item] = outside.get(item.path, self._prefix + file) + colons + rest
        return ids

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            with self._exchange.guard("and pytest went on"):
                plan = self._exchange.plan()
                if plan and plan["left_out"]:
                    session.exitstatus = pytest.ExitCode.OK

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        self._exchange.pass_on()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> object:
        with self._exchange.guard("so xdist handed out the tests"):
            is_chunked = config.getoption("maxschedchunk", None)
            if (config.getoption("dist") == "load" and not is_chunked) or self._exchange.is_trial:
                from .scheduler import BatchScheduling

                return BatchScheduling(config, log, self._exchange)
        return None

    def _listing(self, ids: dict[pytest.Item, str]) -> dict[str, Any]:
        tests = {
            item: {"id": test, "file": str(item.path), "setups": self._setups(item)}
            for item, test in ids.items()
        }
        marked = (mark.name in _TYING_MARKERS for item in ids for mark in item.iter_markers())
        foreign = (not isinstance(item, pytest.Function) for item in ids)
        if self._config.pluginmanager.has_plugin("django") or any(marked) or any(foreign):
            from .ties import tie

            tie(tests)
        flags = [flag for name, flag in _ORDERING_FLAGS.items() if self._config.getoption(name, 0)]
        return {
            "project": str(self._project),
            "filtered": any(self._config.getoption(name, 0) for name in _FILTERS),
            "workers": getattr(self._config, "workerinput", {}).get("workercount", 1),
            "ordered_by": flags[0] if flags else None,
            # A file that is named twice can be collected twice.
            "tests": list({test["id"]: test for test in tests.values()}.values()),
        }

    def _setups(self, item: pytest.Item) -> list[str]:
        definitions = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        shared = [each[-1] for each in definitions.values() if each[-1].scope != "function"]
        if not shared:
            return []
        shared.sort(key=lambda fixture: _WIDEST_FIRST[fixture.scope])
        setups = (self.setup_id(item, fixture) for fixture in shared)
        return list(dict.fromkeys(setup for setup in setups if setup))


def _anchor(config: pytest.Config, repository: Path) -> tuple[Path, str]:
    """The project's folder, and what a node id lacks to be relative to it.

    With no file to mark it, pytest's rootdir follows the working folder, and so would the ids.
    """
    rootdir = config.rootpath.resolve()
    marked = config.inipath or config.getoption("rootdir") or (rootdir / "setup.py").exists()
    if marked or repository not in rootdir.parents:
        return rootdir, ""
    return repository, rootdir.relative_to(repository).as_posix() + "/"
