"""Tells which files outside the repository count: code that no installer has put there, as after
`pip install -e ../lib`, and the data beside that."""

from __future__ import annotations

import sys

from prio_trace.frames import is_standard
from prio_trace.project import Project
from prio_trace.system import BUILTINS, os

__builtins__ = BUILTINS


class Outside:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._installed = tuple(_folders_with_distributions())
        self._folders_of_code: set[str] = set()

    def path_of_code(self, name: str) -> str | None:
        project = self._project
        if project.within_installed(name) is not None or name.startswith(self._installed):
            return None
        real = os.path.realpath(name)
        is_pythons = is_standard(name) or real.startswith(project.others)
        if is_pythons or real.startswith(project.root + os.sep) or not os.path.isfile(real):
            return None
        folder = os.path.dirname(name) + os.sep
        # A folder above the repository holds much else.
        if not project.root.startswith(folder):
            self._folders_of_code.add(folder)
        return self._from_root(real)

    def path_of_data(self, name: str) -> str | None:
        for folder in self._folders_of_code:
            if name.startswith(folder) and "__pycache__" not in name:
                return self._from_root(os.path.realpath(name))
        return None

    def _from_root(self, name: str) -> str | None:
        try:
            return os.path.relpath(name, self._project.root).replace(os.sep, "/")
        except ValueError:
            return None  # It is on another drive.


def _folders_with_distributions() -> list[str]:
    """Such as those that `pip install --target` fills. prio compares their packages' records."""
    folders = []
    for folder in sys.path:
        try:
            if type(folder) is str and any(it.endswith(".dist-info") for it in os.listdir(folder)):
                folders.append(os.path.abspath(folder) + os.sep)
        except OSError:
            continue
    return folders
