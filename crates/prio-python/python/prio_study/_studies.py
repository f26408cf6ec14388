"""The studies and replay, with techniques of your own beside the built-in ones."""

from __future__ import annotations

import copy
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PureWindowsPath
from typing import TypeAlias

from . import _native
from ._histories import History
from ._reports import Report
from ._subjects import Subject
from ._techniques import FOR_HISTORIES, Techniques, entry, named

_Path: TypeAlias = str | os.PathLike[str]
_MAX_SEEDS = 1000


def study(
    subjects: Subject | _Path | Iterable[Subject | _Path],
    techniques: Techniques = (),
    *,
    all_techniques: bool = False,
    real_faults: bool = False,
    seed: int = 1,
    seeds: int = 10,
    without_change: bool = False,
    without_fault_index: bool = False,
    threads: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Runs both papers' studies on a subject, or on several and compares them, as `prio study` does.

    `techniques` join the 2001 paper's own on the same draws, and `all_techniques` adds every
    built-in one that a subject has the evidence for. A technique is a name in `TECHNIQUES`, or a
    callable that takes `Evidence` and returns the number of every test, best first. Cases come in
    no fixed order and from several threads, so a callable must keep nothing between them.

    The papers' claims are judged again with each seed from 1 to `seeds`; 0 is quickest. The two
    `without` flags hide that evidence from the techniques. `progress` shows in a terminal or a
    notebook unless it is given.

    `real_faults` runs the study of real faults in place of the papers', on those subjects that
    have real faults and measured costs.
    """
    if real_faults and (without_change or without_fault_index):
        raise ValueError("the study of real faults withholds no evidence")
    if not 0 <= seeds <= _MAX_SEEDS:
        raise ValueError(f"`seeds` must be from 0 to {_MAX_SEEDS}")
    given = [subjects] if isinstance(subjects, (Subject, str, os.PathLike)) else subjects
    loaded = [it if isinstance(it, Subject) else Subject.load(it) for it in given]
    names = _distinct([subject.name for subject in loaded], "subject")
    entries = [entry(*pair) for pair in named(techniques).items()]
    choices = {
        "seed": seed,
        "seeds": seeds,
        "real_faults": real_faults,
        "all_techniques": all_techniques,
        "without_change": without_change,
        "without_fault_index": without_fault_index,
        "threads": threads or 0,
    }
    with _progress("cases", progress) as show:
        return _report(names, _native.study([it._native for it in loaded], entries, choices, show))


def replay(
    histories: History | _Path | Iterable[History | _Path],
    techniques: Techniques = FOR_HISTORIES,
    *,
    budgets: Sequence[str] | None = None,
    prices: Mapping[str, float] | None = None,
    warm_up: int = 1,
    seed: int = 0,
    progress: bool | None = None,
) -> Report:
    """Orders each run of a history from the runs before it alone, as `prio replay` does.

    Techniques are as for `study`, and see `Evidence.past`. One with a method
    `learn(evidence, failed, seconds)` hears after each run that it has ordered how that ended. Each
    history gets a copy of such an object, so that nothing carries over from another replay.

    `budgets` are such as `"10%"` or `"5m"`, and `prices` are as for `assess_selection`, in seconds.
    The first `warm_up` runs only go into the tests' past.
    """
    given = [histories] if isinstance(histories, (History, str, os.PathLike)) else histories
    loaded = [it if isinstance(it, History) else History.load(it) for it in given]
    names, chosen = _distinct([history.name for history in loaded], "history"), named(techniques)

    def entries() -> list[_native._Entry]:
        pairs = chosen.items()
        return [
            entry(name, copy.deepcopy(it) if hasattr(it, "learn") else it) for name, it in pairs
        ]

    each = [(history.name, history._native, entries()) for history in loaded]
    priced = [*(prices or {}).items()]
    choices = {"seed": seed, "warm_up": warm_up, "budgets": budgets, "prices": priced}
    with _progress("runs", progress) as show:
        return _report(names, _native.replay(each, choices, show))


def _distinct(names: list[str], what: str) -> list[str]:
    """Each of several gets a folder of its name."""
    if not names:
        raise ValueError(f"there is no {what}")
    for at, name in enumerate(names if len(names) > 1 else []):
        if not name.strip(".") or PureWindowsPath(name).name != name:
            raise ValueError(f"`{name}` cannot name a {what}'s folder")
        if name.lower() in map(str.lower, names[:at]):
            raise ValueError(f"more than one {what} is called `{name}`")
    return names


def _report(names: list[str], outputs: list[_native.Output]) -> Report:
    *each, last = outputs
    return Report(last, {name: Report(output) for name, output in zip(names, each)})


@contextmanager
def _progress(unit: str, is_wanted: bool | None) -> Iterator[Callable[[int, int], None] | None]:
    if is_wanted is None:
        is_wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not is_wanted:
        yield None
        return

    def write(text: str) -> None:
        print(f"{text:32}", end="\r", file=sys.stderr, flush=True)

    try:
        yield lambda done, total: write(f"{done:,} of {total:,} {unit}" if total else "")
    finally:
        write("")
