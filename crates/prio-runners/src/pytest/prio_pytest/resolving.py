"""Finds out what the tracer's raw names stand for, once the tests are over."""

from __future__ import annotations

from ast import literal_eval
from typing import TYPE_CHECKING

from prio_trace.child_log import lines_of
from prio_trace.path_like import PathLike
from prio_trace.project import Project
from prio_trace.system import BUILTINS, os

from . import setting_names
from .modules import module_files
from .outside import Outside

__builtins__ = BUILTINS

if TYPE_CHECKING:
    from prio_trace.uses import Use

_AS_THEY_ARE = ("describes", "imports", "setting", "sought", "unseen")
_OF_DATA = ("exists", "file", "folder", "section", "stat")
# Tests may change the variable.
_FOLDERS_OF_PROGRAMS = os.environ.get("PATH", "").split(os.pathsep)


class Resolver:
    def __init__(self, project: Project, kept: dict[Use, set[Use]]) -> None:
        """`kept` has what libraries have read once, by the use that stands for coming by it."""
        self._project = project
        self._kept = kept
        self._outside = Outside(project)
        self._modules = module_files()
        # The links that tests have made, each with whatever it has led to.
        self._links: dict[str, set[str]] = {}
        # The files and folders that tests have made or written.
        self._made: set[str] = set()
        self._made_parts: dict[str, str | None] = {}
        self._paths: dict[str, list[str]] = {}

    def learn(self, uses: list[Use]) -> None:
        """Takes in what the other uses are resolved by."""
        for use in uses:
            if use[0] in ("links", "makes", "writes"):
                self._made.add(os.path.normpath(_spelt(use[1])))
                self._made_parts.clear()
            if use[0] == "links":
                link = os.path.normpath(_spelt(use[1]))
                target = os.path.join(os.path.dirname(link), _spelt(use[2]))
                self._links.setdefault(link, set()).add(os.path.normpath(target))
        for use in uses:
            if use[0] == "unfollowed":
                self.resolve(use)

    def resolve(self, use: Use) -> list[Use]:
        """The same with paths from the root. There are none for what is not the project's."""
        kind, name = use[:2]
        if kind in _AS_THEY_ARE:
            return [use]
        if kind in ("links", "makes", "pid"):
            return []
        if kind in ("asked_by_library", "distribution", "entry_points", "variable", "variables"):
            return _settings(use)
        if kind == "kept":
            return self._of_kept(use)
        if kind == "starts":
            return [_unfollowed(name)]
        if kind == "child":
            return self._of_child(name, use[2])
        if kind == "reads_module":
            file = self._modules.get(name, "")
            return self.resolve(("reads_names", file)) if file.endswith(".py") else []
        name = _spelt(name)
        if kind in ("extension", "unfollowed"):
            return self._of_unseen_code(kind, name)
        if kind == "served":
            return [(kind, (folder, use[2])) for folder in self.paths(name)]
        if kind in _OF_DATA:
            return self._of_data(kind, name, use[2:])
        return [(kind, path, *use[2:]) for path in self.paths(name) if path]

    def paths(self, name: str) -> list[str]:
        if name not in self._paths:
            found = set()
            if name and "\0" not in name:
                for other in self._through_links(name):
                    path = self._project.path(other)
                    if path is not None and not self._was_temporary(other):
                        found.add(path)
            self._paths[name] = list(found)
        return self._paths[name]

    def _of_unseen_code(self, kind: str, name: str) -> list[Use]:
        """Nobody saw what it did, so all of it counts."""
        paths = self.paths(name)
        if paths and kind == "unfollowed":
            return [(whole, path) for path in paths for whole in ("source", "file")]
        if not paths and name and self._made_part(name) is None:
            outside = self._outside.path_of_code(name)
            return [("file", outside)] if outside else []
        return [("file", path) for path in paths]

    def _of_data(self, kind: str, name: str, details: Use) -> list[Use]:
        if not name or "\0" in name:
            return []
        paths = set(self.paths(name))
        # The way through a link counts as well, since that may come to lead elsewhere.
        as_named = self._project.path_as_named(name)
        if as_named is not None and as_named not in paths and not self._was_temporary(name):
            paths.add(as_named)
        outside = self._outside.path_of_data(name)
        if outside and not paths and self._made_part(name) is None:
            paths.add(outside)
        uses: list[Use] = [(kind, path, *details) for path in paths if path or kind == "folder"]
        # A missing folder has the same list as an empty one.
        if kind == "folder":
            uses += [("exists", path) for path in paths if path]
        return uses

    def _of_kept(self, passing: Use) -> list[Use]:
        uses, pending = {passing}, [passing]
        while pending:
            more = self._kept.get(pending.pop(), set()) - uses
            uses |= more
            pending += [use for use in more if use[0] == "kept"]
        return [found for use in uses if use[0] != "kept" for found in self.resolve(use)]

    def _was_temporary(self, name: str) -> bool:
        """Whether tests have made it, or a folder around it, and deleted that again."""
        made = self._made_part(name)
        while made:
            if not os.path.lexists(made):
                return True
            made = self._made_part(os.path.dirname(made))
        return False

    def _made_part(self, name: str) -> str | None:
        """`name` or the nearest folder around it, if tests have made that."""
        name = os.path.normpath(name)
        if name not in self._made_parts:
            folder = os.path.dirname(name)
            if name == folder or self._project.root.startswith(name + os.sep):
                self._made_parts[name] = None
            elif name in self._made and name != self._project.root:
                self._made_parts[name] = name
            else:
                self._made_parts[name] = self._made_part(folder)
        return self._made_parts[name]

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
        self.learn(uses)
        return [found for use in uses for found in self.resolve(use)]


def _spelt(name: str | PathLike) -> str:
    return name if isinstance(name, str) else name.spelt()


def _settings(use: Use) -> list[Use]:
    kind, name = use
    if kind == "asked_by_library":
        # A plugin, or a library as it loads, reads such a variable only to report it.
        return [] if setting_names.is_passing(name[1]) else _settings(name)
    if kind == "variable":
        return [("setting", setting_names.of_variable(name))]
    if kind == "distribution":
        return [("setting", setting_names.of_distribution(name))]
    is_variables = kind == "variables"
    return [
        ("setting", setting_names.ALL_VARIABLES if is_variables else setting_names.ENTRY_POINTS)
    ]


def _unfollowed(program: str) -> Use:
    """Only an installed program is named. Any other name may be made from a secret."""
    for folder in _FOLDERS_OF_PROGRAMS:
        if os.path.isfile(os.path.join(folder, program)):
            return ("unseen", f"starts `{program}`, which prio cannot follow")
    return ("unseen", "starts a program that prio cannot follow")
