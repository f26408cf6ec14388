"""Private copies of `os`, `os.path` and the built-ins, taken before any test can replace them.

A mock or a fake file system may stay in place between tests, and after the last one. Those that
search the loaded modules for things to replace do not look into these copies. A module that sets
`__builtins__ = BUILTINS` takes `len`, `isinstance` and the others from here too.
"""

from __future__ import annotations

import builtins
import genericpath
import os as _public_os
import sys
from types import FunctionType, SimpleNamespace

__all__ = ["BUILTINS", "address", "append", "os", "read"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BUILTINS: Any = dict(vars(builtins))
__builtins__ = BUILTINS

# It tells live objects apart as `id` does, which calls the audit hook each time.
address = object.__hash__

_ENCODING = (sys.getfilesystemencoding(), sys.getfilesystemencodeerrors())


def _decode(name: str | bytes) -> str:
    name = os.fspath(name)
    return name if isinstance(name, str) else name.decode(*_ENCODING)


def _encode(name: str | bytes) -> bytes:
    name = os.fspath(name)
    return name if isinstance(name, bytes) else name.encode(*_ENCODING)


def _copy_of_os() -> SimpleNamespace:
    copy = SimpleNamespace(**vars(_public_os))
    copy.fsdecode, copy.fsencode = _decode, _encode
    # The functions of os.path call each other, and those of os, through their globals.
    names = {**vars(genericpath), **vars(_public_os.path), "os": copy, "__builtins__": BUILTINS}
    for name, value in list(names.items()):
        if type(value) is FunctionType and value.__closure__ is None:
            function = FunctionType(value.__code__, names, name, value.__defaults__)
            function.__kwdefaults__ = value.__kwdefaults__
            names[name] = function
    copy.path = SimpleNamespace(**names)
    return copy


if TYPE_CHECKING:
    import os
else:
    os = _copy_of_os()

_BINARY = getattr(os, "O_BINARY", 0)


def read(path: str, at_most: int | None = None) -> bytes:
    file = os.open(path, os.O_RDONLY | _BINARY)
    try:
        if at_most is not None:
            return os.read(file, at_most)
        return b"".join(iter(lambda: os.read(file, 1 << 16), b""))
    finally:
        os.close(file)


def append(path: str, data: bytes) -> None:
    file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | _BINARY, 0o600)
    try:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(file, rest) :]
    finally:
        os.close(file)
