"""The type of what the tracer notes. Only type checkers import this."""

from __future__ import annotations

from typing import Any

# A kind, such as "enters", and what prio needs to know of it. Files have absolute names. It is a
# plain tuple, since hooks make and hash one without running any Python code.
Use = tuple[Any, ...]
