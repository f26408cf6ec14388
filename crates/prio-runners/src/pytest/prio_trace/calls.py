"""What the frames on the stack tell."""

from __future__ import annotations

import sys
from importlib import import_module
from types import CodeType

from . import django
from .frames import first_argument, module_of, text_of
from .recorder import Recorder
from .system import BUILTINS, os

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

_IMPORT_SYSTEM = ("importlib._", "_frozen_importlib")


def watch_calls(recorder: Recorder) -> None:
    """Hears of the modules that are asked or searched for, and of the functions that become caches."""
    spy = recorder.source.spy
    spy(import_module.__code__, lambda frame: _note_import_by_name(recorder, frame))
    search = vars(sys.modules["_frozen_importlib"])["_find_spec"]
    spy(search.__code__, lambda frame: _note_search(recorder, frame))
    if not recorder.caches:
        return
    from functools import lru_cache  # A child has no caches, and starts sooner without this.

    # `lru_cache` takes the function itself, or gives a decorator that does.
    for code in (lru_cache.__code__, *lru_cache.__code__.co_consts):
        if type(code) is CodeType and code.co_argcount:
            spy(code, lambda frame: _note_cache(recorder, frame))


def file_of(recorder: Recorder, code: CodeType, frame: FrameType) -> str | None:
    """The project's file that `code` comes from. None also for what merely declares types."""
    name = code.co_filename
    if code.co_name == "<module>":
        # pytest's cached bytecode keeps the name that a file had before its folder was moved.
        file = dict.get(frame.f_globals, "__file__")
        if type(file) is str and file != name and os.path.basename(file) == os.path.basename(name):
            recorder.files[name] = recorder.file_of(file)
    elif code.co_name.startswith(("<generic ", "__annotate__")):
        return None
    return recorder.file_of(name)


def _note_import_by_name(recorder: Recorder, frame: FrameType) -> None:
    """`frame` is that of `importlib.import_module`. The module may have been loaded long ago."""
    importer = frame.f_back
    if importer is None:
        return
    way_to_urls = django.way_to_urls(importer) if recorder.caches else None
    if not way_to_urls and not recorder.file_of(importer.f_code.co_filename):
        return
    name = text_of(frame.f_locals.get("name"))
    if name is None:
        return
    if name.startswith("."):
        name = (text_of(frame.f_locals.get("package")) or "") + name
    recorder.source.catch_up()
    recorder.note(("reads_module", name))
    if way_to_urls:
        recorder.keep_behind(way_to_urls, django.URLS, ("reads_module", name))


def _note_search(recorder: Recorder, frame: FrameType) -> None:
    if name := text_of(frame.f_locals.get("name")):
        recorder.everyone.add(("sought", name))


def _note_cache(recorder: Recorder, frame: FrameType) -> None:
    if recorder.caches:
        for code in recorder.caches.note_wrapped(first_argument(frame)):
            recorder.source.take_for_cache(code)


def is_importing(modules: list[str]) -> bool:
    """Whether these callers end at the import of a library."""
    return bool(modules) and modules[-1].startswith(_IMPORT_SYSTEM)


def callers(recorder: Recorder, frame: FrameType | None) -> tuple[list[str], CodeType | None]:
    """The modules on the stack from `frame` up to an import or to the project's code, and that code."""
    modules: list[str] = []
    while frame and not is_importing(modules):
        code = frame.f_code
        if recorder.file_of(code.co_filename):
            return modules, code
        modules.append(module_of(frame))
        frame = frame.f_back
    return modules, None
