"""What the tests run in, other than the project's code."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from prio_trace.uses import Use

# pytest's own options that can change a test's result. The others choose tests, or report on them.
_DECISIVE = ("assertmode", "importmode", "noconftest", "override_ini", "pythonwarnings", "runxfail")
_OWN_GROUPS = ("collect", "debugconfig", "general", "logging", "terminal reporting")
# Words in the names of other plugins, or of their options, that do no more than that either.
_HARMLESS = (
    "allure cov html json junit log prio random report seed split sugar testmon warnings xdist"
)
_SECTIONED = ("pyproject.toml", "setup.cfg", "tox.ini")
_WHOLE = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")


def describe(config: pytest.Config, root: str) -> dict[str, Any]:
    plugins = {dist.project_name for _, dist in config.pluginmanager.list_plugin_distinfo()}
    name, (major, minor, patch) = sys.implementation.name, sys.version_info[:3]
    flags = [sys.flags.optimize, sys.flags.dev_mode, sys.flags.bytes_warning, *sys.warnoptions]
    return {
        "interpreter": f"{name} {major}.{minor} on {sys.platform}",
        "settings": {
            "the interpreter": f"{name} {major}.{minor}.{patch} {sys.platform} {flags}",
            "the set of pytest's plugins": str(sorted(filter(_matters, plugins))),
            "the command's options": _options(config).replace(root, ""),
        },
        "package_folders": [folder for folder in sys.path if isinstance(folder, str)],
    }


def configuration(config: pytest.Config) -> list[Use]:
    """The files in which pytest's settings stand, or would if they were there."""
    files = {config.rootpath / name for name in _SECTIONED + _WHOLE} | {config.inipath}
    paths = [str(file) for file in files if file]
    return [("section", it, "pytest") if it.endswith(_SECTIONED) else ("file", it) for it in paths]


def _matters(name: str) -> bool:
    return not any(word in name.lower() for word in _HARMLESS.split())


def _options(config: pytest.Config) -> str:
    parser = config._parser
    groups = [it for it in parser._groups if it.name not in _OWN_GROUPS and _matters(it.name)]
    added = {option.dest for group in [*groups, parser._anonymous] for option in group.options}
    names = {*filter(_matters, added), *_DECISIVE} - {"file_or_dir"}
    values = {name: getattr(config.option, name, None) for name in sorted(names)}
    plain = {
        name: it for name, it in values.items() if it and isinstance(it, (int, float, str, list))
    }
    return f"{plain} {os.environ.get('DJANGO_SETTINGS_MODULE')}"
