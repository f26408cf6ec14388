"""The names of files, in the forms in which tests give them."""

from __future__ import annotations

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


def without_scheme(name: str) -> str:
    """SQLite takes a URI too."""
    return name[len("file:") :].partition("?")[0] if name.startswith("file:") else name
