"""Tells for whom a file or a variable is read, and who will keep what it holds."""

from __future__ import annotations

from . import django
from .caches import CACHE
from .frames import is_standard, module_of
from .recorder import Recorder
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from .uses import Use

# These look at the project for ends of their own, which no test's result rests on.
_MACHINERY_PACKAGES = frozenset(
    ["_pytest", "coverage", "execnet", "hypothesis", "importlib_metadata", "pkg_resources"]
    + ["pluggy", "prio_pytest", "prio_trace", "pytest_cov", "xdist"]
)
_IMPORT_SYSTEM = frozenset(
    ["_frozen_importlib", "_frozen_importlib_external", "zipimport"]
    + ["importlib._bootstrap", "importlib._bootstrap_external"]
)
_MACHINERY_MODULES = _IMPORT_SYSTEM | {"_py_warnings", "logging", "traceback", "warnings"}
# The parts of those that read what their caller asks for, as `pkgutil.get_data` has them do.
_SERVING_FUNCTIONS = frozenset(
    ["_get", "get_data", "get_resource_stream", "get_resource_string"]
    + ["resource_stream", "resource_string"]
)
_SERVING_MODULES = _IMPORT_SYSTEM | {"pkg_resources"}


def is_machinery(recorder: Recorder, frame: FrameType) -> bool:
    module = module_of(frame)
    if module in _MACHINERY_MODULES or module.startswith("importlib.metadata"):
        return True
    if module.partition(".")[0] not in _MACHINERY_PACKAGES or module == "_pytest.pytester":
        return False
    return recorder.file_of(frame.f_code.co_filename) is None


def reader_of(recorder: Recorder, frame: FrameType | None) -> FrameType | None:
    """The nearest frame that does not merely read on behalf of its caller."""
    while frame:
        code = frame.f_code
        serves = code.co_name in _SERVING_FUNCTIONS and module_of(frame) in _SERVING_MODULES
        if not serves and (not is_standard(code.co_filename) or is_machinery(recorder, frame)):
            break
        frame = frame.f_back
    return frame


def note_keepers(recorder: Recorder, frame: FrameType | None, use: Use) -> None:
    """A library that keeps what it has read serves later tests from memory. So `use` counts for all
    who come through the function that keeps it."""
    caches = recorder.caches
    if caches is None or frame is None:
        return
    callee = frame.f_code
    is_a_translation = module_of(frame) == "gettext"
    while frame and not recorder.file_of(frame.f_code.co_filename):
        code = frame.f_code
        if is_machinery(recorder, frame) and code.co_name not in _SERVING_FUNCTIONS:
            return
        if django.gets_template(frame):
            recorder.kept_for(django.template_of(frame)).add(use)
            recorder.source.spy(code, lambda getter: _note_template(recorder, getter))
            _note_template(recorder, frame)
            return
        keeping = caches.keeping_in_library(frame, callee)
        # A framework hands a catalog on to where no function is passed on the way to it.
        is_handed_on = is_a_translation and not is_standard(code.co_filename)
        if keeping is CACHE or is_handed_on or code.co_name == "<module>" and _is_imported(frame):
            recorder.everyone.add(use)
            return
        if keeping:
            recorder.keep_behind(code, ("kept", id(code)), use)
        callee, frame = code, frame.f_back


def _is_imported(frame: FrameType) -> bool:
    return frame.f_back is not None and module_of(frame.f_back) in _IMPORT_SYSTEM


def _note_template(recorder: Recorder, frame: FrameType) -> None:
    recorder.source.catch_up()
    recorder.note(django.template_of(frame))
    recorder.note(django.TEMPLATE_TAGS)
