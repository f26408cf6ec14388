"""What is known of Jinja: how it keeps templates."""

from __future__ import annotations

from .frames import text_of
from .frameworks import runs
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

FUNCTIONS = frozenset(["_load_template", "load", "make_module", "make_module_async"])


def asks_for_template(frame: FrameType) -> bool:
    """Every use of a template comes through here, also by `extends`, `include` and `import`."""
    return runs(frame, "jinja2.environment", "_load_template")


def works_for_template(frame: FrameType) -> bool:
    """It reads and compiles one, or runs it once for all who import its macros."""
    return (
        runs(frame, "jinja2.loaders", "load")
        or runs(frame, "jinja2.environment", "make_module")
        or runs(frame, "jinja2.environment", "make_module_async")
    )


def template_of(frame: FrameType) -> str | None:
    variables = frame.f_locals
    if "name" in variables:
        return text_of(variables["name"])
    return text_of(vars(variables["self"]).get("name"))
