"""Hears of calls through sys.setprofile, before Python 3.12."""

from __future__ import annotations

import sys
from sys import getprofile, setprofile

from .calls import IMPORT_BY_NAME, file_of, note_import_by_name
from .recorder import Recorder, Source
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .uses import Use


class Profiler(Source):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # The context of each function that has been entered, if it is a cache.
        self._caches: dict[tuple[Use, str], set[Use] | None] = {}
        # The frames of the modules and caches that are running.
        self._frames: set[FrameType] = set()
        files, frames = recorder.files, self._frames

        def profile(frame: FrameType, event: str, _argument: object) -> None:
            try:
                if event == "call":
                    code = frame.f_code
                    if code is IMPORT_BY_NAME:
                        note_import_by_name(recorder, frame)
                    elif files.get(code.co_filename, "") is not None:
                        self._enter(code, frame)
                elif event == "return" and frame in frames:
                    self._leave(frame)
            except RecursionError:
                recorder.has_overflowed = True
            except Exception as error:
                if not recorder.absorb(error):
                    raise

        self._profile = profile
        self.hear_of_threads()
        setprofile(profile)

    def hear_of_threads(self) -> None:
        # Not imported here, since a child's program may check that it has not loaded it.
        if threading := sys.modules.get("threading"):
            variables = vars(threading)
            if variables.get("_profile_hook") is None:
                variables["_profile_hook"] = self._profile

    def catch_up(self) -> None:
        for work in self._recorder.running.copy().values():
            module = work.module
            if module and module.frame.f_lineno not in (module.line, None):
                self._recorder.run_statement(module, module.frame.f_lineno)

    def check(self) -> None:
        """Python drops a profiler that raises, as it does at the limit of recursion, or when a
        signal's handler raises in it."""
        if getprofile() is self._profile:
            return
        self._recorder.note_gap("ran while prio's tracer was turned off")
        for frame in self._frames.copy():
            self._leave(frame)
        if getprofile() is None:
            self._recorder.is_active = False
            setprofile(self._profile)
            self._recorder.is_active = True

    def stop(self) -> None:
        if getprofile() is self._profile:
            setprofile(None)
        threading = sys.modules.get("threading")
        if threading and threading._profile_hook is self._profile:
            threading.setprofile(None)

    def _enter(self, code: CodeType, frame: FrameType) -> None:
        recorder = self._recorder
        file = file_of(recorder, code, frame)
        if file is None:
            return
        if recorder.running:
            self.catch_up()
        if code.co_name == "<module>":
            if recorder.caches:
                self._frames.add(frame)
            recorder.enter_module(code, file, frame)
            return
        use = ("enters", file, code.co_firstlineno)
        if recorder.caches:
            key = (use, code.co_name)
            if key not in self._caches:
                owner = recorder.caches.owner(code, file, frame.f_globals)
                self._caches[key] = recorder.context_of(owner) if owner else None
            context = self._caches[key]
            if context is not None:
                self._frames.add(frame)
                recorder.enter_cache(code, context)
        recorder.note(use)

    def _leave(self, frame: FrameType) -> None:
        self._recorder.leave(frame.f_code)
        self._frames.discard(frame)
