"""Tells the tracer which test, fixture or file is at work."""

from __future__ import annotations

import re
import sys
import time
from _thread import get_ident
from collections.abc import Callable
from sys import _current_frames
from typing import TYPE_CHECKING, Any

import pytest
from _pytest.fixtures import FixtureDef
from prio_trace import hooks
from prio_trace.caches import Caches
from prio_trace.child_log import is_running
from prio_trace.places import Places
from prio_trace.project import Project
from prio_trace.recorder import Recorder
from prio_trace.system import BUILTINS, os

from .environment import configuration
from .exchange import Exchange
from .modules import module_files
from .resolution import settings_read_by
from .traces import write_traces
from .wrappers import Around, wrapper

__builtins__ = BUILTINS

if TYPE_CHECKING:
    from types import FrameType

    from prio_trace.uses import Use

    from .fixtures import Watch

UNTRACED = "so no traces are recorded"
_IMPORT = re.compile(r"(?:from|import) ([\w.]+)")
_WIDTH = {"function": 0, "class": 1, "module": 2, "package": 3, "session": 4}


class Tracing:
    test_id: Callable[[pytest.Item], str]

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._guard = exchange.guard(UNTRACED)
        self._started = time.time()
        self._project = Project(exchange.root, [sys.base_prefix, exchange.home])
        self._places = Places(self._project)
        self._recorder = Recorder(self._places, set(), Caches())
        self._files: dict[object, set[Use]] = {}
        self._fixtures: dict[object, set[Use]] = {}
        # The others that each shared fixture may have asked for as it was made.
        self._asked_for: dict[object, list[pytest.FixtureDef[Any]]] = {}
        self._item: pytest.Item | None = None
        self._tests: dict[str, list[set[Use]]] = {}
        self._current: list[set[Use]] = []
        self._is_in_project: dict[str, bool] = {}
        for name in module_files().values():
            if file := self._recorder.file_of(name):
                self._recorder.everyone.add(("unfollowed", file))
        self._programs = hooks.start(self._recorder, exchange.folder).programs
        exchange.log("tracing", {"is_slow": not hooks.IS_CHEAP})

    @wrapper()
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Around:
        if not isinstance(collector, (pytest.File, pytest.Class)) or isinstance(
            collector, pytest.Package
        ):
            return (yield)
        with self._guard:
            self._places.look_around()
            self._places.learn(os.path.dirname(str(collector.path)))
            self._recorder.push(self._files.setdefault(collector.path, set()))
        try:
            return (yield)
        finally:
            with self._guard:
                self._recorder.pop()

    @wrapper()
    def pytest_runtest_protocol(self, item: pytest.Item) -> Around:
        own: set[Use] = set()
        with self._guard:
            self._places.look_around()
            self._programs.look_at_new_ones()
            self._item = item
            own.update(self._place_of(item), self._running_in_other_threads())
            self._current = self._tests.setdefault(self.test_id(item), [own])
            self._current.append(self._files.setdefault(item.path, set()))
            self._recorder.is_in_test = True
            self._recorder.push(self._current[0])
        try:
            return (yield)
        finally:
            with self._guard:
                self._recorder.is_in_test = False
                self._recorder.pop()
                # A process that outlives its test, as a pool's does, may work for any other.
                children = [use for use in own.copy() if use[0] == "child"]
                self._recorder.everyone.update(use for use in children if is_running(use[1]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        with self._guard:
            used = self._fixtures_of(item)
            self._current += [self._fixtures[it] for it in used if it in self._fixtures]
            self._current[0].update(("setting", name) for name in settings_read_by(item, used))

    def watch(self, fixture: pytest.FixtureDef[Any]) -> Watch:
        context = self._fixtures[fixture] = set()
        self._asked_for.pop(fixture, None)

        def begin() -> None:
            with self._guard:
                self._recorder.push(context)

        def end() -> None:
            with self._guard:
                self._recorder.pop()
                if "request" in fixture.argnames and fixture not in self._asked_for:
                    self._asked_for[fixture] = self._within_reach_of(fixture)

        return begin, end

    def _fixtures_of(self, item: pytest.Item | None) -> list[pytest.FixtureDef[Any]]:
        """Those that it has got so far, and those that they asked for when an earlier test did."""
        request = getattr(item, "_request", None)
        fixtures = list(getattr(request, "_fixture_defs", {}).values())
        declared = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        # A fixture may ask for the one of its own name that it overrides.
        for same in declared.values():
            if len(same) > 1 and same[-1].argname in same[-1].argnames:
                fixtures += same
        for fixture in fixtures.copy():
            fixtures += self._asked_for.get(fixture, ())
        return [it for it in dict.fromkeys(fixtures) if isinstance(it, FixtureDef)]

    def _within_reach_of(self, fixture: pytest.FixtureDef[Any]) -> list[pytest.FixtureDef[Any]]:
        """pytest does not tell who has asked for which, but none may ask for a narrower one."""
        width = _WIDTH[fixture.scope]
        return [other for other in self._fixtures_of(self._item) if _WIDTH[other.scope] >= width]

    def _running_in_other_threads(self) -> list[Use]:
        """A worker's loop was entered long ago, and may serve any test."""
        uses: list[Use] = []
        for thread, innermost in _current_frames().items():
            frame: FrameType | None = None if thread == get_ident() else innermost
            while frame:
                if file := self._recorder.file_of(frame.f_code.co_filename):
                    uses.append(("enters", file, frame.f_code.co_firstlineno))
                frame = frame.f_back
        return uses

    # Before a worker of xdist says that it is done, and after the last fixture is torn down.
    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        with self._guard:
            self._recorder.check()
            self._recorder.is_active = False
            self._recorder.source.stop()
            named = {id(it): it for contexts in self._tests.values() for it in contexts[1:]}
            self._recorder.forget_private_work([*named.values(), *self._files.values()])
            self._recorder.everyone.update(configuration(session.config))
            if not self._guard.has_warned:
                write_traces(self._exchange, self._recorder, self._tests, self._started)

    def _place_of(self, item: pytest.Item) -> list[Use]:
        """What a test depends on by where it stands, whatever it runs."""
        path = str(item.path)
        if path not in self._is_in_project:
            self._is_in_project[path] = self._project.path(path) is not None
        if not self._is_in_project[path]:
            return [("unseen", "lies outside the repository")]
        if isinstance(item, pytest.Function):
            top: Any = item
            while isinstance(top.parent, pytest.Class):
                top = top.parent
            return [("within", path), ("names", path, getattr(top, "originalname", top.name))]
        conftest = os.path.join(os.path.dirname(path), "conftest.py")
        uses: list[Use] = [("file", path), ("reads_names", path), ("within", conftest)]
        # A doctest's examples are no code of the project's, so what they mention is not known.
        for example in getattr(getattr(item, "dtest", None), "examples", ()):
            for name in _IMPORT.findall(example.source):
                uses.append(("reads_module", name))
        return uses
