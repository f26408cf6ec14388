"""What is known of FastAPI as it runs."""

from __future__ import annotations

from .frameworks import runs
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def locates_endpoint(frame: FrameType) -> bool:
    """It reads an endpoint's source only to name the line in an error, as a traceback does."""
    return runs(frame, "fastapi.routing", "_extract_endpoint_context")
