"""Hears which environment variables are read. It never looks at a value."""

from __future__ import annotations

import os as public_os

from .calls import callers, is_importing
from .frames import is_standard, module_of, text_of
from .reading import is_machinery, note_keepers, reader_of
from .recorder import Recorder
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from .uses import Use

_ENVIRON = type(public_os.environ)
# These functions of `os` and of the views of a mapping go through every variable.
_COPYING = frozenset(["__iter__", "__or__", "__ror__", "copy"])
_PASSING_ON = (("unittest.mock", "_patch_dict"), ("subprocess", "_execute_child"))


def watch_variables(recorder: Recorder) -> None:
    variables = _Variables(recorder)
    recorder.source.spy(_ENVIRON.__getitem__.__code__, variables.get)
    recorder.source.spy(_ENVIRON.__iter__.__code__, variables.list)


class _Variables:
    """Every way to read `os.environ` leads through one of the two functions that this hears of."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # The frame and the instruction that last listed the names. `dict` then gets each value.
        self._listing = (0, 0)

    def get(self, frame: FrameType) -> None:
        caller = frame.f_back
        if caller is None or (id(caller), caller.f_lasti) == self._listing:
            return
        if caller.f_code.co_name in _COPYING and is_standard(caller.f_code.co_filename):
            return
        self._listing = (0, 0)
        if name := text_of(frame.f_locals.get("key")):
            self._note(caller, ("variable", name))

    def list(self, frame: FrameType) -> None:
        caller = frame.f_back
        while caller and caller.f_code.co_name == "__iter__":
            caller = caller.f_back
        if caller:
            self._listing = (id(caller), caller.f_lasti)
            self._note(caller, ("variables", ""))

    def _note(self, frame: FrameType, use: Use) -> None:
        recorder = self._recorder
        if not recorder.is_active or not recorder.running and use in recorder.base:
            return
        reader = reader_of(recorder, frame)
        if reader and is_machinery(recorder, reader) or _is_passed_on(frame, reader, use):
            return
        recorder.source.catch_up()
        by_library = ("asked_by_library", use)
        if not recorder.is_in_test:
            modules, own_code = callers(recorder, reader)
            if is_importing(modules):
                recorder.everyone.add(by_library)
                return
            if recorder.caches and not own_code:
                recorder.note(by_library)
                return
        recorder.note(use)
        note_keepers(recorder, frame, by_library)


def _is_passed_on(frame: FrameType | None, reader: FrameType | None, use: Use) -> bool:
    """Whether the variables are only copied, to be put back or to be given to a child."""
    while frame and frame is not reader and use[0] == "variables":
        if (module_of(frame), frame.f_code.co_name) in _PASSING_ON:
            return True
        frame = frame.f_back
    return False
