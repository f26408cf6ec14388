"""Writes a process's traces for prio."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from json import dumps
from typing import TYPE_CHECKING, Any

from prio_trace.system import BUILTINS, append, os

from .exchange import Exchange
from .insight import insight_of
from .resolving import Resolver

__builtins__ = BUILTINS

if TYPE_CHECKING:
    from prio_trace.recorder import Recorder
    from prio_trace.uses import Use

_FACTS = ("imports", "served", "sought", "source", "writes")
_INPUTS = ("exists", "file", "folder", "section", "setting", "stat")
# The finders of editable installs, whose text has the path of the checkout.
_FINDERS = ("__editable__", "_editable_impl_")


def write_traces(
    exchange: Exchange, recorder: Recorder, tests: dict[str, list[set[Use]]], started: float
) -> None:
    """Threads that a test has left behind may still be adding to the contexts."""
    resolver = Resolver(recorder.places.project, recorder.kept)
    resolver.learn(list(recorder.everyone))
    tables = _Tables(resolver)
    of_code = _contexts_of_code(recorder, resolver)
    tables.add("everyone", recorder.everyone | of_code.ownerless)
    numbers = {test: [tables.add("tests", it) for it in own if it] for test, own in tests.items()}
    for (kind, *place), context in of_code.by_owner.items():
        tables.add({kind: place}, context)
    loaded = {name.partition(".")[0] for name in list(sys.modules)} | tables.facts["imports"]
    loaded = {name for name in loaded if not name.startswith(_FINDERS)}
    traces = {
        "started": started,
        "uses": [_spelt(use) for use in tables.uses],
        "contexts": tables.contexts,
        "tests": numbers,
        "sources": sorted(tables.facts["source"]),
        "written": sorted(tables.facts["writes"]),
        "written_by": _written_by(tests, resolver) if tables.facts["writes"] else {},
        "packages": sorted(loaded.difference(getattr(sys, "stdlib_module_names", ()))),
        "copies": recorder.places.project.copies,
        "insight": insight_of(recorder.places.project, tables.facts),
    }
    text = dumps(traces, ensure_ascii=False, separators=(",", ":")) + "\n"
    append(exchange.file(f"{os.getpid()}.trace"), text.encode(errors="replace"))


def _written_by(tests: dict[str, list[set[Use]]], resolver: Resolver) -> dict[str, list[str]]:
    """The project's files that each test itself wrote."""
    written: dict[str, list[str]] = {}
    for test, contexts in tests.items():
        for raw in contexts[0].copy():
            if raw[0] == "writes":
                for _, path in resolver.resolve(raw):
                    written.setdefault(test, []).append(path)
    return written


@dataclass
class _ContextsOfCode:
    # Those of statements and caches.
    by_owner: dict[Use, set[Use]]
    # What was used by the statements of a module that has turned out not to be the project's.
    ownerless: set[Use]


def _contexts_of_code(recorder: Recorder, resolver: Resolver) -> _ContextsOfCode:
    contexts: dict[Use, set[Use]] = {}
    ownerless: set[Use] = set()
    for owner, context in recorder.of_code.copy().items():
        kind, file, line = owner
        if not context:
            continue
        paths = resolver.paths(file)
        for path in paths:
            contexts.setdefault((kind, path, line), set()).update(context)
        if not paths:
            ownerless |= context
    return _ContextsOfCode(contexts, ownerless)


class _Tables:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self.uses: dict[Use, int] = {}
        self.contexts: list[dict[str, Any]] = []
        self.facts: dict[str, set[Any]] = {kind: set() for kind in _FACTS}
        # The number of each context by its address, and the contexts, so that no other gets that.
        self._numbers: dict[int, int] = {}
        self._kept_alive: list[set[Use]] = []
        # The numbers of the uses that each raw one stands for.
        self._resolved: dict[Use, list[int]] = {}

    def add(self, owner: object, context: set[Use]) -> int:
        number = self._numbers.setdefault(id(context), len(self.contexts))
        if number == len(self.contexts):
            self._kept_alive.append(context)
            raw, resolved = context.copy(), self._resolved
            for use in raw.difference(resolved):
                resolved[use] = self._number(use)
            numbers = set().union(*map(resolved.__getitem__, raw))
            self.contexts.append({"owner": owner, "uses": list(numbers)})
        return number

    def _number(self, raw: Use) -> list[int]:
        numbers = []
        for use in self._resolver.resolve(raw):
            if use[0] in _FACTS:
                self.facts[use[0]].add(use[1])
            else:
                numbers.append(self.uses.setdefault(use, len(self.uses)))
        return numbers


def _spelt(use: Use) -> object:
    kind, *details = use
    if kind == "describes":
        return kind
    spelt = {kind: details if len(details) > 1 else details[0]}
    return {"reads": spelt} if kind in _INPUTS else spelt
