"""Tells whose code a frame runs."""

from __future__ import annotations

from .system import BUILTINS, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


def module_of(frame: FrameType) -> str:
    name = dict.get(frame.f_globals, "__name__")
    return name if type(name) is str else ""


def is_standard(file: str) -> bool:
    if file.startswith(_STANDARD_LIBRARY):
        return "-packages" not in file
    return file.startswith("<frozen ")


def first_argument(frame: FrameType) -> object:
    names = frame.f_code.co_varnames
    return frame.f_locals.get(names[0]) if names else None


def text_of(value: object) -> str | None:
    """Without the methods of a subclass, such as an enum's."""
    if type(value) is bytes:
        return os.fsdecode(value)
    return str.__str__(value) if issubclass(type(value), str) else None
