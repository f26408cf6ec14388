"""Starts the tracer in a Python that a test has started, and leaves no other mark on it."""

import os
import sys


def _start():
    # type: () -> None
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    told = os.environ.pop("PRIO_CHILD", "").split("\n", 2)
    os.environ.pop("PYTHONPATH", None)
    if len(told) > 2:
        os.environ["PYTHONPATH"] = told[2]

    before = set(sys.modules)
    sys.path.insert(0, os.path.dirname(os.path.dirname(here)))
    try:
        import prio_trace
        from prio_trace.children import Log
        from prio_trace.project import Project

        project = Project(told[0], [sys.base_prefix, sys.path[0]])
        recorder = prio_trace.Recorder(project, set(), is_flat=True)
        prio_trace.start(recorder, os.path.dirname(told[1]))
        recorder.flatten(Log(told[1]))
    except Exception:  # noqa: BLE001, S110 (with no log, the test is always kept)
        pass
    del sys.path[0]
    # A test may check what importing its package loads. These two hold the tracer's hooks.
    for name in set(sys.modules) - before - {"threading", "_posixsubprocess"}:
        del sys.modules[name]


_start()
_own = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = _own
