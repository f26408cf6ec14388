"""Follows the processes that the tests start. One in Python logs what it uses; any other is a gap."""

from __future__ import annotations

import sys
from _thread import get_ident
from itertools import count
from sys import _getframe

from .calls import callers, is_importing
from .child_log import Log
from .environ import Environ
from .programs import Programs
from .system import BUILTINS, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import FrameType
    from typing import Any

    from .recorder import Recorder

_VARIABLE, _PATH = b"PRIO_CHILD", b"PYTHONPATH"
_LOADER = os.fsencode(os.path.join(os.path.dirname(__file__), "child"))
# Modules that start a program only to learn about the machine, or to be a worker of xdist.
_HARMLESS = ("_osx_support", "ctypes.util", "execnet", "platform", "uuid")


class Children:
    def __init__(self, recorder: Recorder, folder: str) -> None:
        self._recorder = recorder
        self._folder = folder
        self._numbers = count(1)
        # The log of the copy that each thread is about to make of the process.
        self._forks: dict[int, str] = {}
        self.programs = Programs()
        if os.name != "posix":
            return
        import _posixsubprocess

        self._environ = Environ()
        fork_exec = self._around_fork_exec(_posixsubprocess.fork_exec)
        _posixsubprocess.fork_exec = fork_exec
        if hasattr(sys.modules.get("subprocess"), "_fork_exec"):
            sys.modules["subprocess"]._fork_exec = fork_exec  # type: ignore[attr-defined]
        for name in ("posix_spawn", "posix_spawnp"):
            if hasattr(os, name):
                setattr(sys.modules["os"], name, self._around_spawn(getattr(os, name)))
        os.register_at_fork(before=self._before_fork, after_in_child=self._after_fork)

    def note_shell(self, frame: FrameType | None, *_: object) -> None:
        # Any word of the command may be a secret, even the first.
        if self._matters(frame):
            self._recorder.note_gap("runs a shell command, which prio cannot follow")

    def note_program(self, frame: FrameType | None, program: object, *_: object) -> None:
        if self._matters(frame):
            name = os.fsdecode(program) if type(program) is str or type(program) is bytes else ""
            self._recorder.note(("starts", os.path.basename(name)))

    def _matters(self, frame: FrameType | None) -> bool:
        """Not if a library starts it while it is imported, or a plugin outside any test."""
        recorder = self._recorder
        modules, own_code = callers(recorder, frame)
        if not recorder.is_active or any(it.startswith(_HARMLESS) for it in modules):
            return False
        recorder.source.catch_up()
        if is_importing(modules):
            return False
        return bool(own_code) or recorder.is_in_test or not recorder.caches

    def _note_child(self, program: str) -> str:
        log = os.path.join(self._folder, f"child-{os.getpid()}-{next(self._numbers)}.log")
        self._recorder.note(("child", log, program))
        return log

    def _before_fork(self) -> None:
        if self._recorder.is_active:
            self._forks[get_ident()] = self._note_child("")

    def _after_fork(self) -> None:
        log = self._forks.get(get_ident())
        if log and self._recorder.is_active:
            self._recorder.flatten(Log(log))

    def _around_fork_exec(self, fork_exec: Callable[..., int]) -> Callable[..., int]:
        def start(*arguments: Any) -> int:
            try:
                words, programs, _, _, folder, given = arguments[:6]
                if self._matters(_getframe(1)):
                    entries = self._environment(programs, words, folder, given)
                    arguments = (*arguments[:5], entries or given, *arguments[6:])
            except Exception as error:
                if not self._recorder.absorb(error):
                    raise
            return fork_exec(*arguments)

        return start

    def _around_spawn(self, spawn: Callable[..., int]) -> Callable[..., int]:
        def start(*arguments: Any, **options: Any) -> int:
            try:
                program, words, given = arguments
                if self._matters(_getframe(1)):
                    entries = self._environment([program], words, None, _joined(given))
                    if entries:
                        arguments = (program, words, dict(it.split(b"=", 1) for it in entries))
            except Exception as error:
                if not self._recorder.absorb(error):
                    raise
            return spawn(*arguments, **options)

        return start

    def _environment(
        self, programs: Sequence[Any], words: Sequence[Any], folder: Any, given: list[bytes] | None
    ) -> list[bytes] | None:
        """The `given` or inherited entries with those that load the tracer. None if they are to
        stay as they are."""
        places = self._recorder.places
        start = os.fsdecode(folder) if type(folder) in (str, bytes) else ""
        candidates = tuple(places.absolute(os.path.join(start, os.fsdecode(it))) for it in programs)
        texts = [os.fsdecode(it) if type(it) in (str, bytes) else "" for it in words]
        name, entries = os.path.basename(candidates[0]), None
        if self.programs.loads_tracer(candidates, texts):
            # The system reads a script's mode and its first line, and no hook hears of that.
            for candidate in candidates:
                if not self.programs.is_installed(candidate):
                    self._recorder.note(("stat", candidate))
                    self._recorder.note(("file", candidate))
            entries = self._environ.entries() if given is None else given
        if entries is None:
            self._recorder.note(("starts", name))
            return None
        told = [os.fsencode(places.project.root), os.fsencode(self._note_child(name))]
        path, others = [_LOADER], []
        for entry in entries:
            variable, _, value = entry.partition(b"=")
            if variable != _PATH:
                others.append(entry)
            elif len(told) == 2:
                told.append(value)
                path += [value] if value else []
        return [*others, _PATH + b"=" + b":".join(path), _VARIABLE + b"=" + b"\n".join(told)]


def _joined(variables: Any) -> list[bytes] | None:
    if variables is None:
        return None
    return [os.fsencode(name) + b"=" + os.fsencode(value) for name, value in variables.items()]
