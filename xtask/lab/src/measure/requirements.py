"""Prints what the dependency groups for tests in a pyproject.toml require, one a line."""

import sys
import tomllib
from collections.abc import Iterator
from typing import Any


def members(groups: dict[str, list[Any]], name: str) -> Iterator[str]:
    for entry in groups.get(name, []):
        yield from [entry] if isinstance(entry, str) else members(groups, entry["include-group"])


def main(pyproject: str, *names: str) -> None:
    with open(pyproject, "rb") as file:
        groups = tomllib.load(file).get("dependency-groups", {})
    for name in names:
        for requirement in members(groups, name):
            print(requirement)


main(*sys.argv[1:])
