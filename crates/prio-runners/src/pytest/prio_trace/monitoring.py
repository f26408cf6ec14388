"""Hears of calls through sys.monitoring, on Python 3.12 and later.

One tool sees each code object start once. It gives those of the project an event under a second
tool, which turns itself off once it is noted. A new context turns on again only what has fired.

Python switches threads, and runs signal handlers, only at calls and loops. So a test and a store
with neither between them are one step, and need no lock.
"""

from __future__ import annotations

import sys
from _thread import get_ident
from sys import _getframe

from .calls import IMPORT_BY_NAME, file_of, note_import_by_name
from .recorder import Import, Recorder, Source
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .uses import Use

    # Several code objects may start on one line.
    Chain = tuple[CodeType, "Chain | None"]

assert sys.version_info >= (3, 12)

from .tool_ids import ToolIds

_events, _DISABLE = sys.monitoring.events, sys.monitoring.DISABLE
_listen, _listened_to = sys.monitoring.set_local_events, sys.monitoring.get_local_events
_listen_everywhere, _restart = sys.monitoring.set_events, sys.monitoring.restart_events
_register = sys.monitoring.register_callback
_START, _RETURN, _UNWIND, _LINE = (
    _events.PY_START,
    _events.PY_RETURN,
    _events.PY_UNWIND,
    _events.LINE,
)


class Monitor(Source):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._files = recorder.files
        self._caches: dict[Use, tuple[CodeType, set[Use]]] = {}
        self._fired: dict[Use, Chain] = {}
        self._watched: list[tuple[CodeType, int]] = []
        self._finder = self._noter = -1
        self._ids = ToolIds(self._leave_ids, self._settle_in_ids)
        self._ids.take()

    def _settle_in_ids(self) -> None:
        self._finder, self._noter = self._ids.held
        _register(self._finder, _START, self._find)
        _register(self._finder, _UNWIND, self._leave)
        _register(self._noter, _START, self._enter)
        _register(self._noter, _RETURN, self._leave)
        _register(self._noter, _LINE, self._run_line)
        for code, events in self._watched.copy():
            _listen(self._noter, code, events)
        _listen_everywhere(self._finder, _START | _UNWIND)

    def _leave_ids(self) -> None:
        """The next tool must find them as if they had never been used."""
        self.stop()
        for code, _ in self._watched.copy():
            _listen(self._noter, code, 0)
        self._fired.clear()
        _restart()

    def hear_again(self, context: set[Use]) -> None:
        fired = self._fired
        if not fired:
            return
        for use in set(fired).difference(context):
            link = chain = fired.get(use)
            while link:
                code, link = link
                _listen(self._noter, code, 0)
                _listen(self._noter, code, _START)
            # Last, and only if no other thread has had it fire again meanwhile.
            if use in fired and fired[use] is chain:
                del fired[use]

    def check(self) -> None:
        if not self._ids.are_held():
            self._recorder.note_gap("ran while prio's tracer was turned off")
            if not self._ids.held:
                self._ids.take()

    def stop(self) -> None:
        if self._ids.are_held():
            _listen_everywhere(self._finder, 0)
            for tool in self._ids.held:
                for event in (_START, _RETURN, _UNWIND, _LINE):
                    _register(tool, event, None)

    def _find(self, code: CodeType, _offset: int) -> object:
        try:
            if code is IMPORT_BY_NAME:
                note_import_by_name(self._recorder, _getframe(1))
                return None
            if self._files.get(code.co_filename, "") is not None:
                self._watch(code, _getframe(1))
            return _DISABLE
        except RecursionError:
            self._recorder.has_overflowed = True
        except Exception as error:
            if not self._recorder.absorb(error):
                raise
        return None

    def _watch(self, code: CodeType, frame: FrameType) -> None:
        recorder = self._recorder
        file = file_of(recorder, code, frame)
        if file is None:
            return
        if code.co_name == "<module>":
            recorder.enter_module(code, file, frame)
            if recorder.caches:
                self._listen_to(code, _LINE | _RETURN)
            return
        # Another tool has restarted all events, and the second tool hears of this start itself.
        if _listened_to(self._noter, code):
            return
        use = ("enters", file, code.co_firstlineno)
        owner = recorder.caches and recorder.caches.owner(code, file, frame.f_globals)
        if owner:
            context = recorder.context_of(owner)
            self._caches[use] = (code, context)
            self._listen_to(code, _START | _RETURN)
            recorder.enter_cache(code, context)
        else:
            self._listen_to(code, _START)
        recorder.note(use)

    def _listen_to(self, code: CodeType, events: int) -> None:
        self._watched.append((code, events))
        _listen(self._noter, code, events)

    def _enter(self, code: CodeType, _offset: int) -> object:
        recorder = self._recorder
        try:
            use = ("enters", self._files[code.co_filename], code.co_firstlineno)
            cache = self._caches.get(use)
            if cache and cache[0] is code and recorder.caches:
                recorder.enter_cache(code, cache[1])
                recorder.note(use)
                return None
            fired, changes = self._fired, recorder.changes
            if recorder.running:
                recorder.note(use)
            elif use not in recorder.base:
                recorder.base.add(use)
                # Turning it on again costs as much as many calls, and a second may never come.
                return None
            # Another thread may have opened a context that has yet to hear of it. `get` is a call.
            if recorder.changes == changes:
                fired[use] = (code, fired[use] if use in fired else None)  # noqa: SIM401
                return _DISABLE
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
        return None

    def _run_line(self, code: CodeType, line: int) -> None:
        recorder = self._recorder
        try:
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

    def _leave(self, code: CodeType, _offset: int, _value: object) -> None:
        recorder = self._recorder
        try:
            if recorder.running:
                recorder.leave(code)
        except RecursionError:
            recorder.has_overflowed = True
        except Exception as error:
            if not recorder.absorb(error):
                raise
