"""Tells for whom a file or a variable is read, and who will keep what it holds."""

from __future__ import annotations

from . import django, fastapi, jinja
from .caches import CACHE
from .frames import is_standard, module_of
from .recorder import Recorder
from .system import BUILTINS, os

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
    if fastapi.locates_endpoint(frame):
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
    # What keeps a template is known, so only a cache of a whole function may lie around that.
    is_a_template = False
    while frame and not recorder.file_of(frame.f_code.co_filename):
        code = frame.f_code
        if is_machinery(recorder, frame) and code.co_name not in _SERVING_FUNCTIONS:
            return
        for engine in (django, jinja):
            if engine.works_for_template(frame):
                is_a_template = True
                _note_served(recorder, use, engine.template_of(frame))
        if module_of(frame) == "gettext":
            _note_catalog(recorder, use)
        if is_a_template and not caches.is_wrapped(code):
            frame = frame.f_back
            continue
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


def _note_served(recorder: Recorder, use: Use, name: str | None) -> None:
    """A library has looked for the file `name` in one of its folders."""
    path = use[1]
    if name and type(path) is str and path.endswith(os.sep + name):
        folder, ending = path[: -len(name) - 1], os.path.splitext(name)[1]
        if ending:
            recorder.everyone.add(("served", folder, ending))


def _note_catalog(recorder: Recorder, use: Use) -> None:
    """It lies at `LANGUAGE/LC_MESSAGES/DOMAIN.mo`."""
    if type(use[1]) is str and use[1].endswith(".mo"):
        _note_served(recorder, use, os.sep.join(use[1].split(os.sep)[-3:]))
