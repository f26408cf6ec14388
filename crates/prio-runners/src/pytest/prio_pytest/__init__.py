"""prio's pytest plugin. It is loaded from a temporary folder, and prints nothing."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import pytest


@contextmanager
def _keeping_bytecode() -> Iterator[None]:
    """The plugin's own goes to prio's cache, so PYTHONDONTWRITEBYTECODE need not slow each run."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, False
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


with _keeping_bytecode():
    from .exchange import Exchange
    from .wrappers import Around, wrapper

_OLDEST_PYTHON = (3, 9)
_PYTEST_MAJORS = ("7", "8", "9")


def _steerable_exchange() -> Exchange | None:
    """None also in a pytest that a test runs in this very process."""
    exchange = Exchange.take_from_environment()
    is_known = pytest.__version__.split(".")[0] in _PYTEST_MAJORS
    if exchange is None or (is_known and sys.version_info[:2] >= _OLDEST_PYTHON):
        return exchange
    found = f"pytest {pytest.__version__} on Python {sys.version.split()[0]}"
    known = "pytest 7 to 9 on Python 3.9 or later"
    exchange.log("warning", f"prio steers {known}, so {found} ran unchanged")
    return None


_exchange = _steerable_exchange()
_undoing = None
if _exchange and _exchange.is_trial:
    with _exchange.guard("so a trial may have written over the run's reports"):
        from .undoing import Undoing

        _undoing = Undoing(_exchange)

_meter = None
if _exchange and _exchange.wants_coverage:
    with _exchange.guard("so no coverage is recorded"):
        from .measuring import start

        # Now, before any other plugin or conftest.py can import the code under test.
        _meter = start(_exchange)

_is_cheap = sys.version_info >= (3, 12)
_traces = _exchange and (
    _exchange.tracing == "always" or _exchange.tracing == "if_cheap" and _is_cheap
)

_start = None
if _exchange and (_traces or _exchange.selects):
    with _exchange.guard("so every test ran"), _keeping_bytecode():
        from .start import start_of

        _start = start_of(_exchange)

_tracing = None
if _exchange and _traces and _start:
    with _exchange.guard("so no traces are recorded"), _keeping_bytecode():
        from .tracing import Tracing

        _tracing = Tracing(_exchange)


@wrapper(tryfirst=True)
def pytest_load_initial_conftests() -> Around:
    try:
        return (yield)
    except Exception:
        if _exchange:
            _exchange.log("unowned", "loading")
        raise


@wrapper(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Around:
    """Encloses the whole session, with the checks that follow its end."""
    exchange = _exchange
    if exchange is None:
        return (yield)
    with _keeping_bytecode():
        from .verdict import Verdict
    verdict, trial = Verdict(exchange), None
    with exchange.guard("and pytest went on"):
        if exchange.is_trial:
            from .trial import Trial

            trial = Trial(config)
        _add(config, {"verdict": verdict, "trial": trial, "undoing": _undoing})
        verdict.begin(config)
    try:
        status = yield
    except BaseException:
        exchange.log("unowned", "running")
        raise
    if exchange.is_worker:
        return status
    with exchange.guard("and pytest went on"):
        verdict.end(config, status)
    return trial.status(status) if trial else status


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    global _exchange
    exchange, _exchange = _exchange, None
    if exchange is not None:
        with exchange.guard("so every test ran"), _keeping_bytecode():
            _register(exchange, config)


def _register(exchange: Exchange, config: pytest.Config) -> None:
    from .fixtures import SharedFixtures
    from .listing import Listing
    from .ordering import Ordering
    from .results import Results

    home = os.path.dirname(os.path.dirname(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != home]

    environment = None
    if _start:
        from .environment import Environment

        environment = Environment(exchange, config, _start)
    elif exchange.selects:
        return  # With no environment to compare, traces would vouch for too much.
    listing = Listing(exchange, config, environment)
    skipping = None
    if exchange.skips and listing.takes_whole_files and not listing.is_filtered:
        from .skipping import Skipping

        skipping = Skipping(exchange, listing.before_collection)
    results = Results(exchange, listing, _meter)
    watchers = [results.watch]
    if _tracing:
        _tracing.test_id = listing.test_id
        watchers.insert(0, _tracing.watch)
    # The listing lacks a skipped file's fixtures, and those that a test asks for only as it runs.
    watches_always = bool(skipping or _tracing or _meter)
    plugins = {
        "listing": listing,
        "ordering": Ordering(exchange, config, listing, skipping),
        "results": results,
        "fixtures": SharedFixtures(watchers, lambda: watches_always or listing.has_setups),
        "skipping": skipping,
        "coverage": _meter,
        "tracing": _tracing,
    }
    _add(config, plugins)


def _add(config: pytest.Config, plugins: Mapping[str, object]) -> None:
    for name, plugin in plugins.items():
        if plugin:
            config.pluginmanager.register(plugin, f"prio-{name}")
