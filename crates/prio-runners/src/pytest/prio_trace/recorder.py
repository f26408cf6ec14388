"""Keeps the contexts, and knows which of them the running code is charged to."""

from __future__ import annotations

from .caches import Caches
from .project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    # A kind, such as "enters", and what prio needs to know of it.
    Use = tuple[Any, ...]


class Source:
    """What tells the recorder of calls."""

    def hear_again(self, context: set[Use]) -> None:
        """From now on, tells of each function that `context` lacks."""

    def catch_up(self) -> None:
        """Tells which statement of a module is running, if it has not yet."""

    def check(self) -> None:
        """Notes it if calls have gone untold."""

    def stop(self) -> None:
        pass


class Recorder:
    def __init__(self, project: Project, everyone: set[Use], *, is_flat: bool = False) -> None:
        """With `is_flat` all is charged to `everyone`, as it is in a child process."""
        self.project = project
        self.source = Source()
        self.caches = Caches()
        self.is_flat = is_flat
        self.is_active = True
        self.everyone = everyone
        # The contexts of statements and caches, by their owners.
        self.of_code: dict[Use, set[Use]] = {}
        self.charged = [everyone]
        # The test or fixture, or else what is being collected.
        self._bases = [everyone]
        self.is_in_test = False
        # The modules and caches that are running, each with its context.
        self.running: list[tuple[CodeType, set[Use]]] = []

    def note(self, use: Use) -> None:
        for context in self.charged:
            context.add(use)

    def note_for_base(self, use: Use) -> None:
        self._bases[-1].add(use)

    def note_gap(self, what: str) -> None:
        self.note(("unseen", what))

    def push(self, context: set[Use]) -> None:
        if not self.is_flat:
            self.source.check()
            self._bases.append(context)
            self._recharge()

    def pop(self) -> None:
        if len(self._bases) > 1:
            self.source.check()
            self._bases.pop()
            self._recharge()

    def flatten(self, context: set[Use]) -> None:
        self.is_flat, self.everyone, self._bases, self.running = True, context, [context], []
        self._recharge()

    def enter_cache(self, code: CodeType, owner: Use) -> None:
        context = self.of_code.setdefault(owner, set())
        self.running.append((code, context))
        self.charged = [*self.charged, context]
        self.source.hear_again(context)

    def enter_module(self, code: CodeType, path: str, frame: FrameType) -> None:
        self.everyone.add(("source", path))
        if self.is_flat or _is_loaded_by_name(frame, self.project):
            self.note(("reads_names", path))
        if self.is_flat:
            return
        if self.is_in_test:
            self.note_for_base(("loads", path))
        self.running.append((code, set()))
        self._recharge()

    def run_statement(self, code: CodeType, path: str, line: int) -> None:
        for at in range(len(self.running) - 1, -1, -1):
            if self.running[at][0] is code:
                self.running[at] = (code, self.of_code.setdefault(("statement", path, line), set()))
                self._recharge()
                return

    def leave(self, code: CodeType) -> None:
        # Another thread's module or cache may lie above it.
        for at in range(len(self.running) - 1, -1, -1):
            if self.running[at][0] is code:
                del self.running[at]
                self._recharge(is_narrower=code.co_name != "<module>")
                return

    def _recharge(self, *, is_narrower: bool = False) -> None:
        """Importing is charged to its statement, and also to a test that brings it about."""
        base = self._bases[-1]
        charged = [base]
        for code, context in self.running:
            if code.co_name == "<module>":
                charged = [base] if self.is_in_test else []
            charged.append(context)
        self.charged = charged
        if not is_narrower:
            for context in charged:
                self.source.hear_again(context)


def _is_loaded_by_name(frame: FrameType, project: Project) -> bool:
    """Whether the module of `frame` was asked for by anything but the project's `import`."""
    caller, searches = frame.f_back, 0
    while caller:
        module = caller.f_globals.get("__name__", "")
        if module == "importlib":
            break
        if not module.startswith(("importlib._", "_frozen_importlib", "_pytest.assertion")):
            break
        searches += caller.f_code.co_name == "_find_and_load"
        caller = caller.f_back
    # A second search is for the package of the module that was asked for.
    if caller is None or searches > 1:
        return False
    if caller.f_globals.get("__name__") == "importlib":
        caller, searches = caller.f_back or caller, 0
    # What pytest reads of a module of tests, a conftest.py or a plugin is known.
    if caller.f_globals.get("__name__", "").startswith(("_pytest.", "importlib.metadata")):
        return False
    return searches == 0 or project.source(caller.f_code.co_filename) is None
