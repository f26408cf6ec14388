"""Turns a value into a digest that is the same in every run and in every checkout."""

from __future__ import annotations

from enum import Enum
from hashlib import blake2b
from pathlib import PurePath

_DEEPEST = 6


def digest(text: str, root: str = "") -> str:
    if len(root) > 1:
        text = text.replace(root, "<root>")
    return blake2b(text.encode(errors="backslashreplace"), digest_size=8).hexdigest()


def spell(value: object, depth: int = 0) -> str:
    """What is not known is spelt by `repr`. If that has an address in it, every test runs."""
    if depth > _DEEPEST or isinstance(value, (str, Enum)):
        return repr(value)
    if isinstance(value, PurePath):
        return repr(str(value))
    if isinstance(value, (list, tuple)):
        return str([spell(part, depth + 1) for part in value])
    if isinstance(value, (set, frozenset)):
        return str(sorted(spell(part, depth + 1) for part in value))
    if isinstance(value, dict):
        return str(sorted(spell(entry, depth + 1) for entry in value.items()))
    if hasattr(value, "__qualname__"):
        return f"{getattr(value, '__module__', '')}.{value.__qualname__}"
    if type(value).__repr__ is object.__repr__:
        return type(value).__qualname__ + spell(getattr(value, "__dict__", None), depth + 1)
    return repr(value)
