"""What the process was started with, before a conftest.py or a test has altered it."""

from __future__ import annotations

import os
import sys
from dataclasses import asdict, dataclass
from json import dumps, loads

from prio_trace.system import append, read

from . import setting_names
from .exchange import Exchange
from .spelling import digest

# Python or the C library reads these where no tracer sees it.
_READ_FROM_C = (
    *("DYLD_LIBRARY_PATH", "LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES"),
    *("LC_MONETARY", "LC_NUMERIC", "LC_TIME", "PYTHONINTMAXSTRDIGITS", "PYTHONIOENCODING"),
    *("PYTHONUTF8", "PYTHONWARNDEFAULTENCODING", "TZ"),
)


@dataclass
class Start:
    settings: dict[str, str]
    settings_if_read: dict[str, str]


def start_of(exchange: Exchange) -> Start:
    """A worker of xdist goes by its controller, which has altered what the worker inherits."""
    file = exchange.file("start.json")
    if exchange.is_worker:
        return Start(**loads(read(file)))
    variables = _variables(exchange)
    lasting = [entry for entry in variables.items() if not setting_names.is_passing(entry[0])]
    if_read = {setting_names.of_variable(name): value for name, value in variables.items()}
    if_read[setting_names.ALL_VARIABLES] = digest(str(sorted(lasting)))
    settings = {
        "the working folder": _spelt(os.getcwd(), exchange.root),
        "the import path": _import_path(exchange),
        "the locale or the time zone": str([variables.get(name) for name in _READ_FROM_C]),
    }
    start = Start(settings, if_read)
    append(file, dumps(asdict(start)).encode())
    return start


def _variables(exchange: Exchange) -> dict[str, str]:
    """The digest of each."""
    values = dict(os.environ)
    if "PATH" in values:
        # For a script, prio puts a folder of its own there, which is another in each run.
        own = os.path.join(os.path.dirname(exchange.home), "prio-")
        folders = values["PATH"].split(os.pathsep)
        values["PATH"] = os.pathsep.join(folder for folder in folders if not folder.startswith(own))
    return {name: digest(value, exchange.root) for name, value in values.items()}


def _import_path(exchange: Exchange) -> str:
    folders = []
    for entry in sys.path:
        is_there = isinstance(entry, str) and os.path.exists(entry or ".")
        if is_there and not entry.startswith(exchange.home):
            folders.append(_spelt(entry, exchange.root))
    return str(list(dict.fromkeys(folders)))


def _spelt(folder: str, root: str) -> str:
    """The same in another checkout, and with Python installed elsewhere."""
    folder = os.path.realpath(folder)
    if os.path.basename(folder) in ("site-packages", "dist-packages"):
        return "<packages>"
    homes = {
        os.path.realpath(sys.base_prefix): "<python>",
        os.path.realpath(sys.prefix): "<python>",
    }
    homes[root] = "<root>"
    for home in sorted(homes, key=len, reverse=True):
        if (folder + os.sep).startswith(home + os.sep):
            return homes[home] + folder[len(home) :]
    try:
        return os.path.relpath(folder, root)
    except ValueError:
        return folder  # It is on another drive.
