"""Hears of calls through sys.monitoring, on Python 3.12 and later.

One tool sees each code object start once. It gives those of the project an event under a second
tool, which turns itself off once it is noted. A new context turns on again only what has fired.
The events that are never turned on again, such as lines and returns, are the first tool's.

Python switches threads, and runs signal handlers, only at calls and loops. So a test and a store
with neither between them are one step, and need no lock.
"""

from __future__ import annotations

import sys
from _thread import get_ident
from sys import _getframe
from types import BuiltinFunctionType, MethodDescriptorType

from .caches import CACHE
from .calls import file_of
from .libraries import Libraries, may_be_of_interest
from .recorder import Recorder, Source
from .stats import ASKING_FUNCTIONS, ASKING_NAMES, may_matter, note_asking
from .system import BUILTINS, address
from .work import Import, Keeper

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .recorder import Spy
    from .uses import Use

    # Several code objects may start on one line.
    Chain = tuple[CodeType, "Chain | None"]

assert sys.version_info >= (3, 12)

from .tool_ids import ToolIds

_events, _DISABLE = sys.monitoring.events, sys.monitoring.DISABLE
_listen = sys.monitoring.set_local_events
_listen_everywhere, _restart = sys.monitoring.set_events, sys.monitoring.restart_events
_register = sys.monitoring.register_callback
_START, _RESUME, _RETURN = _events.PY_START, _events.PY_RESUME, _events.PY_RETURN
_UNWIND, _LINE, _CALL = _events.PY_UNWIND, _events.LINE, _events.CALL
_ENTRY = _START | _RESUME
_SUSPENDS = 0x20 | 0x80 | 0x200
# To turn a function's event off and on again costs as much as so many calls.
_MOST_CALLS = 6
# To turn a keeper's events off and on again costs as much as so many of them.
_MOST_IDLE = 64


class _Watched:
    """A code object with events of its own."""

    __slots__ = (
        "calls",
        "changes",
        "code",
        "finders_events",
        "idle",
        "keeper",
        "noters_events",
        "spy",
        "use",
    )

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.finders_events = self.noters_events = 0
        # A function of the project's has a use, and one of a library's may have a spy.
        self.use: Use = ()
        self.keeper: Keeper | None = None
        self.spy: Spy | None = None
        # The recorder's count when it was last noted, and how often it has been entered since.
        self.changes, self.calls = -1, 0
        # How often in a row a keeper has come to the end of work that it had not begun.
        self.idle = 0


class Monitor(Source):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._files = recorder.files
        self._libraries = Libraries(recorder)
        self._fired: dict[Use, Chain] = {}
        # By the address of the code, since hashing that is slow.
        self._watched: dict[int, _Watched] = {}
        self._finder = self._noter = -1
        self._ids = ToolIds(self._leave_ids, self._settle_in_ids)
        self._ids.take()

    def _settle_in_ids(self) -> None:
        self._finder, self._noter = self._ids.held
        _register(self._finder, _START, self._find)
        _register(self._finder, _UNWIND, self._unwind)
        _register(self._finder, _RETURN, self._return)
        _register(self._finder, _LINE, self._run_line)
        _register(self._finder, _CALL, self._call)
        _register(self._noter, _START, self._start)
        _register(self._noter, _RESUME, self._resume)
        for watched in self._watched.copy().values():
            _listen(self._finder, watched.code, watched.finders_events)
            _listen(self._noter, watched.code, watched.noters_events)
        _listen_everywhere(self._finder, _START | _UNWIND)

    def _leave_ids(self) -> None:
        """The next tool must find them as if they had never been used."""
        self.stop()
        for watched in self._watched.copy().values():
            _listen(self._finder, watched.code, 0)
            _listen(self._noter, watched.code, 0)
        self._fired.clear()
        _restart()

    def spy(self, code: CodeType, spy: Spy) -> None:
        watched = self._watched_of(code)
        if watched.spy is None:
            watched.spy = spy
            self._add_events(watched, noters=_START)

    def take_for_cache(self, code: CodeType) -> None:
        watched = self._watched.get(address(code))
        if watched and watched.use and not code.co_flags & _SUSPENDS:
            context = self._recorder.context_of(("cache", *watched.use[1:]))
            watched.keeper = Keeper(code, context, CACHE)
            if self._ids.held:
                _listen(self._noter, code, 0)
            self._add_events(watched, finders=_RETURN, noters=_ENTRY)

    def hear_again(self, context: set[Use]) -> int:
        fired = self._fired
        if not fired:
            return 0
        unheard = set(fired).difference(context)
        for use in unheard:
            link = chain = fired.get(use)
            while link:
                code, link = link
                _listen(self._noter, code, 0)
                _listen(self._noter, code, _ENTRY)
            # Last, and only if no other thread has had it fire again meanwhile.
            if use in fired and fired[use] is chain:
                del fired[use]
        return len(unheard)

    def hear_of_return(self, frame: FrameType) -> None:
        self._add_events(self._watched_of(frame.f_code), finders=_RETURN)

    def wake(self, keeper: Keeper) -> None:
        watched = self._watched[address(keeper.code)]
        watched.idle = 0
        if self._ids.held:
            _listen(self._finder, keeper.code, 0)
            _listen(self._finder, keeper.code, watched.finders_events)
            _listen(self._noter, keeper.code, 0)
            _listen(self._noter, keeper.code, watched.noters_events)

    def check(self) -> None:
        if not self._ids.are_held():
            self._recorder.note_gap("ran while prio's tracer was turned off")
            if not self._ids.held:
                self._ids.take()

    def stop(self) -> None:
        if self._ids.are_held():
            _listen_everywhere(self._finder, 0)
            for tool in self._ids.held:
                for event in (_START, _RESUME, _RETURN, _UNWIND, _LINE, _CALL):
                    _register(tool, event, None)

    def _find(self, code: CodeType, _offset: int) -> object:
        try:
            if not ASKING_NAMES.isdisjoint(code.co_names) and may_matter(
                self._recorder, _getframe(1)
            ):
                self._add_events(self._watched_of(code), finders=_CALL)
            if self._files.get(code.co_filename, "") is not None:
                self._watch(code, _getframe(1))
            if self._files.get(code.co_filename) is None and may_be_of_interest(code):
                self._watch_library(code, _getframe(1))
            return _DISABLE
        except RecursionError:
            self._recorder.has_overflowed = True
        except Exception as error:
            if not self._recorder.absorb(error):
                raise
        return None

    def _watch_library(self, code: CodeType, frame: FrameType) -> None:
        watched = self._watched.get(address(code))
        if not (watched and watched.spy) and (spy := self._libraries.spy_for(frame)):
            self.spy(code, spy)
            spy(frame)

    def _watch(self, code: CodeType, frame: FrameType) -> None:
        recorder = self._recorder
        file = file_of(recorder, code, frame)
        if file is None:
            return
        if code.co_name == "<module>":
            if module := recorder.enter_module(code, file, frame):
                events = _RETURN if module.is_long else _LINE | _RETURN
                self._add_events(self._watched_of(code), finders=events)
            return
        watched = self._watched_of(code)
        # Another tool has restarted all events, and the second tool hears of this start itself.
        if watched.noters_events:
            return
        watched.use = use = ("enters", file, code.co_firstlineno)
        watched.keeper = keeper = recorder.keeper_of(frame, file)
        if keeper is None:
            self._add_events(watched, noters=_ENTRY)
        elif keeper.lines is None:
            self._add_events(watched, finders=_RETURN, noters=_ENTRY)
            if recorder.begins_work(keeper):
                recorder.open_work(frame, keeper)
        else:
            self._add_events(watched, finders=_LINE | _RETURN, noters=_ENTRY)
            keeper.meet(frame, recorder.base)
        if code.co_flags & _SUSPENDS:
            recorder.starters[use] = recorder.base
        recorder.note(use)

    def _watched_of(self, code: CodeType) -> _Watched:
        return self._watched.setdefault(address(code), _Watched(code))

    def _add_events(self, watched: _Watched, *, finders: int = 0, noters: int = 0) -> None:
        watched.finders_events |= finders
        watched.noters_events |= noters
        if finders and self._ids.held:
            _listen(self._finder, watched.code, watched.finders_events)
        if noters and self._ids.held:
            _listen(self._noter, watched.code, watched.noters_events)

    def _start(self, code: CodeType, _offset: int) -> object:
        recorder = self._recorder
        try:
            watched = self._watched[address(code)]
            if watched.spy:
                watched.spy(_getframe(1))
                return None
            keeper = watched.keeper
            is_followed = keeper is not None and self._enter_keeper(keeper)
            use, changes = watched.use, recorder.changes
            if watched.changes != changes:
                if code.co_flags & _SUSPENDS:
                    recorder.starters[use] = recorder.base
                if recorder.running:
                    recorder.note(use)
                else:
                    recorder.base.add(use)
                # Last, since a signal's exception may come before it is noted.
                watched.changes, watched.calls = changes, 0
                return None
            watched.calls += 1
            if is_followed or watched.calls < _MOST_CALLS:
                return None
            # Another thread may have opened a context that has yet to hear of it. `get` is a call.
            fired = self._fired
            if recorder.changes == changes:
                fired[use] = (code, fired[use] if use in fired else None)  # noqa: SIM401
                return _DISABLE
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
        return None

    def _enter_keeper(self, keeper: Keeper) -> bool:
        """For `_start`. It says whether each of its starts must be heard."""
        recorder = self._recorder
        if not recorder.caches:
            return False
        if keeper.owners:
            keeper.meet(_getframe(2), recorder.base)
            return True
        if keeper.lines is not None or keeper.is_held:
            return False
        if recorder.begins_work(keeper):
            recorder.open_work(_getframe(2), keeper)
        return True

    def _resume(self, code: CodeType, _offset: int) -> object:
        """A generator or a task that tests share is started once, and only resumed after that."""
        recorder = self._recorder
        try:
            use, changes = self._watched[address(code)].use, recorder.changes
            recorder.resume(use)
            recorder.note(use)
            fired = self._fired
            if recorder.changes == changes:
                fired[use] = (code, fired[use] if use in fired else None)  # noqa: SIM401
                return _DISABLE
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
        return None

    def _run_line(self, code: CodeType, line: int) -> object:
        recorder = self._recorder
        try:
            watched = self._watched[address(code)]
            if keeper := watched.keeper:
                if keeper.is_held or not recorder.caches:
                    return _DISABLE
                if line in keeper.ends:
                    if not self._works_in(code):
                        return self._count_idle(watched)
                    recorder.leave(_getframe(1))
                elif keeper.lines is None or line not in keeper.lines:
                    return _DISABLE
                elif recorder.begins_work(keeper):
                    if watched.idle > _MOST_IDLE:
                        self.wake(keeper)
                    watched.idle = 0
                    recorder.open_work(_getframe(1), keeper)
                return None
            work = recorder.running.get(get_ident())
            while work and work.code is not code:
                work = work.outer
            if work and isinstance(work.own, Import):
                recorder.run_statement(work.own, line)
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
        return None

    def _call(self, _code: CodeType, _offset: int, function: object, argument: object) -> object:
        recorder = self._recorder
        try:
            if address(function) in ASKING_FUNCTIONS:
                note_asking(recorder, _getframe(1), argument)
            # Any other kind may be a mock that stands in for one of those.
            elif type(function) is BuiltinFunctionType or type(function) is MethodDescriptorType:
                return _DISABLE
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
        return None

    def _return(self, code: CodeType, _offset: int, _value: object) -> object:
        recorder = self._recorder
        try:
            if not self._works_in(code):
                return self._count_idle(self._watched[address(code)])
            recorder.leave(_getframe(1))
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
        return None

    def _unwind(self, code: CodeType, _offset: int, _error: object) -> None:
        recorder = self._recorder
        try:
            if recorder.running and self._works_in(code):
                recorder.leave(_getframe(1))
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise

    def _works_in(self, code: CodeType) -> bool:
        """Whether this thread has work open in any frame of `code`."""
        work = self._recorder.running.get(get_ident())
        while work and work.code is not code:
            work = work.outer
        return work is not None

    def _count_idle(self, watched: _Watched) -> object:
        """A keeper that has its results need not be heard until it works again."""
        keeper = watched.keeper
        if keeper is None or keeper.is_held:
            return _DISABLE if keeper else None
        if keeper.lines is None:
            return None
        # Another thread may be at work in it, and have yet to come here.
        if self._recorder.has_work_elsewhere():
            self._recorder.count_step(keeper)
            return None
        watched.idle += 1
        return _DISABLE if watched.idle > _MOST_IDLE else None
