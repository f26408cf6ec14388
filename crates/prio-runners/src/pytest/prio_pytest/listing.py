"""Describes the collected tests to prio."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from os import sep
from os.path import join
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from prio_trace.system import BUILTINS

from .exchange import Exchange

__builtins__ = BUILTINS

if TYPE_CHECKING:
    from .environment import Environment

_PROTOCOL = 1
_TYING_MARKERS = frozenset(
    ["order", "run", "dependency", "depends", "incremental", "xdist_group"],
)
_ORDERING_FLAGS = {"stepwise": "--stepwise", "failedfirst": "--ff", "newfirst": "--nf"}
_FILTERS = ("keyword", "markexpr", "deselect", "lf")
_WIDEST_FIRST = {"session": 0, "package": 1, "module": 2, "class": 3}
_PATH = attrgetter("path")


class Listing:
    def __init__(
        self, exchange: Exchange, config: pytest.Config, environment: Environment | None
    ) -> None:
        self._environment = environment
        self._root = exchange.root
        self._config = config
        anchor = _anchor(config, Path(exchange.root))
        self._project = anchor.project
        self._prefix = anchor.prefix
        self._ids: dict[pytest.Item, str] = {}
        self._collected: set[str] = set()
        self._troubled: set[str] = set()
        # Whether any listed test names a fixture that it may share.
        self.has_setups = False
        self.is_filtered = any(config.getoption(name, 0) for name in _FILTERS)
        self.takes_whole_files = not config.getoption("lf", 0) and "::" not in " ".join(config.args)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        file = report.nodeid.partition("::")[0]
        (self._collected if report.passed else self._troubled).add(file)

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

    def name(self, items: Iterable[pytest.Item]) -> None:
        """Gives each its id for good, before xdist's loadgroup appends a group's name to some."""
        repository, rootdir = join(self._root, ""), join(self._config.rootpath, "")
        for path, neighbours in groupby(items, _PATH):
            file = str(path)
            # Outside the rootdir, pytest names files from their arguments, so two may be alike.
            if not file.startswith(rootdir) and file.startswith(repository):
                file = file[len(repository) :].replace(sep, "/")
                for item in neighbours:
                    self._ids.setdefault(item, file + "".join(item.nodeid.partition("::")[1:]))
            else:
                for item in neighbours:
                    self._ids.setdefault(item, self._prefix + item.nodeid)

    def before_collection(self) -> dict[str, Any]:
        """What is known before any test is."""
        return self._heading(self._environment.before_collection() if self._environment else None)

    def _heading(self, environment: dict[str, Any] | None) -> dict[str, Any]:
        config = self._config
        flags = [flag for name, flag in _ORDERING_FLAGS.items() if config.getoption(name, 0)]
        workers = getattr(config, "workerinput", {}).get("workercount", 1)
        return {
            "protocol": _PROTOCOL,
            "runner": "pytest",
            "project": str(self._project),
            "shares_processes": True,
            "filtered": self.is_filtered,
            "workers": workers,
            # xdist's controller has one too.
            "logs": workers + 1 if workers > 1 else 1,
            "ordered_by": flags[0] if flags else None,
            "environment": environment,
        }

    def of(
        self, items: list[pytest.Item], skipped: dict[pytest.Collector, list[str]]
    ) -> dict[str, Any]:
        """The listing of `items`, which are named, and of the tests in the `skipped` files."""
        files = []
        listed: set[str] = set()
        for path, neighbours in groupby(items, _PATH):
            ids = [self._ids[item] for item in neighbours]
            files.append({"path": str(path), "tests": ids})
            listed.update(ids)
        for module, ids in skipped.items():
            files.append({"path": str(module.path), "tests": ids})
            listed.update(ids)
        whole = self._collected - self._troubled - {module.nodeid for module in skipped}
        whole = {file for file in whole if file.endswith(".py") and self.takes_whole_files}
        environment = None
        if self._environment:
            environment = self._environment.of(self._ids, lacks_files=bool(skipped))
        listing = {
            **self._heading(environment),
            "files": files,
            "setups": self._setups(items),
            "complete": [f"{self._prefix}{file}::" for file in whole],
            "filtered_out": [test for test in self._ids.values() if test not in listed],
        }
        has_django = self._config.pluginmanager.has_plugin("django")
        if has_django or has_ties(items) or _has_foreign(items):
            from .ties import pins, ties

            tests = {item: self._ids[item] for item in items}
            listing.update(ties=ties(tests), pins=pins(tests))
        return listing

    def remember(self) -> None:
        """Keeps what the next run needs to know before it collects."""
        if self._environment:
            self._environment.remember()

    def _setups(self, items: list[pytest.Item]) -> dict[str, list[str]]:
        """The set-ups of each test that has any, widest first."""
        found: dict[str, list[str]] = {}
        known, shared = None, []
        for item in items:
            # The cases of a parametrized test have one record of their fixtures.
            fixtures = getattr(item, "_fixtureinfo", None)
            if fixtures is not known:
                definitions = getattr(fixtures, "name2fixturedefs", {}).values()
                known, shared = (
                    fixtures,
                    [it[-1] for it in definitions if it[-1].scope != "function"],
                )
                shared.sort(key=lambda fixture: _WIDEST_FIRST[fixture.scope])
            if shared:
                setups = (self.setup_id(item, fixture) for fixture in shared)
                found[self._ids[item]] = list(dict.fromkeys(filter(None, setups)))
        self.has_setups = bool(found)
        return found


def has_ties(items: list[pytest.Item]) -> bool:
    """Whether a marker makes any of them depend on its place or on another test."""
    parents = (parent for parent, _ in groupby(items, attrgetter("parent")))
    inherited = (mark for parent in parents if parent for mark in parent.iter_markers())
    own = (mark for item in items for mark in item.own_markers)
    return any(mark.name in _TYING_MARKERS for marks in (inherited, own) for mark in marks)


def _has_foreign(items: list[pytest.Item]) -> bool:
    return not all(issubclass(kind, pytest.Function) for kind in set(map(type, items)))


@dataclass
class _Anchor:
    project: Path
    # What a node id lacks to be relative to the project's folder.
    prefix: str


def _anchor(config: pytest.Config, repository: Path) -> _Anchor:
    """With no file to mark it, the rootdir follows the working folder, and so would the ids."""
    rootdir = config.rootpath.resolve()
    marked = config.inipath or config.getoption("rootdir") or (rootdir / "setup.py").exists()
    if marked or repository not in rootdir.parents:
        return _Anchor(rootdir, "")
    return _Anchor(repository, rootdir.relative_to(repository).as_posix() + "/")
