"""Reads from a function's bytecode whether it looks for a result, and stores one if there is none.

A *holder* is where a result may lie: an attribute (`.table`), a global (`TABLE`), or a variable of
a closure (`^0`) or of the function (`0`). To store an item is to store into its container.
"""

from __future__ import annotations

from opcode import opmap

from .bytecode import Instruction, instructions_of
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import CodeType

_STORES = ("STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL", "STORE_SUBSCR")
_STORING_OPERATIONS = frozenset(opmap[name] for name in _STORES)
_FILLING_METHODS = frozenset(["append", "extend", "set", "setdefault", "update"])
_SETTERS = frozenset(["setattr", "__setattr__"])
_LOADS = ("LOAD_DEREF", "LOAD_FAST", "LOAD_GLOBAL")
_ERRORS_OF_ABSENCE = frozenset(["AttributeError", "KeyError", "LookupError", "NameError"])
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
        self._fresh: set[str] = set()
        self._aliases: dict[str, str] = {}
        self._instructions = instructions_of(code)
        self._loops = _loops_in(self._instructions)
        self._read()
        self._instructions = []

    def working_lines(self, stored_by_callees: Mapping[str, set[str]]) -> frozenset[int]:
        """The lines that run when a result is missing, up to where it is stored."""
        lines: set[int] = set()
        for first, last in self._spans(stored_by_callees):
            lines.update(set(range(first + 1, last)) - self._returns, [last])
        return frozenset(lines)

    def ending_lines(self, stored_by_callees: Mapping[str, set[str]]) -> frozenset[int]:
        """The lines past such work, which run whether or not the result was missing."""
        spans = self._spans(stored_by_callees)
        ends: set[int] = set()
        for first, last in spans:
            end = self._end_of(first, last)
            if end and self._has_finished_by(max(end, last), spans):
                ends.add(end)
        return frozenset(ends)

    def _end_of(self, first: int, last: int) -> int:
        """Where the condition jumps to, or else the head of the loop around it. 0 if neither."""
        if self._jumps.get(first, 0) > last:
            return self._jumps[first]
        for head, bottom in self._loops:
            if head < first and last <= bottom:
                return head
        return 0

    def _has_finished_by(self, line: int, spans: list[tuple[int, int]]) -> bool:
        """Work that has no end may fill its result until the function returns."""
        for first, last in spans:
            end = self._end_of(first, last)
            if first < line and (not end or max(end, last) > line):
                return False
        return True

    def _spans(self, stored_by_callees: Mapping[str, set[str]]) -> list[tuple[int, int]]:
        """For each holder, the line that asks for its value and the later one that stores it."""
        stored = dict(self.stored)
        for callee, holders in stored_by_callees.items():
            line = self._loaded.get("." + callee) or self._loaded.get(callee)
            for holder in holders:
                # A callee goes by its name alone, so it counts only right under the question.
                if line and 0 <= line - self._asked.get(holder, line + 1) <= _NEARBY_LINES:
                    stored[holder] = max(line, stored.get(holder, 0))
        spans: list[tuple[int, int]] = []
        for holder, last in stored.items():
            first = self._asked.get(holder)
            if first is not None and first <= last and self._may_skip(first, last):
                spans.append((first, last))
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
            elif is_condition or operation == "CONTAINS_OP":
                self._ask(self._holder(at - 1), instruction.line)
            elif operation == "IS_OP":
                self._ask(self._holder(at - 1), instruction.line)
                self._ask(self._holder(self._start_of_value(at - 1) - 1), instruction.line)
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
                self._store(self._holder(at - 1), line)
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
        if operation == "STORE_FAST":
            if before.operation.startswith("BUILD_"):
                self._fresh.add(name)
            elif holder := self._holder(at - 1):
                self._aliases[name] = holder
        elif before.operation == "SWAP":
            return  # It counts or adds up, as in `self.calls += 1`.
        elif operation == "STORE_SUBSCR":
            self._store(self._holder(self._start_of_value(at - 1) - 1), line)
        elif operation == "STORE_ATTR":
            if self._instructions[self._start_of_value(at - 1) - 1].subject != "None":
                self._store("." + name, line)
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

    def _ask(self, holder: str, line: int) -> None:
        for name in (holder, self._aliases.get(holder)):
            # What the function has itself just stored is not from an earlier call.
            if name and self.stored.get(name, line) >= line:
                self._asked[name] = min(line, self._asked.get(name, line))

    def _store(self, holder: str, line: int) -> None:
        if holder and holder not in self._fresh:
            for name in (holder, self._aliases.get(holder, holder)):
                self.stored[name] = max(line, self.stored.get(name, 0))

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
