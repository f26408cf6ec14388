"""Undoes what a trial does to reports and caches, whichever plugin or hook writes them.

An audit hook hears of each file that is about to change, and first keeps a copy in the suite's
folder `kept`: `NAME.path` has the file's path, and `NAME.copy` its contents if it existed. They are
put back as the process exits, before the next step of a script can read them. prio does
the same for a process that was killed. What the tests themselves write stays.
"""

from __future__ import annotations

import atexit
import shutil
import sys
from _thread import get_ident
from contextlib import suppress
from hashlib import sha256
from types import FrameType
from typing import Any

from prio_trace.faults import is_the_tracers
from prio_trace.frames import module_of
from prio_trace.project import Project
from prio_trace.system import BUILTINS, append, os, read

from .exchange import Exchange
from .wrappers import Around, wrapper

__builtins__ = BUILTINS

_CHANGING = os.O_WRONLY | os.O_RDWR
# These manage the tests' temporary folders and bytecode, which may be large and are no reports.
_HOUSEKEEPERS = ("_pytest.assertion", "_pytest.tmpdir", "prio_")
_DATABASE_ENDINGS = ("", "-journal", "-shm", "-wal")


class Undoing:
    def __init__(self, exchange: Exchange) -> None:
        self._own = exchange.home + os.sep
        self._project = Project(exchange.root, [sys.base_prefix, exchange.home])
        self._folder = exchange.file("kept")
        self._process, self._thread = os.getpid(), get_ident()
        self._began = os.stat(exchange.settings_file).st_mtime
        self._has_begun = False
        self._is_in_test = False
        self._is_listening = True
        with suppress(FileExistsError):
            os.mkdir(self._folder)
        if not exchange.is_worker:
            atexit.register(self._put_back)
        sys.addaudithook(self._hear)

    @wrapper()
    def pytest_runtest_setup(self) -> Around:
        return (yield from self._in_test())

    @wrapper()
    def pytest_runtest_call(self) -> Around:
        return (yield from self._in_test())

    @wrapper()
    def pytest_runtest_teardown(self) -> Around:
        return (yield from self._in_test())

    def _in_test(self) -> Around:
        self._has_begun = self._is_in_test = True
        try:
            return (yield)
        finally:
            self._is_in_test = False

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not arguments[2] & _CHANGING:
                return
        elif event not in ("os.remove", "os.rename", "shutil.rmtree", "sqlite3.connect"):
            return
        is_appending = event == "open" and bool(arguments[2] & os.O_APPEND)
        if not self._is_listening or not self._is_a_reporters(sys._getframe(1), is_appending):
            return
        try:
            self._keep_before(event, arguments)
        except (OSError, ValueError) as error:
            # With no room for a copy the trial must run all the same.
            if not is_the_tracers(error):
                raise

    def _is_a_reporters(self, frame: FrameType | None, is_appending: bool) -> bool:
        """It goes by the code that has run since the innermost call of a hook."""
        is_the_projects = get_ident() != self._thread
        while frame and not module_of(frame).startswith("pluggy."):
            if module_of(frame).startswith(_HOUSEKEEPERS):
                return False
            is_the_projects = is_the_projects or self._is_the_projects(frame.f_code.co_filename)
            frame = frame.f_back
        if not is_the_projects:
            return True
        # What it adds to a log of its own as it loads is no report on the tests.
        return not self._is_in_test and (self._has_begun or not is_appending)

    def _is_the_projects(self, file: str) -> bool:
        return os.path.isabs(file) and self._project.path(file) is not None

    def _keep_before(self, event: str, arguments: tuple[Any, ...]) -> None:
        if isinstance(arguments[0], int):
            return
        path = os.fsdecode(arguments[0])
        if event == "open":
            self._keep(path)
        elif event == "os.remove" and arguments[1] in (None, -1):
            self._keep_unless_new(path)
        elif event == "os.rename" and arguments[2] in (None, -1):
            self._keep_unless_new(path)
            self._keep(os.fsdecode(arguments[1]))
        elif event == "shutil.rmtree":
            self._keep_all_in(path)
        elif event == "sqlite3.connect" and not path.startswith((":memory:", "file:")):
            for ending in _DATABASE_ENDINGS:
                self._keep(path + ending)

    def _keep_all_in(self, folder: str) -> None:
        for name in os.listdir(folder):
            path = os.path.join(folder, name)
            if os.path.isdir(path) and not os.path.islink(path):
                self._keep_all_in(path)
            else:
                self._keep_unless_new(path)

    def _keep_unless_new(self, path: str) -> None:
        """A file that a test or its child has made during the trial is not to come back."""
        if os.stat(path).st_mtime < self._began:
            self._keep(path)

    def _keep(self, path: str) -> None:
        path = os.path.realpath(path)
        exists = os.path.exists(path)
        is_special = exists and not os.path.isfile(path)
        if is_special or "__pycache__" in path or path.startswith(self._own):
            return
        entry = os.path.join(self._folder, sha256(os.fsencode(path)).hexdigest())
        # Whichever worker comes first keeps it. The entry counts once it has its path.
        os.mkdir(entry + ".claim")
        if exists:
            append(entry + ".copy", read(path))
            found = os.stat(path)
            os.utime(entry + ".copy", ns=(found.st_atime_ns, found.st_mtime_ns))
        append(entry + ".part", os.fsencode(path))
        os.rename(entry + ".part", entry + ".path")

    def _put_back(self) -> None:
        if os.getpid() != self._process:
            return
        self._is_listening = False
        # prio sees to whatever is left.
        with suppress(OSError):
            for name in os.listdir(self._folder):
                if name.endswith(".path"):
                    _put_back(os.path.join(self._folder, name[: -len(".path")]))


def _put_back(entry: str) -> None:
    path, copy = os.fsdecode(read(entry + ".path")), entry + ".copy"
    if os.path.exists(copy):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        shutil.copyfile(copy, path)
        found = os.stat(copy)
        os.utime(path, ns=(found.st_atime_ns, found.st_mtime_ns))
    elif os.path.isfile(path):
        os.remove(path)
    os.remove(entry + ".path")
