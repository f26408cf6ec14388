"""Tells the functions of libraries that may read a docstring, an annotation or a parameter's name.

Who asks for a signature is known by an audit event, and the project's own readers by their text.
"""

from __future__ import annotations

from . import django
from .frames import is_standard, module_of
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

ATTRIBUTES = frozenset(["__annotations__", "__doc__", "co_argcount", "co_varnames"])
# The rest of the standard library only copies descriptions, or calls one of these.
FUNCTIONS = frozenset(["do_help", "get_annotations", "get_type_hints", "getdoc"])
_FUNCTION = 0x1


def may_read(frame: FrameType) -> bool:
    code = frame.f_code
    if is_standard(code.co_filename):
        return code.co_name in FUNCTIONS
    # A module or a class names these to store its own.
    if not code.co_flags & _FUNCTION or django.only_copies_descriptions(module_of(frame)):
        return False
    return not ATTRIBUTES.isdisjoint(code.co_names) or asks_by_text(code)


def asks_by_text(code: CodeType) -> bool:
    if "getattr" in code.co_names:
        for constant in code.co_consts:
            if type(constant) is str and constant in ATTRIBUTES:
                return True
    return False


def serves_the_standard_library(frame: FrameType) -> bool:
    """As for a signature or a dataclass, whose parts count by other rules."""
    caller = frame.f_back
    if frame.f_code.co_name != "get_annotations" or caller is None:
        return False
    return is_standard(caller.f_code.co_filename)
