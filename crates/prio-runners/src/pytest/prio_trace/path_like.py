"""The names of files, in the forms in which tests give them."""

from __future__ import annotations

from .places import Places
from .system import BUILTINS, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class PathLike:
    """A name that only code of the test's can spell, which is asked once the tests are over."""

    __slots__ = ("_folder", "_name")

    def __init__(self, folder: str, name: Any) -> None:
        self._folder, self._name = folder, name

    def spelt(self) -> str:
        try:
            return os.path.join(self._folder, without_scheme(os.fsdecode(self._name)))
        except Exception:  # noqa: BLE001 (then nothing was opened by it)
            return ""


def name_of(places: Places, name: object) -> str | PathLike | None:
    """The absolute name. There is none for a descriptor, or for Python's own bytecode."""
    if type(name).__module__ in ("pathlib", "pathlib._local"):
        name = _joined_parts(name) or name
    if type(name) is bytes:
        name = os.fsdecode(name)
    if type(name) is str:
        return None if name.endswith(".pyc") else places.absolute(without_scheme(name))
    if name is None or type(name) is int:
        return None
    return PathLike(places.working_folder(), name)


def _joined_parts(path: object) -> str | None:
    """Spells one of pathlib's paths without its methods, which a test may have mocked."""
    for attribute in ("_raw_paths", "_parts"):
        try:
            parts = object.__getattribute__(path, attribute)
        except AttributeError:
            continue
        if type(parts) is list and all(type(part) is str for part in parts):
            return os.path.join(".", *parts)
    return None


def without_scheme(name: str) -> str:
    """SQLite takes a URI too."""
    return name[len("file:") :].partition("?")[0] if name.startswith("file:") else name
