"""What the tracer has found out about the run as a whole."""

from __future__ import annotations

import sys
from typing import Any

from prio_trace import frameworks
from prio_trace.project import Project
from prio_trace.system import BUILTINS

from .modules import module_files

__builtins__ = BUILTINS

# Python searches for these before the tracer starts.
_SOUGHT_AT_START = ("sitecustomize", "usercustomize")


def insight_of(project: Project, facts: dict[str, set[Any]]) -> dict[str, Any]:
    files = module_files()
    known = []
    for package in frameworks.VERSIONS:
        if frameworks.is_known(package) and project.path(files.get(package, "")) is None:
            known.append(package)
    sought = {name for name in list(sys.modules) if "." not in name}.union(_SOUGHT_AT_START)
    for name in facts["sought"]:
        if not _is_settled(name, files):
            sought.add(name.rpartition(".")[2])
    return {"frameworks": known, "served": sorted(facts["served"]), "sought": sorted(sought)}


def _is_settled(name: str, files: dict[str, str]) -> bool:
    """Whether the module was found in its package's one folder, so that no other file can be it."""
    package = name.rpartition(".")[0]
    if name not in files or package not in files:
        return False
    folders = vars(sys.modules[package]).get("__path__")
    return type(folders) is list and len(folders) == 1
