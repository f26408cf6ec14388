"""Hears through an audit hook of the files, folders, signatures and packages that are used."""

from __future__ import annotations

import sys
from sys import _getframe

from .calls import callers
from .path_like import PathLike, without_scheme
from .recorder import Recorder, module_of
from .system import BUILTINS, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from .children import Children
    from .uses import Use

# Modules that read a file on behalf of their caller.
_CARRIERS = frozenset(
    ["codecs", "contextlib", "glob", "inspect", "io", "linecache", "os", "pathlib", "posixpath"]
    + ["shutil", "tokenize"]
)
# Modules that read the project's files for ends of their own, which no test's result rests on.
_MACHINERY = (
    *("_frozen_importlib", "_pytest", "importlib._bootstrap", "importlib.metadata"),
    *("importlib_metadata", "_py_warnings", "coverage", "hypothesis", "logging", "pkg_resources"),
    *("pluggy", "pytest_cov", "prio_", "traceback", "warnings", "xdist", "zipimport"),
)
# Words in the names of modules that read a file once, and serve all later tests from memory.
_REMEMBERING = ("babel", "cache", "jinja2", "mako", "template", "translation")


def watch_files(recorder: Recorder, children: Children) -> None:
    files = _Files(recorder)
    handlers: dict[str, Callable[..., None]] = {
        "open": files.open,
        "os.utime": files.touch,
        "os.chmod": files.touch,
        "sqlite3.connect": files.read,
        "ctypes.dlopen": files.read,
        "os.scandir": files.list,
        "os.listdir": files.list,
        "os.symlink": files.link,
        "os.chdir": files.change_folder,
        "import": files.load,
        "object.__getattr__": files.inspect,
        "sys.setprofile": files.profile,
        "_thread.start_new_thread": files.start_thread,
        "os.system": children.note_shell,
        "_winapi.CreateProcess": children.note_program,
        "os.exec": children.note_program,
    }

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "object.__getattr__" and arguments[1] != "__defaults__":
            return
        if event in handlers and recorder.is_active:
            try:
                handlers[event](_getframe().f_back, *arguments)
            except RecursionError:
                recorder.has_overflowed = True
            except Exception as error:
                if not recorder.absorb(error):
                    raise

    sys.addaudithook(hook)


class _Files:
    """Each handler is given the frame that the event comes from, and the event's arguments."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def open(self, frame: FrameType | None, name: object, _mode: object, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_RDWR):
            self.touch(frame, name)
        if not flags & os.O_WRONLY:
            self.read(frame, name)

    def touch(self, frame: FrameType | None, name: object, *_: object) -> None:
        """A file's new time is then the tests' own doing, and no edit made during the run."""
        is_prios = frame is not None and module_of(frame).startswith("prio_")
        if not is_prios and (file := self._absolute(name)):
            self._recorder.everyone.add(("writes", file))
            self._recorder.base.add(("writes", file))

    def read(self, frame: FrameType | None, name: object) -> None:
        if file := self._absolute(name):
            self._note(frame, ("file", file))

    def list(self, frame: FrameType | None, name: object) -> None:
        if folder := self._absolute("." if name is None else name):
            self._note(frame, ("folder", folder))

    def link(self, _frame: FrameType | None, target: object, name: object, *_: object) -> None:
        """It may be gone by the time that the names which lead through it are looked up."""
        if link := self._absolute(name):
            self._recorder.everyone.add(("links", link, PathLike("", target)))

    def change_folder(self, *_: object) -> None:
        self._recorder.places.forget_working_folder()

    def load(self, _frame: FrameType | None, module: str, file: str | None, *_: object) -> None:
        self._recorder.everyone.add(("imports", str.partition(module, ".")[0]))
        # Only an extension module comes with its file. Its functions are never seen to run.
        if extension := self._absolute(file):
            self._recorder.everyone.add(("file", extension))

    def inspect(self, frame: FrameType | None, function: Any, _attribute: str) -> None:
        code = function.__code__
        if file := self._recorder.file_of(code.co_filename):
            self._note(frame, ("inspects", file, code.co_firstlineno))

    def profile(self, frame: FrameType | None) -> None:
        is_new_thread = frame is not None and module_of(frame) == "threading"
        if sys.version_info < (3, 12) and not is_new_thread:
            self._recorder.note_gap("sets a profiler of its own, which turns prio's tracer off")

    def start_thread(self, *_: object) -> None:
        self._recorder.source.hear_of_threads()

    def _absolute(self, name: object) -> str | PathLike | None:
        if type(name) is bytes:
            name = os.fsdecode(name)
        if type(name) is str:
            if name.endswith(".pyc"):
                return None
            return self._recorder.places.absolute(without_scheme(name))
        if name is None or type(name) is int:
            return None
        return PathLike(self._recorder.places.working_folder(), name)

    def _note(self, frame: FrameType | None, use: Use) -> None:
        recorder = self._recorder
        while frame and module_of(frame).partition(".")[0] in _CARRIERS:
            if recorder.file_of(frame.f_code.co_filename):
                break
            frame = frame.f_back
        reader = module_of(frame) if frame else ""
        is_machinery = reader.startswith(_MACHINERY)
        if frame and is_machinery and not recorder.file_of(frame.f_code.co_filename):
            return
        recorder.source.catch_up()
        recorder.note(use)
        modules, own_code = callers(recorder, frame)
        # gettext keeps what it has read, for all who come through the same function later.
        if reader == "gettext" and own_code and own_code.co_name != "<module>":
            file = recorder.file_of(own_code.co_filename)
            recorder.context_of(("memoizer", file, own_code.co_firstlineno)).add(use)
        if use[0] == "file" and _has_one_that_remembers(modules):
            recorder.everyone.add(use)


def _has_one_that_remembers(modules: list[str]) -> bool:
    for module in modules:
        if module.startswith(("_pytest", "pluggy")):
            break
        if module not in _CARRIERS and any(word in module for word in _REMEMBERING):
            return True
    return False
