"""The file to which one process of pytest appends what happens, a line of JSON for each event."""

from __future__ import annotations

from json.encoder import encode_basestring_ascii

from prio_trace.system import BUILTINS, os

__builtins__ = BUILTINS

# A log that lacks events is made read-only, which takes no free space.
_WHOLE, _INCOMPLETE = 0o600, 0o400
_APPENDING = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)


class Log:
    def __init__(self, path: str) -> None:
        self._path = path
        self._descriptor = -1
        self._size = 0
        self._unwritten = bytearray()
        self._is_incomplete = False
        self._running: str | None = None
        self._flush()

    def add(self, kind: str, details: object) -> None:
        """An event that comes while a test runs is written when that has ended."""
        self._unwritten += f'{{"{kind}":{_spelt(details)}}}\n'.encode()
        if self._running is None:
            self._flush()

    def start_test(self, test: str) -> None:
        self._running = encode_basestring_ascii(test)
        self._unwritten += f'{{"started":{self._running}}}\n'.encode()
        self._flush()

    def end_test(self, ending: str | None, seconds: float, clock: int) -> None:
        test, self._running = self._running, None
        if test and ending:
            line = f'{{"finished":[{test},"{ending}",{seconds:.6f},{clock}]}}\n'
            self._unwritten += line.encode()
        elif test:
            self._unwritten += f'{{"abandoned":{test}}}\n'.encode()
        self._flush()

    def _flush(self) -> None:
        """At once, so that no crash loses a test that has finished. What does not fit on the disk
        is tried again with the next event."""
        try:
            if not self._is_open():
                self._open()
            while self._unwritten:
                written = os.write(self._descriptor, self._unwritten)
                self._size += written
                del self._unwritten[:written]
        except OSError:
            self._mark(is_incomplete=True)
            return
        if self._is_incomplete:
            self._mark(is_incomplete=False)

    def _is_open(self) -> bool:
        """A test may have closed every descriptor, and have got this one again for its own file."""
        try:
            return os.lseek(self._descriptor, 0, os.SEEK_CUR) == self._size
        except OSError:
            return False

    def _open(self) -> None:
        self._mark(is_incomplete=False)
        self._descriptor = os.open(self._path, _APPENDING, _WHOLE)
        self._size = os.lseek(self._descriptor, 0, os.SEEK_END)

    def _mark(self, *, is_incomplete: bool) -> None:
        if is_incomplete == self._is_incomplete:
            return
        try:
            os.chmod(self._path, _INCOMPLETE if is_incomplete else _WHOLE)
        except OSError:
            return  # There is no log at all, which prio sees too.
        self._is_incomplete = is_incomplete


def _spelt(value: object) -> str:
    """As JSON, without the encoder of `json`, which a fixture may have replaced."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, list):
        return "[" + ",".join(map(_spelt, value)) + "]"
    if isinstance(value, dict):
        fields = (f"{_spelt(name)}:{_spelt(field)}" for name, field in value.items())
        return "{" + ",".join(fields) + "}"
    return "null" if value is None else str(value).lower()
