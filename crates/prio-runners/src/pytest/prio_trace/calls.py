"""What the frames on the stack tell."""

from __future__ import annotations

import sys
from importlib import import_module
from os.path import basename

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .recorder import Recorder


IMPORT_BY_NAME = import_module.__code__
_LISTENERS = ("prio_trace.calls", "prio_trace.children", "prio_trace.files")


def source_of(recorder: Recorder, code: CodeType, frame: FrameType) -> str | None:
    """The project's file that `code` comes from. None also for what merely declares types."""
    project, name = recorder.project, code.co_filename
    if code.co_name == "<module>":
        # pytest's cached bytecode keeps the name that a file had before its folder was moved.
        file = frame.f_globals.get("__file__")
        if isinstance(file, str) and file != name and basename(file) == basename(name):
            project.sources[name] = project.source(file)
    elif code.co_name.startswith(("<generic ", "__annotate__")):
        return None
    return project.source(name)


def note_import_by_name(recorder: Recorder, frame: FrameType) -> None:
    """`frame` is that of `importlib.import_module`. The module may have been loaded long ago."""
    if frame.f_back and recorder.project.source(frame.f_back.f_code.co_filename):
        name, package = frame.f_locals.get("name"), frame.f_locals.get("package")
        if isinstance(name, str):
            recorder.source.catch_up()
            recorder.note(("reads_module", f"{package}{name}" if name.startswith(".") else name))


def callers(recorder: Recorder) -> tuple[list[str], CodeType | None]:
    """The modules on the stack from the innermost up to the project's code, and that code."""
    modules: list[str] = []
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if recorder.project.source(frame.f_code.co_filename):
            return modules, frame.f_code
        module = str(frame.f_globals.get("__name__"))
        if module not in _LISTENERS:
            modules.append(module)
        frame = frame.f_back
    return modules, None
