"""Finds out what the tracer's raw names stand for, once the tests are over."""

from __future__ import annotations

from ast import literal_eval
from typing import TYPE_CHECKING

from prio_trace.child_log import lines_of
from prio_trace.path_like import PathLike
from prio_trace.project import Project
from prio_trace.system import BUILTINS, os

from .modules import module_files

__builtins__ = BUILTINS

if TYPE_CHECKING:
    from prio_trace.uses import Use

_AS_THEY_ARE = ("imports", "unseen")
# Tests may change the variable.
_FOLDERS_OF_PROGRAMS = os.environ.get("PATH", "").split(os.pathsep)


class Resolver:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._modules = module_files()
        # The links that tests have made, each with whatever it has led to.
        self._links: dict[str, set[str]] = {}
        self._paths: dict[str, list[str]] = {}

    def learn_links(self, uses: list[Use]) -> None:
        for use in uses:
            if use[0] == "links":
                link = os.path.normpath(_spelt(use[1]))
                target = os.path.join(os.path.dirname(link), _spelt(use[2]))
                self._links.setdefault(link, set()).add(os.path.normpath(target))

    def resolve(self, use: Use) -> list[Use]:
        """The same with paths from the root. There are none for what is not the project's."""
        kind, name = use[:2]
        if kind in _AS_THEY_ARE:
            return [use]
        if kind in ("links", "pid"):
            return []
        if kind == "starts":
            return [_unfollowed(name)]
        if kind == "child":
            return self._of_child(name, use[2])
        if kind == "reads_module":
            file = self._modules.get(name, "")
            return self.resolve(("reads_names", file)) if file.endswith(".py") else []
        name = _spelt(name)
        paths = self.paths(name)
        if kind == "unfollowed":
            # Nobody saw what it did.
            return [(whole, path) for path in paths for whole in ("source", "file")]
        if kind == "folder":
            root = self._project.root
            paths = [it for it in paths if os.path.isdir(os.path.join(root, it))]
        else:
            paths = [it for it in paths if it]
        return [(kind, path, *use[2:]) for path in paths]

    def paths(self, name: str) -> list[str]:
        if name not in self._paths:
            found = []
            if name and "\0" not in name:
                found = [self._project.path(it) for it in self._through_links(name)]
            self._paths[name] = list({path for path in found if path is not None})
        return self._paths[name]

    def _through_links(self, name: str) -> set[str]:
        names, pending = {name}, [name] if self._links else []
        # Links may lead in a circle.
        while pending and len(names) < 64:
            whole = folder = pending.pop()
            while folder != os.path.dirname(folder):
                others = {it + whole[len(folder) :] for it in self._links.get(folder, ())}
                pending += others - names
                names |= others
                folder = os.path.dirname(folder)
        return names

    def _of_child(self, log: str, program: str) -> list[Use]:
        try:
            uses = [literal_eval(line) for line in lines_of(log)]
        except (SyntaxError, ValueError):
            uses = []
        if not uses:
            return [_unfollowed(program)]
        self.learn_links(uses)
        return [found for use in uses for found in self.resolve(use)]


def _spelt(name: str | PathLike) -> str:
    return name if isinstance(name, str) else name.spelt()


def _unfollowed(program: str) -> Use:
    """Only an installed program is named. Any other name may be made from a secret."""
    for folder in _FOLDERS_OF_PROGRAMS:
        if os.path.isfile(os.path.join(folder, program)):
            return ("unseen", f"starts `{program}`, which prio cannot follow")
    return ("unseen", "starts a program that prio cannot follow")
