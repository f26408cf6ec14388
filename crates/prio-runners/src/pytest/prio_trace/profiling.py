"""Hears of calls through sys.setprofile, before Python 3.12."""

from __future__ import annotations

import sys
import threading

from .calls import IMPORT_BY_NAME, note_import_by_name, source_of
from .recorder import Recorder, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .recorder import Use


class Profiler(Source):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._kinds: dict[tuple[Use, str], str | None] = {}
        # The modules that are being imported, each with its path and the line last told of.
        self._modules: list[tuple[FrameType, str, int]] = []
        # Their frames, and those of the caches that are running.
        self._frames: list[FrameType] = []
        paths, frames = recorder.project.sources, self._frames

        def profile(frame: FrameType, event: str, _argument: object) -> None:
            if event == "call":
                code = frame.f_code
                if code is IMPORT_BY_NAME:
                    note_import_by_name(recorder, frame)
                elif paths.get(code.co_filename, "") is not None:
                    self._enter(code, frame)
            elif event == "return" and frame in frames:
                self._leave(frame)

        self._profile = profile
        threading.setprofile(profile)
        sys.setprofile(profile)

    def catch_up(self) -> None:
        if self._modules:
            frame, path, line = self._modules[-1]
            if frame.f_lineno != line:
                self._modules[-1] = (frame, path, frame.f_lineno)
                self._recorder.run_statement(frame.f_code, path, frame.f_lineno)

    def check(self) -> None:
        """Python drops a profiler that raises, as any call does at the limit of recursion."""
        if sys.getprofile() is not self._profile:
            self._recorder.note_gap("ran while prio's tracer was turned off")
            while self._frames:
                self._leave(self._frames[-1])
            if sys.getprofile() is None:
                self._recorder.is_active = False
                sys.setprofile(self._profile)
                self._recorder.is_active = True

    def stop(self) -> None:
        if sys.getprofile() is self._profile:
            sys.setprofile(None)
        threading.setprofile(None)

    def _enter(self, code: CodeType, frame: FrameType) -> None:
        recorder = self._recorder
        path = source_of(recorder, code, frame)
        if path is None:
            return
        self.catch_up()
        if code.co_name == "<module>":
            recorder.enter_module(code, path, frame)
            if not recorder.is_flat:
                self._frames.append(frame)
                self._modules.append((frame, path, 0))
            return
        use = ("enters", path, code.co_firstlineno)
        if not recorder.is_flat:
            key = (use, code.co_name)
            if key not in self._kinds:
                self._kinds[key] = recorder.caches.kind(code, frame.f_globals)
            if kind := self._kinds[key]:
                self._frames.append(frame)
                recorder.enter_cache(code, (kind, path, code.co_firstlineno))
        recorder.note(use)

    def _leave(self, frame: FrameType) -> None:
        self._frames.remove(frame)
        self._modules = [module for module in self._modules if module[0] is not frame]
        self._recorder.leave(frame.f_code)
