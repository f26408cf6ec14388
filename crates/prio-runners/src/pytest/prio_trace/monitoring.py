"""Hears of calls through sys.monitoring, on Python 3.12 and later.

One tool sees each code object start once. It gives those of the project an event under a second
tool, which turns itself off once it is noted. A new context turns on again only what has fired.
"""

from __future__ import annotations

import sys

from .calls import IMPORT_BY_NAME, note_import_by_name, source_of
from .recorder import Recorder, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

    from .recorder import Use

assert sys.version_info >= (3, 12)

# The ids that Python does not set aside for debuggers, coverage, profilers or optimizers.
_FINDER, _NOTER = 3, 4
_monitoring = sys.monitoring
_events, _DISABLE = _monitoring.events, _monitoring.DISABLE
_listen = _monitoring.set_local_events


class Monitor(Source):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._paths = recorder.project.sources
        self._caches: dict[Use, Use] = {}
        self._fired: dict[Use, list[CodeType]] = {}
        _monitoring.use_tool_id(_FINDER, "prio")
        _monitoring.use_tool_id(_NOTER, "prio")
        _monitoring.register_callback(_FINDER, _events.PY_START, self._find)
        _monitoring.register_callback(_FINDER, _events.PY_UNWIND, self._leave)
        _monitoring.register_callback(_NOTER, _events.PY_START, self._enter)
        _monitoring.register_callback(_NOTER, _events.PY_RETURN, self._leave)
        _monitoring.register_callback(_NOTER, _events.LINE, self._run_line)
        _monitoring.set_events(_FINDER, _events.PY_START | _events.PY_UNWIND)

    def hear_again(self, context: set[Use]) -> None:
        fired = self._fired
        if fired:
            for use in set(fired).difference(context):
                for code in fired.pop(use, ()):
                    _listen(_NOTER, code, 0)
                    _listen(_NOTER, code, _events.PY_START)

    def check(self) -> None:
        if _monitoring.get_tool(_NOTER) != "prio" or _monitoring.get_tool(_FINDER) != "prio":
            self._recorder.note_gap("ran after prio's tracer was turned off")

    def stop(self) -> None:
        _monitoring.set_events(_FINDER, 0)

    def _find(self, code: CodeType, _offset: int) -> object:
        if code is IMPORT_BY_NAME:
            note_import_by_name(self._recorder, sys._getframe(1))
            return None
        if self._paths.get(code.co_filename, "") is None:
            return _DISABLE
        recorder, frame = self._recorder, sys._getframe(1)
        path = source_of(recorder, code, frame)
        if path is None:
            return _DISABLE
        if code.co_name == "<module>":
            recorder.enter_module(code, path, frame)
            _listen(_NOTER, code, 0 if recorder.is_flat else _events.LINE | _events.PY_RETURN)
            return _DISABLE
        use = ("enters", path, code.co_firstlineno)
        kind = None if recorder.is_flat else recorder.caches.kind(code, frame.f_globals)
        if kind:
            self._caches[use] = (kind, path, code.co_firstlineno, code)
            _listen(_NOTER, code, _events.PY_START | _events.PY_RETURN)
        else:
            _listen(_NOTER, code, _events.PY_START)
        # The second tool hears of this very start only if it was listening before.
        self._enter(code, 0)
        return _DISABLE

    def _enter(self, code: CodeType, _offset: int) -> object:
        recorder = self._recorder
        use = ("enters", self._paths[code.co_filename], code.co_firstlineno)
        cache = self._caches.get(use)
        if cache and cache[3] is code and not recorder.is_flat:
            recorder.enter_cache(code, cache[:3])
            recorder.note(use)
            return None
        for context in recorder.charged:
            context.add(use)
        self._fired.setdefault(use, []).append(code)
        return _DISABLE

    def _run_line(self, code: CodeType, line: int) -> None:
        self._recorder.run_statement(code, self._paths[code.co_filename] or "", line)

    def _leave(self, code: CodeType, _offset: int, _value: object) -> None:
        if self._recorder.running:
            self._recorder.leave(code)
