"""Tells the project's files from all others. It asks the file system, so no hook may use it."""

from __future__ import annotations

from .system import BUILTINS, os

__builtins__ = BUILTINS

_INSTALLED = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")
NOT_THE_PROJECTS = frozenset(
    ["__pycache__", ".git", ".hypothesis", ".prio", ".pytest_cache", "node_modules"]
)


class Project:
    def __init__(self, root: str, others: list[str]) -> None:
        """`others` are folders that may lie below the root, such as the interpreter's own."""
        self.root = root
        self.others = tuple(
            os.path.realpath(it) + os.sep for it in others if not root.startswith(it)
        )
        self._start = os.getcwd()
        self._real: dict[str, str] = {}
        self._homes: dict[str, list[str]] | None = None
        # Where the installed copies lie that stand for the project's files.
        self.copies: dict[str, str] = {}

    def path(self, name: str) -> str | None:
        """The way from the root to a file or folder, or to the one that it is a copy of."""
        folder, last = os.path.split(os.path.normpath(name))
        full = os.path.join(self._real_folder(folder), last)
        within = self.within_installed(full)
        if within is not None:
            return self._original(within, full)
        return self._from_root(full)

    def path_as_named(self, name: str) -> str | None:
        """The way from the root by the text alone, through any link."""
        full = os.path.normpath(name)
        return self._from_root(full) if self.within_installed(full) is None else None

    def _from_root(self, full: str) -> str | None:
        if not (full + os.sep).startswith(self.root + os.sep) or full.startswith(self.others):
            return None
        parts = full[len(self.root) + 1 :].split(os.sep)
        return "/".join(parts) if NOT_THE_PROJECTS.isdisjoint(parts) else None

    def _real_folder(self, folder: str) -> str:
        if folder not in self._real:
            parent, last = os.path.split(folder)
            # Most folders share their parents, which `realpath` would look at again for each.
            if os.name == "posix" and last and not os.path.islink(folder):
                self._real[folder] = os.path.join(self._real_folder(parent), last)
            else:
                self._real[folder] = os.path.realpath(folder)
        return self._real[folder]

    def within_installed(self, name: str) -> str | None:
        """The rest of `name` after a folder of installed packages. This goes by the text alone."""
        for installed in _INSTALLED:
            before, found, within = name.rpartition(installed)
            if found and not self.root.startswith(before + found):
                return within
        return None

    def own_packages_in(self, folder: str) -> set[str]:
        """The names in a folder of installed packages that seem to stand for the project's."""
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError:
            return set()
        names = set()
        for entry in entries:
            if entry.is_symlink() and self.path(os.path.realpath(entry.path)):
                names.add(entry.name)
            for home in self._homes_of(entry.name):
                if _is_package(os.path.join(home, entry.name)) or not _is_package(entry.path):
                    names.add(entry.name)
        return names

    def _homes_of(self, package: str) -> list[str]:
        if self._homes is None:
            self._homes = self._find_homes()
        return self._homes.get(package, [])

    def _original(self, within: str, copy: str) -> str | None:
        for home in self._homes_of(within.partition(os.sep)[0]):
            if os.path.isfile(os.path.join(home, within)) and "__pycache__" not in within:
                path = os.path.join(home, within)[len(self.root) + 1 :].replace(os.sep, "/")
                self.copies[path] = copy
                return path
        return None

    def _find_homes(self) -> dict[str, list[str]]:
        """For each package's name, the folders of the project that may have it."""
        projects = [self.root, os.path.realpath(self._start)]
        for parent in (
            self.root,
            os.path.join(self.root, "packages"),
            os.path.join(self.root, "libs"),
        ):
            inner = (os.path.join(parent, name) for name in _names_in(parent))
            projects += [it for it in inner if os.path.isfile(os.path.join(it, "pyproject.toml"))]
        homes: dict[str, list[str]] = {}
        for project in dict.fromkeys(it for it in projects if it.startswith(self.root)):
            for home in (
                os.path.join(project, "src"),
                os.path.join(project, "lib"),
                os.path.join(project, "python"),
                project,
            ):
                for name in _names_in(home):
                    homes.setdefault(name, []).append(home)
        return homes


def _is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder) if os.path.isdir(folder) else []
    except OSError:
        return []
