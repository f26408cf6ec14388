"""Tells whether a program is a Python that will load the tracer, without looking at its file."""

from __future__ import annotations

import sys

from .system import BUILTINS, os, read

__builtins__ = BUILTINS

# A folder with more is the system's, and too slow to go through.
_MOST_SCRIPTS = 200

TYPE_CHECKING = False
if TYPE_CHECKING:
    # The files that a program may be, of which the first that exists is started.
    Candidates = tuple[str, ...]


class Programs:
    """It knows the scripts that are installed beside Python. Any other counts as no Python until
    it has been looked at between two tests."""

    def __init__(self) -> None:
        self._verdicts: dict[Candidates, bool] = {}
        self._unknown: set[Candidates] = set()
        self._folder = folder = os.path.dirname(sys.executable or "")
        names = os.listdir(folder) if os.path.isdir(folder) else []
        self._scripts: set[str] = set()
        if len(names) <= _MOST_SCRIPTS:
            self._scripts.update(filter(_is_script, (folder + os.sep + it for it in names)))

    def loads_tracer(self, candidates: Candidates, words: list[str]) -> bool:
        name = os.path.basename(candidates[0])
        if _is_interpreter(name):
            return not _shuts_out_tracer(words[1:])
        if name.endswith(".py") or candidates[0] in self._scripts:
            return True
        if candidates not in self._verdicts:
            self._unknown.add(candidates)
        return self._verdicts.get(candidates, False)

    def is_installed(self, program: str) -> bool:
        return os.path.dirname(program) == self._folder

    def look_at_new_ones(self) -> None:
        while self._unknown:
            candidates = self._unknown.pop()
            program = next(filter(os.path.isfile, candidates), None)
            self._verdicts[candidates] = program is not None and _is_script(program)


def _is_interpreter(name: str) -> bool:
    for kind in ("python", "pypy"):
        if name.startswith(kind) and not name[len(kind) :].strip("0123456789.dtw"):
            return True
    return False


def _is_script(program: str) -> bool:
    try:
        head = read(program, 256) if os.path.isfile(program) else b""
    except OSError:
        return False
    if not head.startswith(b"#!"):
        return False
    words = os.fsdecode(head[2:].partition(b"\n")[0]).split()
    for at, word in enumerate(words):
        if _is_interpreter(os.path.basename(word)):
            return not _shuts_out_tracer(words[at + 1 :])
    return False


def _shuts_out_tracer(arguments: list[str]) -> bool:
    """With -E, -I or -S, nothing would take prio's variables out of the environment again."""
    words = iter(arguments)
    for word in words:
        if word == "--check-hash-based-pycs":
            next(words, None)
            continue
        if word == "-" or word.startswith("--") or not word.startswith("-"):
            return False
        for at, letter in enumerate(word[1:], start=2):
            if letter in "EIS":
                return True
            if letter in "cm":
                return False
            if letter in "WX":
                if at == len(word):
                    next(words, None)
                break
    return False
