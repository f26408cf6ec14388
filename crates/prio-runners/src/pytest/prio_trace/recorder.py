"""Keeps the contexts, and knows which of them the running code is charged to.

Each thread has its own chain of running work, which it alone changes, by storing one reference.
So neither another thread nor a signal's exception can leave a chain half changed.
"""

from __future__ import annotations

from _thread import get_ident

from . import django
from .faults import describe, is_the_tracers
from .frames import is_standard
from .importers import is_loaded_by_name
from .places import Places
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType

    from .caches import Caches
    from .uses import Use

    Spy = Callable[[FrameType], None]

# What a generator may have done before it came to a test, and still holds.
_LASTING = ("enters", "file", "folder", "variable")


class Source:
    """What tells the recorder of calls."""

    def spy(self, code: CodeType, spy: Spy) -> None:
        """Has `spy` called with the frame whenever this function of a library starts."""

    def take_for_cache(self, code: CodeType) -> None:
        """`code` has become a cache, and may have been entered before."""

    def hear_again(self, context: set[Use]) -> None:
        """From now on, tells of each function that `context` lacks."""

    def catch_up(self) -> None:
        """Tells which statement of a module is running, if it has not yet."""

    def hear_of_threads(self) -> None:
        """A thread is about to start."""

    def check(self) -> None:
        """Notes it if calls have gone untold."""

    def stop(self) -> None:
        pass


class Import:
    """A module that is being imported, and the statement that it has come to."""

    __slots__ = ("file", "frame", "line", "statement")

    def __init__(self, file: str, frame: FrameType) -> None:
        self.file, self.frame, self.line = file, frame, 0
        self.statement: set[Use] = set()


class Keeper:
    """A function that keeps results, and the context of the work that it does for them."""

    __slots__ = ("context", "ends", "lines")

    def __init__(
        self, context: set[Use], lines: frozenset[int] | None, ends: frozenset[int] = frozenset()
    ) -> None:
        self.context = context
        # Its work starts at any of these lines, or else at once.
        self.lines = lines
        # It lasts until one of these lines, or else until it returns.
        self.ends = ends


class Work:
    """A module or a cache that is running."""

    __slots__ = ("caches", "frame", "module", "outer", "own")

    def __init__(self, frame: FrameType, own: Import | set[Use], outer: Work | None) -> None:
        self.frame, self.own, self.outer = frame, own, outer
        # The innermost import, and the contexts of the caches that were entered within it.
        self.module: Import | None = outer.module if outer else None
        self.caches: tuple[set[Use], ...] = outer.caches if outer else ()
        if isinstance(own, Import):
            self.module, self.caches = own, ()
        else:
            self.caches += (own,)


class Recorder:
    def __init__(self, places: Places, everyone: set[Use], caches: Caches | None) -> None:
        """With no `caches` all is charged to `everyone`, as it is in a child process."""
        self.places = places
        self.source = Source()
        self.caches = caches
        self.is_active = True
        self.is_in_test = False
        # Set by a hook that came upon the limit of recursion, where it could call nothing.
        self.has_overflowed = False
        # Grows whenever a context may have been added to those that are charged.
        self.changes = 0
        self.everyone = everyone
        # The contexts of statements and caches, by their owners.
        self.of_code: dict[Use, set[Use]] = {}
        # What libraries have read once, by the use that stands for coming by it.
        self.kept: dict[Use, set[Use]] = {}
        # The base in which each generator was last started.
        self.starters: dict[Use, set[Use]] = {}
        # For the name that code has, its file if that is followed.
        self.files: dict[str, str | None] = {}
        # Each thread's innermost work.
        self.running: dict[int, Work] = {}
        # The test or fixture, or else what is being collected. Only pytest's thread changes these.
        self.base = everyone
        self._outer_bases: list[set[Use]] = []

    def file_of(self, name: str) -> str | None:
        if name in self.files:
            return self.files[name]
        file = None
        if name.endswith(".py"):
            full = self.places.absolute(name)
            if self.places.is_own(full):
                file = full
            elif not is_standard(full):
                self.everyone.add(("unfollowed", full))
        self.files[name] = file
        return file

    def charged(self) -> list[set[Use]]:
        """Work in any thread counts for all that is running, which may be waiting for it.
        Importing is charged to its statement, and also to a test that brings it about."""
        contexts: list[set[Use]] = []
        is_importing = False
        for work in self.running.copy().values():
            contexts += work.caches
            if work.module:
                is_importing = True
                contexts.append(work.module.statement)
        if self.is_in_test or not is_importing:
            contexts.append(self.base)
        return contexts

    def note(self, use: Use) -> None:
        if not self.running:
            self.base.add(use)
            return
        for context in self.charged():
            context.add(use)

    def note_gap(self, what: str) -> None:
        self.note(("unseen", what))

    def absorb(self, error: Exception) -> bool:
        """Makes a gap of a hook's own fault. Any other exception belongs to the test."""
        if not is_the_tracers(error):
            return False
        self.note_gap(f"made prio's tracer fail ({describe(error)})")
        return True

    def check(self) -> None:
        self.source.check()
        if self.has_overflowed:
            self.has_overflowed = False
            self.note_gap("came so close to the limit of recursion that prio's tracer lost track")

    def push(self, context: set[Use]) -> None:
        if self.caches:
            self.check()
            self._outer_bases.append(self.base)
            self.base = context
            self._recharge()

    def pop(self) -> None:
        if self._outer_bases:
            self.check()
            self.base = self._outer_bases.pop()
            if not self._outer_bases:
                # A signal's exception may have kept a hook from hearing of some work's end.
                self.running.pop(get_ident(), None)
            self._recharge()

    def flatten(self, context: set[Use]) -> None:
        self.caches, self.everyone, self.base, self._outer_bases = None, context, context, []
        self.running.clear()
        self._recharge()

    def context_of(self, owner: Use) -> set[Use]:
        return self.of_code.setdefault(owner, set())

    def kept_for(self, passing: Use) -> set[Use]:
        return self.kept.setdefault(passing, set())

    def keep_behind(self, code: CodeType, passing: Use, use: Use) -> None:
        """`use` counts for all who enter this function of a library from now on."""

        def note_passing(_frame: FrameType) -> None:
            self.source.catch_up()
            self.note(passing)

        if passing not in self.kept:
            self.source.spy(code, note_passing)
        self.kept_for(passing).add(use)

    def keeper_of(self, frame: FrameType, file: str) -> Keeper | None:
        """For a function of the project's, when it is first entered."""
        if self.caches is None:
            return None
        caller = frame.f_back or frame
        if django.compiles_tag(caller):
            return Keeper(self.kept_for(django.TEMPLATE_TAGS), None)
        is_from_library = self.file_of(caller.f_code.co_filename) is None
        keeping = self.caches.keeping_of(frame, is_from_library=is_from_library)
        if keeping is None:
            return None
        owner = (keeping.kind, file, frame.f_code.co_firstlineno)
        return Keeper(self.context_of(owner), keeping.lines, keeping.ends)

    def enter_cache(self, frame: FrameType, context: set[Use]) -> bool:
        """It says whether the context has been opened. In a recursion it is open already."""
        thread = get_ident()
        outer = self.running.get(thread)
        if outer:
            for open_context in outer.caches:
                if open_context is context:
                    return False
        self.running[thread] = Work(frame, context, outer)
        self.changes += 1
        self.source.hear_again(context)
        return True

    def resume(self, use: Use) -> None:
        """A generator goes on. If other work has started it, it holds what that work has found."""
        starter = self.starters.get(use, self.base)
        if starter is not self.base and use not in self.base:
            for earlier in starter.copy():
                if earlier[0] in _LASTING:
                    self.note(earlier)

    def enter_module(self, code: CodeType, file: str, frame: FrameType) -> None:
        self.everyone.add(("source", file))
        if not self.caches or is_loaded_by_name(frame, self.file_of):
            self.note(("reads_names", file))
        if not self.caches:
            return
        self.caches.look_through(code)
        if self.is_in_test:
            self.base.add(("loads", file))
        thread = get_ident()
        self.running[thread] = Work(frame, Import(file, frame), self.running.get(thread))

    def run_statement(self, module: Import, line: int) -> None:
        module.statement = context = self.context_of(("statement", module.file, line))
        module.line = line
        self.changes += 1
        self.source.hear_again(context)

    def leave(self, frame: FrameType) -> None:
        thread = get_ident()
        work, inner = self.running.get(thread), []
        # Another greenlet's or task's work may lie above it.
        while work and work.frame is not frame:
            inner.append(work)
            work = work.outer
        if work is None:
            return
        rest = work.outer
        for other in reversed(inner):
            rest = Work(other.frame, other.own, rest)
        if rest:
            self.running[thread] = rest
        else:
            self.running.pop(thread, None)
        if isinstance(work.own, Import):
            self._recharge()

    def _recharge(self) -> None:
        self.changes += 1
        for context in self.charged() if self.running else (self.base,):
            self.source.hear_again(context)
