"""prio's pytest plugin. It is loaded with -p from a temporary folder, and prints nothing.

Rewriting its asserts would take longer than all its work: PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import os
import sys

import pytest

from .exchange import Exchange
from .ordering import Ordering
from .results import Results

# None in a pytest that a test runs in this very process.
_exchange = Exchange.take_from_environment()
_meter = None
if _exchange and _exchange.wants_coverage:
    from .measuring import start

    # Now, before any other plugin or conftest.py can import the code under test.
    _meter = start(_exchange)


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    global _exchange
    exchange, _exchange = _exchange, None
    if exchange is None:
        return
    home = os.path.dirname(os.path.dirname(__file__))
    sys.path[:] = [folder for folder in sys.path if folder != home]

    ordering = Ordering(exchange, config)
    config.pluginmanager.register(ordering, "prio-ordering")
    config.pluginmanager.register(Results(exchange, ordering, _meter), "prio-results")
    if _meter:
        config.pluginmanager.register(_meter, "prio-coverage")
