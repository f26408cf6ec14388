"""The file in which a child process tells what it has used."""

from __future__ import annotations

from .faults import is_the_tracers
from .path_like import PathLike
from .system import BUILTINS, append, os, read

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .uses import Use


class Log(set):  # type: ignore[type-arg]
    """A child's one context. Each use is written at once, since a child may end without notice.
    The file is not kept open, since a daemon closes what it inherits."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._is_lost = False
        self.add(("pid", os.getpid()))

    def add(self, use: Use) -> None:
        if use in self or self._is_lost:
            return
        spelt = tuple(it.spelt() if type(it) is PathLike else it for it in use)
        try:
            append(self._path, f"{spelt!a}\n".encode())
        except OSError as error:
            if not is_the_tracers(error):
                raise
            self._give_up()
        set.add(self, use)

    def _give_up(self) -> None:
        """A log with holes would vouch for the test. With none, the test is always kept."""
        self._is_lost = True
        try:
            os.remove(self._path)
        except OSError as error:
            if not is_the_tracers(error):
                raise


def lines_of(log: str) -> list[str]:
    """Each whole line. There are none if the child was not followed, or gave up."""
    try:
        lines = read(log).decode("ascii").split("\n")[:-1]
    except OSError:
        return []
    return lines if lines and lines[0].startswith("('pid', ") else []


def is_running(log: str) -> bool:
    lines = lines_of(log)
    if not lines:
        return False
    process = int(lines[0].removeprefix("('pid', ").removesuffix(")"))
    try:
        return not os.waitid(os.P_PID, process, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except (OSError, AttributeError):
        return False
