"""Prints the microseconds that a callable adds to a case, on one thread and then on two.

The subject has the size of space and no coverage, so that little else takes time.
"""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
import prio_study as ps

TESTS, SUITES, VERSIONS = 160, 50, 10
ORDER = np.arange(TESTS)
SUBJECT = ps.Subject(
    "plain",
    ps.Evidence(np.ones(TESTS)),
    ps.Faults(np.eye(TESTS, VERSIONS)),
    versions={str(it): ps.Version([it]) for it in range(VERSIONS)},
    suites={str(it): ORDER for it in range(SUITES)},
)


def as_given(_evidence: ps.Evidence) -> Any:
    return ORDER


def seconds(technique: str | Callable[[ps.Evidence], Any], threads: int) -> float:
    start = time.perf_counter()
    ps.study(SUBJECT, technique, seeds=0, threads=threads)
    return time.perf_counter() - start


for count in (1, 2):
    added = median(seconds(as_given, count) - seconds("fastest-first", count) for _ in range(21))
    print(added * 1e6 / (SUITES * VERSIONS))
