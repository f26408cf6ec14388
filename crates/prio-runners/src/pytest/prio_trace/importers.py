"""Tells how a module came to be imported."""

from __future__ import annotations

from . import django
from .frames import module_of
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

_PLAIN_LOADERS = (
    "_frozen_importlib_external",
    "_pytest.assertion.rewrite",
    "builtins",
    "zipimport",
)


def may_be_rewritten(frame: FrameType) -> bool:
    """Whether the module of `frame` has a loader that may act on its annotations, as typeguard's does."""
    loader = dict.get(frame.f_globals, "__loader__")
    return type(loader).__module__ not in _PLAIN_LOADERS


def is_loaded_by_name(frame: FrameType, file_of: Callable[[str], str | None]) -> bool:
    """Whether the module of `frame` was asked for by anything but the project's `import`."""
    caller, searches = frame.f_back, 0
    while caller:
        module = module_of(caller)
        if not module.startswith(("importlib._", "_frozen_importlib", "_pytest.assertion")):
            break
        searches += caller.f_code.co_name == "_find_and_load"
        caller = caller.f_back
    # A second search is for the package of the module that was asked for.
    if caller is None or searches > 1:
        return False
    if module_of(caller) == "importlib":
        caller, searches = caller.f_back or caller, 0
    # What pytest reads of a module of tests, a conftest.py or a plugin is known.
    if module_of(caller).startswith(("_pytest.", "importlib.metadata")):
        return False
    if django.loads_app(caller, module_of(frame)):
        return False
    return searches == 0 or file_of(caller.f_code.co_filename) is None
