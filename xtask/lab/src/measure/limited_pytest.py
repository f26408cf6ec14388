"""Runs pytest in FOLDER with its output in LOG, for at most SECONDS (0 for no limit).

A seeded fault can loop forever, and fill the memory while it does.
"""

import contextlib
import os
import resource
import signal
import sys

MEMORY_BYTES = 4 << 30


def main(folder: str, log: str, seconds: str, *arguments: str) -> None:
    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output, stream.fileno())
    os.chdir(folder)
    with contextlib.suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    # The alarm outlives the exec, and ends the process.
    signal.alarm(int(seconds))
    # With a fixed seed, sets of strings iterate in the same order in every run.
    environment = {**os.environ, "PYTHONHASHSEED": "0"}
    os.execve(sys.executable, [sys.executable, "-m", "pytest", *arguments], environment)


main(*sys.argv[1:])
