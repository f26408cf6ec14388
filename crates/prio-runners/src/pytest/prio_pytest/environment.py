"""What the tests run in, other than the project's code."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pytest
from prio_trace.system import read

from . import resolution, setting_names
from .exchange import Exchange
from .options import options_of, plugins_of, settings_of
from .spelling import digest, spell
from .start import Start

if TYPE_CHECKING:
    from prio_trace.uses import Use

_SECTIONED = ("pyproject.toml", "setup.cfg", "tox.ini")
_WHOLE = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")


class Environment:
    """The `environment` of a listing."""

    def __init__(self, exchange: Exchange, config: pytest.Config, start: Start) -> None:
        self._root = exchange.root
        self._config = config
        self._start = start
        self._remembered = resolution.Remembered(exchange.cache)

    def before_collection(self) -> dict[str, Any]:
        return self._with_fixtures(self._remembered.settings())

    def of(self, items: Iterable[pytest.Item], *, lacks_files: bool) -> dict[str, Any]:
        collected = resolution.settings_of(items)
        self._remembered.update(collected)
        remembered = self._remembered.settings() if lacks_files else {}
        return self._with_fixtures({**remembered, **resolution.flattened(collected)})

    def remember(self) -> None:
        self._remembered.save()

    def _with_fixtures(self, fixtures: dict[str, str]) -> dict[str, Any]:
        environment = _describe(self._config, self._root, self._start)
        environment["settings_if_read"].update(fixtures)
        return environment


def _describe(config: pytest.Config, root: str, start: Start) -> dict[str, Any]:
    name, (major, minor, patch) = sys.implementation.name, sys.version_info[:3]
    flags = [sys.flags.optimize, sys.flags.dev_mode, sys.flags.bytes_warning, *sys.warnoptions]
    folders = [folder for folder in sys.path if isinstance(folder, str)]
    return {
        "interpreter": f"{name} {major}.{minor} on {sys.platform}",
        "settings": {
            **start.settings,
            "the interpreter": f"{name} {major}.{minor}.{patch} {sys.platform} {flags}",
            "the set of pytest's plugins": str(plugins_of(config)),
            "the command's options": digest(spell(options_of(config)), root),
            "pytest's configuration": digest(spell([config.rootpath, settings_of(config)]), root),
        },
        "settings_if_read": {**start.settings_if_read, **_distributions(folders)},
        "package_folders": folders,
    }


def configuration(config: pytest.Config) -> list[Use]:
    """The files in which pytest's settings stand, or would if they were there."""
    files = {config.rootpath / name for name in _SECTIONED + _WHOLE} | {config.inipath}
    paths = [str(file) for file in files if file]
    return [("section", it, "pytest") if it.endswith(_SECTIONED) else ("file", it) for it in paths]


def _distributions(folders: list[str]) -> dict[str, str]:
    """What `importlib.metadata` can tell: the version of each, and the entry points of all."""
    settings: dict[str, str] = {}
    entry_points = set()
    for folder in folders:
        for name in _names_in(folder):
            if name.endswith((".dist-info", ".egg-info")) and not name.startswith("prio_run-"):
                settings.setdefault(setting_names.of_distribution(name), name)
                entry_points.add(_text_of(os.path.join(folder, name, "entry_points.txt")))
    settings[setting_names.ENTRY_POINTS] = digest(str(sorted(entry_points - {b""})))
    return settings


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder or "."))
    except OSError:
        return []


def _text_of(file: str) -> bytes:
    try:
        return read(file)
    except OSError:
        return b""
