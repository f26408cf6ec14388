"""Hears of the files that are asked about and not opened. Python has no audit event for that."""

from __future__ import annotations

from .frames import first_argument, is_standard, module_of
from .path_like import name_of
from .reading import is_machinery, note_keepers, reader_of
from .recorder import Recorder
from .system import BUILTINS, address, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

ASKING_NAMES = frozenset(["access", "lstat", "stat"])
# By address, since what a program calls may not be hashable.
ASKING_FUNCTIONS = frozenset(map(address, [os.access, os.lstat, os.stat]))

# The functions of the standard library that pass on no more than whether a path is there.
_ONLY_EXISTENCE = frozenset(
    ["_lexists", "exists", "is_dir", "is_file", "is_symlink", "isdir", "isfile", "islink"]
    + ["lexists", "resolve", "samefile"]
)
# Those that pass on nothing of what they learn.
_FOR_THEMSELVES = frozenset(
    ["_joinrealpath", "_rmtree_safe_fd", "_rmtree_safe_fd_step", "realpath", "rmtree"]
    + ["checkcache", "updatecache"]
)


def may_matter(recorder: Recorder, frame: FrameType) -> bool:
    """Whether what this function asks about a file may count for anyone."""
    code = frame.f_code
    if code.co_name in _FOR_THEMSELVES and is_standard(code.co_filename):
        return False
    return not is_machinery(recorder, frame)


def note_asking(recorder: Recorder, frame: FrameType, path: object) -> None:
    """`frame` is about to call one of the asking functions."""
    reader = reader_of(recorder, frame)
    if reader and is_machinery(recorder, reader):
        return
    name = name_of(recorder.places, path)
    if name is None:
        return
    use = (_kind(frame, reader), name)
    recorder.source.catch_up()
    recorder.note(use)
    if type(name) is str and recorder.places.is_own(name):
        note_keepers(recorder, frame, use)


def note_asking_unseen(recorder: Recorder, frame: FrameType) -> None:
    """The same before Python 3.12, which does not tell the arguments of a call into C."""
    if not may_matter(recorder, frame):
        return
    if recorder.file_of(frame.f_code.co_filename):
        recorder.source.catch_up()
        recorder.note_gap("calls `os.stat` or `os.access`, which prio follows from Python 3.12")
    elif module_of(frame) in ("genericpath", "pathlib", "posixpath"):
        note_asking(recorder, frame, first_argument(frame))
    else:
        for value in list(frame.f_locals.values()):
            is_text = type(value) is str
            if is_text and recorder.places.is_own(value) or type(value).__module__ == "pathlib":
                note_asking(recorder, frame, value)


def _kind(frame: FrameType | None, reader: FrameType | None) -> str:
    while frame and frame is not reader:
        if frame.f_code.co_name in _ONLY_EXISTENCE:
            return "exists"
        frame = frame.f_back
    return "stat"
