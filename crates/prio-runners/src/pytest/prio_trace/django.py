"""What is known of Django: how it loads apps, URLs and templates."""

from __future__ import annotations

from types import FunctionType

from .frames import module_of, text_of
from .frameworks import is_known, runs
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .uses import Use

# What counts for all who resolve or reverse a URL, and for all who look at any pattern's view.
URLS: Use = ("kept", "Django's URLs")
VIEWS: Use = ("kept", "Django's views")

FUNCTIONS = frozenset(["_path", "get_template"])
# These only pass a view on, or note its name.
_HANDLING_VIEWS = frozenset(["__init__", "__repr__", "_populate", "lookup_str", "resolve"])


def loads_app(importer: FrameType, module: str) -> bool:
    """Whether `module` is imported for its effects alone, so that none of its names is read."""
    if runs(importer, "django.apps.config", "create"):
        return text_of(importer.f_locals.get("entry")) == module
    if runs(importer, "django.apps.config", "import_models"):
        return True
    return runs(importer, "django.utils.module_loading", "autodiscover_modules")


def way_to_urls(importer: FrameType) -> CodeType | None:
    """If `importer` loads a URL module: the function through which all its users come."""
    if not runs(importer, "django.urls.resolvers", "urlconf_module"):
        return None
    function = dict.get(importer.f_globals, "get_resolver")
    return function.__code__ if type(function) is FunctionType else None


def makes_pattern(frame: FrameType) -> bool:
    """Its `view` is a view, or else more patterns."""
    return runs(frame, "django.urls.conf", "_path")


def start_of_match(frame: FrameType) -> CodeType:
    """Given such a frame: the function that gets, as `func`, the view to which a URL has resolved."""
    code: CodeType = (
        frame.f_globals["URLResolver"].resolve.__globals__["ResolverMatch"].__init__.__code__
    )
    return code


def looks_at_views(frame: FrameType) -> bool:
    """Whether a library's function may take a pattern's view, as one that documents an API does."""
    code = frame.f_code
    if "callback" not in code.co_names or not is_known("django"):
        return False
    return module_of(frame) != "django.urls.resolvers" or code.co_name not in _HANDLING_VIEWS


def only_copies_descriptions(module: str) -> bool:
    is_djangos = module.startswith("django.") and not module.startswith("django.contrib.admindocs")
    return is_djangos and is_known("django")


def asks_for_template(frame: FrameType) -> bool:
    """Every use of a cached template comes through here, also by `extends` and `include`."""
    return runs(frame, "django.template.loaders.cached", "get_template")


def works_for_template(frame: FrameType) -> bool:
    """It reads and compiles one."""
    return runs(frame, "django.template.loaders.base", "get_template")


def template_of(frame: FrameType) -> str | None:
    return text_of(frame.f_locals.get("template_name"))
