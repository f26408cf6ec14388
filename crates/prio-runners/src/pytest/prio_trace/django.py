"""What is known of Django. In any other version nothing is, and the general rules hold."""

from __future__ import annotations

import sys
from types import FunctionType

from .frames import module_of, text_of
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .uses import Use

_OLDEST, _NEWEST = (4, 2), (6, 1)

# Work that Django does once: for all who resolve or reverse a URL, and all who get any template.
URLS: Use = ("kept", "Django's URLs")
TEMPLATE_TAGS: Use = ("kept", "Django's template tags")


def loads_app(importer: FrameType, module: str) -> bool:
    """Whether `module` is imported for its effects alone, so that none of its names is read."""
    if _runs(importer, "django.apps.config", "create"):
        return text_of(importer.f_locals.get("entry")) == module
    if _runs(importer, "django.apps.config", "import_models"):
        return True
    return _runs(importer, "django.utils.module_loading", "autodiscover_modules")


def way_to_urls(importer: FrameType) -> CodeType | None:
    """If `importer` loads a URL module: the function through which all its users come."""
    if not _runs(importer, "django.urls.resolvers", "urlconf_module"):
        return None
    function = dict.get(importer.f_globals, "get_resolver")
    return function.__code__ if type(function) is FunctionType else None


def gets_template(frame: FrameType) -> bool:
    """Every use of a template comes through here, also by `extends` and `include`."""
    return _runs(frame, "django.template.loaders.cached", "get_template")


def template_of(frame: FrameType) -> Use:
    return ("kept", "Django's template", text_of(frame.f_locals.get("template_name")))


def compiles_tag(caller: FrameType) -> bool:
    return _runs(caller, "django.template.base", "parse")


def _runs(frame: FrameType, module: str, function: str) -> bool:
    if frame.f_code.co_name != function or module_of(frame) != module:
        return False
    version = vars(sys.modules["django"]).get("VERSION")
    return type(version) is tuple and _OLDEST <= version[:2] <= _NEWEST
