"""The versions of frameworks of which prio knows something. Any other gets the general rules."""

from __future__ import annotations

import sys

from .frames import module_of
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

# The oldest and the newest release of each.
VERSIONS = {
    "django": ((4, 2), (6, 1)),
    "fastapi": ((0, 100), (0, 170)),
    "jinja2": ((3, 0), (3, 1)),
    "pydantic": ((2, 0), (2, 14)),
    "rest_framework": ((3, 14), (3, 18)),
    "sqlalchemy": ((2, 0), (2, 0)),
}


def variable_of(package: str, name: str) -> str:
    """Empty if the package is not loaded, or has no such text."""
    try:
        value = object.__getattribute__(sys.modules.get(package), "__dict__").get(name)
    except AttributeError:
        return ""
    return value if type(value) is str else ""


def is_known(package: str) -> bool:
    numbers = variable_of(package, "__version__").split(".")[:2]
    if len(numbers) < 2 or not all(number.isdecimal() for number in numbers):
        return False
    oldest, newest = VERSIONS[package]
    return oldest <= (int(numbers[0]), int(numbers[1])) <= newest


def runs(frame: FrameType, module: str, function: str) -> bool:
    """Whether `frame` is that of this function, in a known version of its framework."""
    if module_of(frame) != module or frame.f_code.co_name != function:
        return False
    return is_known(module.partition(".")[0])
