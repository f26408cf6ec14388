"""Which definitions the names of fixtures resolve to, as settings that tests read."""

from __future__ import annotations

from collections.abc import Iterable
from json import dumps, loads
from typing import TYPE_CHECKING, Any

import pytest
from prio_trace.system import BUILTINS, append, os, read

from .spelling import digest

__builtins__ = BUILTINS

if TYPE_CHECKING:
    Fixture = pytest.FixtureDef[Any]
    # By the path of the file whose tests they are about, or else "".
    SettingsByFile = dict[str, dict[str, str]]


def settings_read_by(item: pytest.Item, used: Iterable[Fixture]) -> list[str]:
    """`used` are its fixtures, with those that were only asked for as it ran."""
    names = [_of_test(item)]
    declared = _declared(item)
    for fixture in used:
        if fixture.argname not in declared and fixture.argname != "request":
            names += [_of_definition(fixture), _of_overrides(item)]
    return names


def settings_of(items: Iterable[pytest.Item]) -> SettingsByFile:
    by_file: SettingsByFile = {}
    overridden: list[Fixture] = []
    known = None
    for item in items:
        if not by_file:
            by_file[""] = {}
            for same in _definitions(item.session).values():
                by_file[""].update({_of_definition(fixture): _spelt(fixture) for fixture in same})
                if len(same) > 1:
                    overridden += same
        # The cases of a parametrized test have one record of their fixtures.
        fixtures = getattr(item, "_fixtureinfo", item)
        if fixtures is known:
            continue
        known = fixtures
        settings = by_file.setdefault(str(item.path), {})
        resolved = [list(map(_spelt, same)) for same in _declared(item).values()]
        settings[_of_test(item)] = digest(str(resolved))
        if _of_overrides(item) not in settings:
            settings[_of_overrides(item)] = _overrides(item, overridden)
    return by_file


class Remembered:
    """The settings of the last collection. They stand in for those of the files that are not
    loaded. A wrong or a missing one differs from the traces', and so has its file loaded."""

    def __init__(self, cache: str) -> None:
        self._cache = cache
        self._file = os.path.join(cache, "fixtures.json")
        try:
            self._saved: SettingsByFile = dict(loads(read(self._file)))
        except (OSError, TypeError, ValueError):
            self._saved = {}
        self._by_file = self._saved

    def update(self, collected: SettingsByFile) -> None:
        by_file = {file: own for file, own in self._by_file.items() if os.path.exists(file)}
        by_file.update(collected)
        # The files that are not loaded define fixtures too.
        by_file[""] = {**self._by_file.get("", {}), **collected.get("", {})}
        self._by_file = by_file

    def save(self) -> None:
        if self._by_file == self._saved:
            return
        draft = f"{self._file}.{os.getpid()}"
        try:
            if not os.path.isdir(self._cache):
                os.mkdir(self._cache)
            append(draft, dumps(self._by_file).encode())
            os.replace(draft, self._file)
        except OSError:
            pass  # More files are loaded next time.

    def settings(self) -> dict[str, str]:
        return flattened(self._by_file)


def flattened(by_file: SettingsByFile) -> dict[str, str]:
    return {name: value for own in by_file.values() for name, value in own.items()}


def _definitions(session: pytest.Session) -> dict[str, list[Fixture]]:
    """All that are known, by name. Newer versions of pytest keep them by their place too."""
    manager = vars(session._fixturemanager)
    if "_arg2fixturedefs" in manager:
        return dict(manager["_arg2fixturedefs"])
    definitions: dict[str, list[Fixture]] = {}
    for table in (manager["_arg2node2fixturedefs"], manager.get("_arg2nodeid2fixturedefs", {})):
        for name, by_place in table.items():
            for fixtures in by_place.values():
                definitions.setdefault(name, []).extend(fixtures)
    return definitions


def _declared(item: pytest.Item) -> dict[str, list[Fixture]]:
    return getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})


def _overrides(item: pytest.Item, overridden: list[Fixture]) -> str:
    """The fixtures of which `item` can see more than one of the same name."""
    seen: dict[str, list[str]] = {}
    for fixture in overridden:
        place = fixture.baseid
        if place in ("", ".") or item.nodeid.startswith((place + "/", place + "::")):
            seen.setdefault(fixture.argname, []).append(_spelt(fixture))
    return digest(str(sorted(entry for entry in seen.items() if len(entry[1]) > 1)))


def _spelt(fixture: Fixture) -> str:
    function = fixture.func
    home = f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', '')}"
    return f"{fixture.argname} {fixture.scope} {home}"


def _of_test(item: pytest.Item) -> str:
    return (
        f"the set of fixtures of `{_parent_of(item)}::{getattr(item, 'originalname', item.name)}`"
    )


def _of_overrides(item: pytest.Item) -> str:
    return f"the set of overridden fixtures in `{_parent_of(item)}`"


def _of_definition(fixture: Fixture) -> str:
    return f"the fixture `{fixture.argname}` of `{fixture.baseid or '.'}`"


def _parent_of(item: pytest.Item) -> str:
    return item.parent.nodeid if item.parent else ""
