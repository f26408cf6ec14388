"""Keeps the contexts, and knows which of them the running code is charged to.

Each thread has its own chain of running work, which it alone changes, by storing one reference.
So neither another thread nor a signal's exception can leave a chain half changed.
"""

from __future__ import annotations

from _thread import get_ident
from gc import collect
from sys import _current_frames

from .faults import describe, is_the_tracers
from .frames import is_standard
from .importers import is_loaded_by_name, may_be_rewritten
from .places import Places
from .system import BUILTINS, address
from .work import Import, Keeper, Work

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
# It stands for a thread, which does the work of the keepers that are held.
_HELD = -1


class Source:
    """What tells the recorder of calls."""

    def spy(self, code: CodeType, spy: Spy) -> None:
        """Has `spy` called with the frame whenever this function of a library starts."""

    def take_for_cache(self, code: CodeType) -> None:
        """`code` has become a cache, and may have been entered before."""

    def hear_again(self, context: set[Use]) -> int:
        """From now on, tells of each function that `context` lacks. It says how many those are."""
        return 0

    def hear_of_return(self, frame: FrameType) -> None:
        """Work has begun in this frame of a library's."""

    def wake(self, keeper: Keeper) -> None:
        """`keeper` is no longer held."""

    def catch_up(self) -> None:
        """Tells which statement of a module is running, if it has not yet."""

    def hear_of_threads(self) -> None:
        """A thread is about to start."""

    def check(self) -> None:
        """Notes it if calls have gone untold."""

    def stop(self) -> None:
        pass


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
        self._held: list[Keeper] = []
        self._keepers: list[Keeper] = []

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
        contexts = self.charged()
        if self._held and use[0] != "enters":
            contexts = self._without_idle_keepers(contexts)
        for context in contexts:
            context.add(use)

    def _without_idle_keepers(self, contexts: list[set[Use]]) -> list[set[Use]]:
        """What is rarer than a call is worth a look at whether a held keeper is really at work."""
        idle = {address(keeper.code): address(keeper.context) for keeper in self._held}
        for innermost in _current_frames().values():
            frame: FrameType | None = innermost
            while frame:
                idle.pop(address(frame.f_code), None)
                frame = frame.f_back
        return [context for context in contexts if address(context) not in idle.values()]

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
                self._release()
                # A signal's exception may have kept a hook from hearing of some work's end.
                self.running.pop(get_ident(), None)
            self._recharge()

    def flatten(self, context: set[Use]) -> None:
        self.caches, self.everyone, self.base, self._outer_bases = None, context, context, []
        self._release()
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
        is_from_library = self.file_of(caller.f_code.co_filename) is None
        keeping = self.caches.keeping_of(frame, is_from_library=is_from_library)
        if keeping is None:
            return None
        code = frame.f_code
        keeper = Keeper(code, self.context_of((keeping.kind, file, code.co_firstlineno)), keeping)
        keeper.makers = [("enters", file, line) for line in keeping.makers]
        self._keepers.append(keeper)
        return keeper

    def forget_private_work(self, of_fixtures: list[set[Use]]) -> None:
        """Once the tests are over. Each test's own context has that work. `of_fixtures` are the other
        contexts that tests name."""
        if any(keeper.owners and keeper.owners.are_alive() for keeper in self._keepers):
            collect()
        others = [self.everyone, *self.of_code.copy().values(), *self.kept.copy().values()]
        others += of_fixtures
        # A module that is loaded again has new keepers for the same contexts.
        shared = {address(it.context) for it in self._keepers if not it.is_private(others)}
        for keeper in self._keepers:
            if address(keeper.context) not in shared:
                keeper.context.clear()

    def begins_work(self, keeper: Keeper) -> bool:
        """`keeper` is about to work. It says whether its context has yet to be opened for that."""
        self.count_step(keeper)
        work = self.running.get(get_ident())
        return not keeper.is_held and not (work and work.is_for(keeper.context))

    def count_step(self, keeper: Keeper) -> None:
        if keeper.base is not self.base:
            keeper.base, keeper.spent = self.base, 0
        keeper.spent += 1
        if keeper.spent > keeper.allowance:
            self._hold(keeper)

    def open_work(self, frame: FrameType, keeper: Keeper) -> None:
        keeper.spent += self._open(frame, keeper.code, keeper.context, get_ident())

    def has_work_elsewhere(self) -> bool:
        running = self.running
        return len(running) > (_HELD in running) + (get_ident() in running)

    def _hold(self, keeper: Keeper) -> None:
        """Only between a push and its pop, and if it can wait, while no other thread is at work."""
        is_a_good_time = keeper.is_worth_holding() and not self.has_work_elsewhere()
        if not self._outer_bases or not (is_a_good_time or keeper.must_be_held()):
            return
        keeper.hold()
        self._held.append(keeper)
        self._open(None, keeper.code, keeper.context, _HELD)
        self._end_work_of(keeper, get_ident())

    def _end_work_of(self, keeper: Keeper, thread: int) -> None:
        work = self.running.get(thread)
        while work:
            if work.own is keeper.context:
                self._leave_in(thread, work.frame)
            work = work.outer

    def keep_until_return(self, frame: FrameType, context: set[Use]) -> None:
        """For a function of a library's."""
        self._open(frame, frame.f_code, context, get_ident())
        self.source.hear_of_return(frame)

    def _open(self, frame: FrameType | None, code: CodeType, context: set[Use], thread: int) -> int:
        self.running[thread] = Work(frame, code, context, self.running.get(thread))
        self.changes += 1
        return self.source.hear_again(context)

    def _release(self) -> None:
        while self._held:
            keeper = self._held.pop()
            # Nobody has heard the end of what other threads had begun when it was held.
            for thread in self.running.copy():
                if thread != _HELD:
                    self._end_work_of(keeper, thread)
            keeper.is_held = False
            self.source.wake(keeper)
        self.running.pop(_HELD, None)

    def resume(self, use: Use) -> None:
        """A generator goes on. If other work has started it, it holds what that work has found."""
        starter = self.starters.get(use, self.base)
        if starter is not self.base and use not in self.base:
            for earlier in starter.copy():
                if earlier[0] in _LASTING:
                    self.note(earlier)

    def enter_module(self, code: CodeType, file: str, frame: FrameType) -> Import | None:
        """It gives the import, if its work is told from the rest."""
        self.everyone.add(("source", file))
        if may_be_rewritten(frame):
            self.everyone.add(("describes", ""))
        if not self.caches or is_loaded_by_name(frame, self.file_of):
            self.note(("reads_names", file))
        if not self.caches:
            return None
        self.caches.look_through(code)
        if self.is_in_test:
            self.base.add(("loads", file))
        thread = get_ident()
        module = Import(file, frame)
        self.running[thread] = Work(frame, code, module, self.running.get(thread))
        if module.is_long:
            self.run_statement(module, 0)
        return module

    def run_statement(self, module: Import, line: int) -> None:
        module.statement = context = self.context_of(("statement", module.file, line))
        module.line = line
        self.changes += 1
        self.source.hear_again(context)

    def leave(self, frame: FrameType | None) -> None:
        self._leave_in(get_ident(), frame)

    def _leave_in(self, thread: int, frame: FrameType | None) -> None:
        work, inner = self.running.get(thread), []
        # Another greenlet's or task's work may lie above it.
        while work and work.frame is not frame:
            inner.append(work)
            work = work.outer
        if work is None:
            return
        rest = work.outer
        for other in reversed(inner):
            rest = Work(other.frame, other.code, other.own, rest)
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
