"""Puts the tracer's hooks in place."""

from __future__ import annotations

import sys

from .calls import watch_calls
from .children import Children
from .files import watch_files
from .recorder import Recorder
from .variables import watch_variables

# sys.monitoring costs a few percent. Older versions need sys.setprofile, which costs far more.
IS_CHEAP = sys.version_info >= (3, 12)


def start(recorder: Recorder, folder: str) -> Children:
    """Traces from now on. Child processes leave their traces in `folder`."""
    children = Children(recorder, folder)
    if sys.version_info >= (3, 12):
        from .monitoring import Monitor

        recorder.source = Monitor(recorder)
    else:
        from .profiling import Profiler

        recorder.source = Profiler(recorder)
    watch_calls(recorder)
    watch_variables(recorder)
    watch_files(recorder, children)
    return children
