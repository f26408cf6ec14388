"""Reads from a function's bytecode whether it looks for a result, and stores one if there is none.

A *holder* is where a result may lie: an attribute (`.table`), a global (`TABLE`), or a variable of
a closure (`^0`) or of the function (`0`). To store an item is to store into its container.
"""

from __future__ import annotations

import sys
from opcode import opmap

from .bytecode import Instruction, instructions_of
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import CodeType

    from .owners import Roots

    # A first line, a last line and a holder.
    Span = tuple[int, int, str]

_STORES = ("STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL", "STORE_SUBSCR")
_STORING_OPERATIONS = frozenset(opmap[name] for name in _STORES)
_CALLS = frozenset(number for name, number in opmap.items() if name.startswith("CALL"))
_FILLING_METHODS = frozenset(["append", "extend", "set", "setdefault", "update"])
_SETTERS = frozenset(["setattr", "__setattr__"])
_LOADS = ("LOAD_DEREF", "LOAD_FAST", "LOAD_GLOBAL")
_ERRORS_OF_ABSENCE = frozenset(["AttributeError", "KeyError", "LookupError", "NameError"])
_TAKES_MORE, _TAKES_KEYWORDS = 0x4, 0x8
# How far from the name of such an error the look-up may stand that raises it.
_NEARBY_LINES = 4
# The holder of an attribute that is named by a value.
ANY_ATTRIBUTE = "."


def may_store(code: CodeType) -> bool:
    """A quick look, which spares most functions the slow one."""
    names = code.co_names
    if not _FILLING_METHODS.isdisjoint(names) or not _SETTERS.isdisjoint(names):
        return True
    return not _STORING_OPERATIONS.isdisjoint(code.co_code[::2])


def makes_calls(code: CodeType) -> bool:
    return not _CALLS.isdisjoint(code.co_code[::2])


def _keyword_dictionary_of(code: CodeType) -> set[str]:
    """The local that is its `**kwargs`, if it has one."""
    if not code.co_flags & _TAKES_KEYWORDS:
        return set()
    return {str(code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & _TAKES_MORE))}


def _loops_in(instructions: list[Instruction]) -> list[tuple[int, int]]:
    """The first and last line of each `for`, inner ones first. None before Python 3.12."""
    loops: list[tuple[int, int]] = []
    heads: list[int] = []
    furthest = 0
    for instruction in instructions:
        furthest = max(furthest, instruction.line)
        if instruction.operation == "FOR_ITER":
            heads.append(instruction.line)
        elif instruction.operation == "END_FOR" and heads:
            loops.append((heads.pop(), furthest))
    return loops


class Storing:
    """What one function does with holders."""

    def __init__(self, code: CodeType) -> None:
        # Kept alive, since it is known by its address.
        self.code = code
        # The first line that asks whether each holder has a value, and the last that stores one.
        self._asked: dict[str, int] = {}
        self.stored: dict[str, int] = {}
        self.sets_global = False
        # The last line that loads each holder, as to call it.
        self._loaded: dict[str, int] = {}
        self._returns: set[int] = set()
        # The lines that have a condition, or name an error of absence.
        self._choices: set[int] = set()
        # The furthest line to which a condition on each line jumps.
        self._jumps: dict[int, int] = {}
        # The locals that hold a container made in this very call, and those that stand for a holder.
        self._fresh = _keyword_dictionary_of(code)
        self._aliases: dict[str, str] = {}
        # The ways by which each holder is reached, as a local and its attributes. Empty for any other.
        self._paths: dict[str, set[tuple[str, ...]]] = {}
        # The holders that are filled, where the others are only set.
        self._containers: set[str] = set()
        self._rebound: set[str] = set()
        self._instructions = instructions_of(code)
        self._loops = _loops_in(self._instructions)
        self._read()
        self._instructions = []

    def working_lines(self, spans: list[Span]) -> frozenset[int]:
        """The lines that run when a result is missing, up to where it is stored."""
        lines: set[int] = set()
        for first, last, _ in spans:
            lines.update(set(range(first + 1, last)) - self._returns, [last])
        return frozenset(lines)

    def ending_lines(self, spans: list[Span]) -> frozenset[int]:
        """The lines past such work, which run whether or not the result was missing."""
        ends: set[int] = set()
        for first, last, _ in spans:
            end = self._end_of(first, last)
            if end and self._has_finished_by(max(end, last), spans):
                ends.add(end)
        return frozenset(ends)

    def roots(self, spans: list[Span]) -> Roots | None:
        """The parameters whose objects hold all these results. None if any lies elsewhere."""
        roots: Roots = {}
        code = self.code
        for _, _, holder in spans:
            paths = self._paths.get(holder, {()})
            for path in paths:
                if len(path) != 2 or path[0] in self._rebound:
                    return None
                if int(path[0]) >= code.co_argcount + code.co_kwonlyargcount:
                    return None
                containers = roots.setdefault(code.co_varnames[int(path[0])], set())
                if holder in self._containers:
                    containers.add(path[1])
        return roots

    def lies_in_a_local(self, holder: str) -> bool:
        """Whether it is only ever an attribute of a local's object, and that local is not `cls`."""
        names = self.code.co_varnames
        for path in self._paths[holder]:
            if not path or int(path[0]) >= len(names) or names[int(path[0])] == "cls":
                return False
            if path[0] in self._aliases:
                return False
        return True

    def only_sets_variables_around_it(self, spans: list[Span]) -> bool:
        """Whether all these results lie in variables of the functions that it is defined in."""
        return all(
            holder.startswith("^") and holder not in self._containers for _, _, holder in spans
        )

    def _end_of(self, first: int, last: int) -> int:
        """Where the condition jumps to, or else the head of the loop around it. 0 if neither."""
        if self._jumps.get(first, 0) > last:
            return self._jumps[first]
        for head, bottom in self._loops:
            if head < first and last <= bottom:
                return head
        return 0

    def _has_finished_by(self, line: int, spans: list[Span]) -> bool:
        """Work that has no end may fill its result until the function returns."""
        for first, last, _ in spans:
            end = self._end_of(first, last)
            if first < line and (not end or max(end, last) > line):
                return False
        return True

    def spans(self, stored_by_callees: Mapping[str, set[str]]) -> list[Span]:
        """For each holder, the line that asks for its value and the later one that stores it."""
        stored = dict(self.stored)
        for callee, holders in stored_by_callees.items():
            line = self._loaded.get("." + callee) or self._loaded.get(callee)
            for holder in holders:
                # A callee goes by its name alone, so it counts only right under the question.
                if line and 0 <= line - self._asked.get(holder, line + 1) <= _NEARBY_LINES:
                    stored[holder] = max(line, stored.get(holder, 0))
                    self._paths.setdefault(holder, set()).add(())
        spans: list[Span] = []
        for holder, last in stored.items():
            first = self._asked.get(holder)
            if first is not None and first <= last and self._may_skip(first, last):
                spans.append((first, last, holder))
        return spans

    def _may_skip(self, first: int, last: int) -> bool:
        """What looks and then stores in any case has no result to come back for."""
        return not self._choices.isdisjoint(range(first - _NEARBY_LINES, last + 1))

    def _read(self) -> None:
        # A statement's value may stand on later lines than its target.
        furthest = 0
        for at, instruction in enumerate(self._instructions):
            operation = instruction.operation
            furthest = max(furthest, instruction.line)
            is_condition = "JUMP" in operation and "_IF_" in operation
            if is_condition or instruction.subject in _ERRORS_OF_ABSENCE:
                self._choices.add(instruction.line)
            if instruction.target > self._jumps.get(instruction.line, 0):
                self._jumps[instruction.line] = instruction.target
            if operation.startswith("LOAD_"):
                self._read_load(at, instruction)
            elif operation.startswith("STORE_"):
                self._read_store(at, instruction, furthest)
                furthest = 0
            elif operation.startswith(("RETURN_", "JUMP_BACKWARD", "RERAISE")):
                if operation.startswith("RETURN_"):
                    self._returns.add(instruction.line)
                furthest = 0
            elif is_condition and operation.endswith("_NONE"):
                self._ask_if_none(at - 1, instruction.line)
            elif is_condition or operation == "CONTAINS_OP":
                self._ask(self._holder(at - 1), instruction.line)
            elif operation == "IS_OP":
                self._ask_if_none(at - 1, instruction.line)
                self._ask_if_none(self._start_of_value(at - 1) - 1, instruction.line)
            elif operation == "COMPARE_OP" and self._instructions[at - 1].subject == "None":
                self._ask(self._holder(at - 2), instruction.line)
            elif operation.startswith(("CALL", "PRECALL")):
                self._read_call(at, instruction.line)

    def _read_load(self, at: int, instruction: Instruction) -> None:
        name, line = instruction.subject, instruction.line
        if instruction.operation == "LOAD_ATTR":
            self._loaded["." + name] = line
            if name == "__dict__":
                self._ask_for_attribute(at, line)
            elif name in ("get", "keys"):
                self._ask(self._holder(at - 1), line)
            elif name in _FILLING_METHODS and not self._holder(at - 1).isdigit():
                self._fill(at - 1, line)
        elif instruction.operation == "LOAD_GLOBAL":
            self._loaded[name] = line
            if name in ("getattr", "hasattr"):
                self._ask_for_attribute(at, line)
            elif name in _ERRORS_OF_ABSENCE:
                self._ask_nearby(line)
        if name in _SETTERS:
            self._store(ANY_ATTRIBUTE, line)

    def _read_call(self, at: int, line: int) -> None:
        """To take a holder's length is to ask whether it is empty."""
        start = self._start_of_value(at - 1)
        callee = self._instructions[start - 1]
        if callee.operation == "LOAD_GLOBAL" and callee.subject == "len":
            self._ask(self._holder(at - 1), line)

    def _read_store(self, at: int, instruction: Instruction, line: int) -> None:
        operation, name = instruction.operation, instruction.subject
        before = self._instructions[at - 1]
        if operation in ("STORE_FAST", "STORE_DEREF"):
            self._rebound.add(name.lstrip("^"))
        if operation == "STORE_FAST":
            if before.operation.startswith("BUILD_"):
                self._fresh.add(name)
            elif holder := self._holder(at - 1):
                self._aliases[name] = holder
        elif before.operation == "SWAP":
            return  # It counts or adds up, as in `self.calls += 1`.
        elif operation == "STORE_SUBSCR":
            self._fill(self._start_of_value(at - 1) - 1, line)
        elif operation == "STORE_ATTR":
            if self._instructions[self._start_of_value(at - 1) - 1].subject != "None":
                self._store("." + name, line, self._path_to(at - 1, name))
        elif operation in _STORES and before.subject != "None":
            self.sets_global |= operation == "STORE_GLOBAL"
            self._store(name, line)

    def _ask_for_attribute(self, at: int, line: int) -> None:
        self._ask(ANY_ATTRIBUTE, line)
        for instruction in self._instructions[at : at + 6]:
            if instruction.operation == "LOAD_CONST" and instruction.subject:
                self._ask("." + instruction.subject, line)

    def _ask_nearby(self, line: int) -> None:
        """An error of absence is caught at `line`, so what is looked up around it may be missing."""
        for at, instruction in enumerate(self._instructions):
            is_taken = instruction.operation in ("RETURN_VALUE", "STORE_FAST", "POP_TOP")
            is_taken |= instruction.operation in ("POP_BLOCK", "SWAP")
            if is_taken and abs(instruction.line - line) <= _NEARBY_LINES:
                self._ask(self._holder(at - 1), self._instructions[at - 1].line)

    def _ask_if_none(self, at: int, line: int) -> None:
        """Whether a local is None says nothing of its items, but may of where it came from."""
        holder = self._holder(at)
        if self._instructions[at].operation == "LOAD_FAST":
            holder = self._aliases.get(holder, "")
        self._ask(holder, line)

    def _ask(self, holder: str, line: int) -> None:
        for name in (holder, self._aliases.get(holder)):
            # What the function has itself just stored is not from an earlier call.
            if name and self.stored.get(name, line) >= line:
                self._asked[name] = min(line, self._asked.get(name, line))

    def _fill(self, at: int, line: int) -> None:
        """Something is put into the container that the instruction at `at` leaves."""
        holder, last = self._holder(at), self._instructions[at]
        is_attribute = last.operation == "LOAD_ATTR"
        self._containers.add(holder)
        self._store(holder, line, self._path_to(at - 1, last.subject) if is_attribute else ())

    def _store(self, holder: str, line: int, path: tuple[str, ...] = ()) -> None:
        if holder and holder not in self._fresh:
            for name in (holder, self._aliases.get(holder, holder)):
                self.stored[name] = max(line, self.stored.get(name, 0))
                self._paths.setdefault(name, set()).add(path)

    def _path_to(self, at: int, attribute: str) -> tuple[str, ...]:
        """For this attribute of what the instruction at `at` leaves."""
        instruction = self._instructions[at]
        if instruction.operation == "LOAD_FAST":
            return (instruction.subject, attribute)
        # Since Python 3.11, a parameter that an inner function uses keeps its number.
        if instruction.operation == "LOAD_DEREF" and sys.version_info >= (3, 11):
            return (instruction.subject.lstrip("^"), attribute)
        return ()

    def _holder(self, at: int) -> str:
        """Of the value that the instruction at `at` leaves. It is empty for a computed one."""
        while at >= 0:
            instruction = self._instructions[at]
            if instruction.operation == "LOAD_ATTR":
                return "." + instruction.subject
            if instruction.operation in _LOADS:
                return instruction.subject
            if instruction.operation == "LOAD_ITEM":
                at = self._start_of_value(at - 1) - 1
            elif instruction.operation == "DUP_TOP":
                at -= 1
            elif instruction.operation == "STORE_FAST":
                at -= 2  # Past the copy that `:=` has stored.
            else:
                break
        return ""

    def _start_of_value(self, end: int) -> int:
        """The first of the instructions that, up to `end`, leave one value."""
        depth = 0
        for at in range(end, -1, -1):
            depth += self._instructions[at].effect
            if depth >= 1:
                return at
        return 0
