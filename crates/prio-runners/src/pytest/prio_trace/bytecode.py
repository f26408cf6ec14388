"""A function's instructions, in one form for all versions of Python. A test may have mocked `dis`."""

from __future__ import annotations

import sys
from opcode import (
    EXTENDED_ARG,
    HAVE_ARGUMENT,
    hasconst,
    hasfree,
    haslocal,
    hasname,
    opname,
    stack_effect,
)

from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

_NAMES = tuple(opname)
_LOCAL, _CONSTANT = frozenset(haslocal), frozenset(hasconst)
_CELL = frozenset(hasfree)
# These do nothing to a value that matters here.
_IDLE = frozenset(["CACHE", "NOP", "NOT_TAKEN", "TO_BOOL", "UNARY_NOT"])
# Since Python 3.13, one instruction may stand for two.
_PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
_SAME = {
    "BINARY_SUBSCR": "LOAD_ITEM",
    "COPY": "DUP_TOP",
    "LOAD_FAST_BORROW": "LOAD_FAST",
    "LOAD_FAST_CHECK": "LOAD_FAST",
    "LOAD_METHOD": "LOAD_ATTR",
    "ROT_THREE": "SWAP",
    "ROT_TWO": "SWAP",
}
# Since Python 3.14, this argument of BINARY_OP takes an item.
_SUBSCRIPT = 26

# For each operation that takes a name, the number of low bits in its argument that are flags.
_FLAG_BITS = dict.fromkeys(hasname, 0)
if sys.version_info >= (3, 11):
    _FLAG_BITS[_NAMES.index("LOAD_GLOBAL")] = 1
if sys.version_info >= (3, 12):
    _FLAG_BITS.update({_NAMES.index("LOAD_ATTR"): 1, _NAMES.index("LOAD_SUPER_ATTR"): 2})


class Instruction:
    __slots__ = ("effect", "line", "operation", "subject", "target")

    def __init__(self, operation: str, subject: str, effect: int, line: int) -> None:
        self.operation = operation
        # A name, a constant text, "None", or a number for a local (`0`) or a closure's variable (`^0`).
        self.subject = subject
        # How many values it adds to the stack.
        self.effect = effect
        self.line = line
        # The line that a conditional jump leads to, on the versions that tell of lines. Else 0.
        self.target = 0


def instructions_of(code: CodeType) -> list[Instruction]:
    instructions: list[Instruction] = []
    raw, starts = code.co_code, _line_starts(code)
    line, extension = code.co_firstlineno, 0
    for offset in range(0, len(raw), 2):
        number = raw[offset]
        if number == 0:
            continue  # Room for the interpreter's own notes.
        line = starts.get(offset, line)
        argument = raw[offset + 1] | extension
        extension = argument << 8 if number == EXTENDED_ARG else 0
        operation = _NAMES[number]
        if operation in _PAIRS:
            for part, local in zip(_PAIRS[operation], (argument >> 4, argument & 15)):
                effect = 1 if part == "LOAD_FAST" else -1
                instructions.append(Instruction(part, str(local), effect, line))
        elif number != EXTENDED_ARG and operation not in _IDLE:
            if operation == "BINARY_OP" and argument == _SUBSCRIPT:
                operation = "LOAD_ITEM"
            effect = stack_effect(number, argument if number >= HAVE_ARGUMENT else None)
            subject = _subject(code, number, argument)
            instructions.append(Instruction(_SAME.get(operation, operation), subject, effect, line))
            if sys.version_info >= (3, 12) and operation.startswith("POP_JUMP_IF_"):
                instructions[-1].target = starts.get(_end_of(raw, offset) + 2 * argument, 0)
    return instructions


def _end_of(raw: bytes, offset: int) -> int:
    """Past the instruction at `offset` and the room for its notes. A jump counts from there."""
    offset += 2
    while offset < len(raw) and raw[offset] == 0:
        offset += 2
    return offset


def _subject(code: CodeType, operation: int, argument: int) -> str:
    if operation in _FLAG_BITS:
        return code.co_names[argument >> _FLAG_BITS[operation]]
    if operation in _CELL or _NAMES[operation].endswith("_DEREF"):
        return f"^{argument}"
    if operation in _LOCAL:
        return str(argument)
    if operation in _CONSTANT:
        constant = code.co_consts[argument]
        if constant is None:
            return "None"
        return constant if type(constant) is str else ""
    return ""


def _line_starts(code: CodeType) -> dict[int, int]:
    if sys.version_info >= (3, 10):
        return {start: line for start, _, line in code.co_lines() if line is not None}
    starts: dict[int, int] = {}
    offset, line, steps = 0, code.co_firstlineno, code.co_lnotab
    for offset_step, line_step in zip(steps[::2], steps[1::2]):
        offset += offset_step
        line += line_step - 256 if line_step > 127 else line_step
        starts[offset] = line
    return starts
