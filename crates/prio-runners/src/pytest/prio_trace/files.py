"""Hears through an audit hook of the files, folders, signatures and packages that are used."""

from __future__ import annotations

import sys
from sys import _getframe

from .frames import module_of
from .path_like import PathLike, name_of
from .reading import is_machinery, note_keepers, reader_of
from .recorder import Recorder
from .system import BUILTINS, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from .children import Children
    from .uses import Use

_METADATA_READERS = ("importlib.metadata", "importlib_metadata", "pkg_resources")
_SHARED_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini")
# `shutil.rmtree` opens each folder by its last name alone.
_REMOVING = frozenset(["_rmtree_safe_fd", "_rmtree_safe_fd_step", "_rmtree_unsafe", "rmtree"])


def watch_files(recorder: Recorder, children: Children) -> None:
    files = _Files(recorder)
    handlers: dict[str, Callable[..., None]] = {
        "open": files.open,
        "os.utime": files.touch,
        "os.chmod": files.touch,
        "os.mkdir": files.make,
        "os.rename": files.rename,
        "sqlite3.connect": files.connect,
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
        if event not in handlers:
            return
        if event == "object.__getattr__" and arguments[1] != "__defaults__":
            return
        if recorder.is_active:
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
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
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

    def make(self, _frame: FrameType | None, name: object, *_: object) -> None:
        if path := self._absolute(name):
            self._recorder.everyone.add(("makes", path))

    def rename(self, frame: FrameType | None, _old: object, new: object, *_: object) -> None:
        self.make(frame, new)

    def connect(self, frame: FrameType | None, name: object) -> None:
        """SQLite writes from C, so any database that is not opened for reading alone may change."""
        text = name if type(name) is str else "?"
        if not text or ":memory:" in text or "mode=memory" in text:
            return
        self.read(frame, name)
        if "mode=ro" not in text and (file := self._absolute(name)):
            self._recorder.everyone.add(("writes", file))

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
            self._recorder.everyone.add(("extension", extension))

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
        return name_of(self._recorder.places, name)

    def _note(self, frame: FrameType | None, use: Use) -> None:
        recorder = self._recorder
        if frame and frame.f_code.co_name in _REMOVING and module_of(frame) == "shutil":
            return
        reader = reader_of(recorder, frame)
        name = use[1]
        if reader and is_machinery(recorder, reader):
            if use[0] == "file" and type(name) is str:
                self._note_for_machinery(reader, name)
            return
        recorder.source.catch_up()
        recorder.note(use)
        if use[0] != "inspects" and (type(name) is not str or recorder.places.is_own(name)):
            note_keepers(recorder, frame, use)

    def _note_for_machinery(self, reader: FrameType, file: str) -> None:
        module = module_of(reader)
        if module in ("coverage.config", "coverage.tomlconfig"):
            is_shared = file.endswith(_SHARED_SETTINGS)
            self._recorder.note(("section", file, "coverage") if is_shared else ("file", file))
        elif module.startswith(_METADATA_READERS):
            self._note_metadata(reader, file)

    def _note_metadata(self, frame: FrameType | None, file: str) -> None:
        recorder = self._recorder
        while frame and module_of(frame).startswith(_METADATA_READERS):
            frame = reader_of(recorder, frame.f_back)
        if frame is None or is_machinery(recorder, frame):
            return
        folder, name = os.path.split(file)
        if name == "entry_points.txt":
            # Whoever looks for plugins does so once.
            recorder.everyone.add(("entry_points", ""))
        elif name in ("METADATA", "PKG-INFO"):
            recorder.source.catch_up()
            recorder.note(("distribution", os.path.basename(folder)))
