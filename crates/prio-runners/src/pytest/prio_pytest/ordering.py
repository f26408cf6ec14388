"""Asks prio for a plan, and puts the collected tests in its order."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

from .exchange import Exchange
from .listing import Listing, has_ties
from .snapshots import spare_unused
from .wrappers import Around, wrapper

if TYPE_CHECKING:
    from .skipping import Skipping


class Ordering:
    def __init__(
        self, exchange: Exchange, config: pytest.Config, listing: Listing, skipping: Skipping | None
    ) -> None:
        self._exchange = exchange
        self._config = config
        self._listing = listing
        self._skipping = skipping
        self._is_at_work = False
        self._is_partial: bool | None = None

    # The outermost wrapper has the last word, after -k, -m and other plugins.
    @wrapper(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Around:
        if self._is_at_work:
            return (yield)
        self._is_at_work, guard = True, self._exchange.guard("so every test ran")
        try:
            with guard:
                self._collect_what_may_be_needed(items)
                self._listing.name(items)
            result, plan = (yield), None
            with guard:
                plan = None if guard.has_warned else self._ask(items)
            items += self._collect_what_is_needed(session, plan)
            with guard:
                if plan:
                    self._arrange(items, plan)
            return result
        finally:
            self._is_at_work = False

    def _collect_what_may_be_needed(self, items: list[pytest.Item]) -> None:
        skipping = self._skipping
        if (
            skipping
            and skipping.skipped
            and (has_ties(items) or skipping.leaves_an_edit_unloaded())
        ):
            items += skipping.collect_after_all()
            skipping.restore_order(items)

    def _ask(self, items: list[pytest.Item]) -> dict[str, Any] | None:
        self._listing.name(items)
        skipped = self._skipping.skipped if self._skipping else {}
        plan = self._exchange.ask_for_plan(self._listing.of(items, skipped))
        self._listing.remember()
        return plan

    def _collect_what_is_needed(
        self, session: pytest.Session, plan: dict[str, Any] | None
    ) -> list[pytest.Item]:
        """The tests of the skipped files, unless the plan leaves out every one of them."""
        if not self._skipping:
            return []
        left_out = set(plan.get("left_out", ()) if plan else ())
        if all(map(left_out.issuperset, self._skipping.skipped.values())):
            return []
        late = self._skipping.collect_after_all()
        self._listing.name(late)
        config = self._config
        config.hook.pytest_collection_modifyitems(session=session, config=config, items=late)
        return late

    def _arrange(self, items: list[pytest.Item], plan: dict[str, Any]) -> None:
        test_id, left_out = self._listing.test_id, set(plan["left_out"])
        self._is_partial = bool(left_out)
        ranks = {test: rank for rank, test in enumerate(plan["order"])}
        dropped = [item for item in items if test_id(item) in left_out] if left_out else []
        kept = [item for item in items if test_id(item) not in left_out] if left_out else items
        items[:] = sorted(kept, key=lambda item: ranks.get(test_id(item), -1))
        if dropped:
            self._config.hook.pytest_deselected(items=dropped)

    # Before the snapshot tools, some of which ask to be first.
    @wrapper(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Around:
        is_partial = False
        with self._exchange.guard("and pytest went on"):
            is_partial = self._has_left_out_tests()
            if is_partial:
                spare_unused(self._config)
        result = yield
        if is_partial and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK
        return result

    def _has_left_out_tests(self) -> bool:
        if self._is_partial is not None:
            return self._is_partial
        # xdist's controller collects nothing, and has only its workers' plan to go by.
        plan = self._exchange.plan()
        return bool(plan and plan["left_out"])

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self) -> None:
        self._exchange.pass_on()

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> object:
        with self._exchange.guard("so xdist handed out the tests"):
            is_chunked = config.getoption("maxschedchunk", None)
            if (config.getoption("dist") == "load" and not is_chunked) or self._exchange.is_trial:
                from .scheduler import BatchScheduling

                return BatchScheduling(config, log, self._exchange)
        return None
