"""Tells the functions that keep a result, and so do work for later tests too."""

from __future__ import annotations

from types import CodeType

from .system import BUILTINS, read
from .wrapping import STORE_ATTRIBUTE, STORE_GLOBAL, STORE_ITEM, maybe_wrapped, names_a_cache

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .uses import Use

# Generators and coroutines leave and come back, so no context can be held open for them.
_SUSPENDS = 0x20 | 0x80 | 0x200


class Caches:
    """A hook has only the bytecode, and follows each function that may be a cache. The source
    settles it once the tests are over."""

    def __init__(self) -> None:
        self._suspects: dict[str, set[str]] = {}
        self._sources: dict[str, tuple[list[str], list[str]]] = {}

    def look_through(self, module: CodeType, file: str) -> None:
        self._suspects.setdefault(file, set()).update(maybe_wrapped(module))

    def owner(self, code: CodeType, file: str, variables: dict[str, Any]) -> Use | None:
        """What stands for `code` as the owner of a context, if it may need one."""
        if code.co_flags & _SUSPENDS or code.co_name in ("<module>", "__init__"):
            return None
        keeps = _keeps_results(code, variables)
        if keeps or code.co_name in self._suspects.get(file, ()):
            return ("function", file, code.co_firstlineno, code.co_name, keeps)
        return None

    def kind(self, owner: Use) -> str | None:
        """A "cache" is not entered once it has its result. A "memoizer" is, and then does less."""
        _, file, line, name, keeps = owner
        if self._is_wrapped(file, line, name):
            return "cache"
        if keeps:
            return "cache" if name == "__getattr__" else "memoizer"
        return None

    def _is_wrapped(self, file: str, first_line: int, name: str) -> bool:
        lines, assignments = self._read(file)
        for at in range(first_line - 1, len(lines)):
            line = lines[at].lstrip()
            if line.startswith("@") and names_a_cache(line.partition("(")[0]):
                return True
            if line.startswith(("def ", "class ")) or at < first_line and line[:1] != "@":
                break
        return any(f"({name})" in line for line in assignments)

    def _read(self, file: str) -> tuple[list[str], list[str]]:
        """A file's lines, and those of them like `fast = cache(slow)`."""
        if file not in self._sources:
            try:
                text = read(file).decode(errors="replace")
            except OSError:
                text = ""
            lines = text.split("\n")
            self._sources[file] = (lines, [it for it in lines if "cache" in it and "= " in it])
        return self._sources[file]


def _keeps_results(code: CodeType, variables: dict[str, Any]) -> bool:
    """Whether it sets a global, fills a global table or what is called a cache, or sets an
    attribute of a class."""
    operations, names = code.co_code[::2], code.co_names
    if STORE_GLOBAL in operations:
        return True
    fills = STORE_ITEM in operations or "setdefault" in names
    sets = STORE_ATTRIBUTE in operations or "setattr" in names
    if not (fills or sets) or code.co_name.lower().startswith(("test", "setup", "teardown")):
        return False
    if (
        names_a_cache(" ".join(names))
        or fills
        and any(type(dict.get(variables, it)) is dict for it in names)
    ):
        return True
    owner = getattr(code, "co_qualname", "").partition(".")[0]
    return sets and (code.co_varnames[:1] == ("cls",) or owner in names)
