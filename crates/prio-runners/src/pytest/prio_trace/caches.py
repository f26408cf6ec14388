"""Tells the functions that keep a result, and so do work for later tests too.

It goes by what their code does, and by what `functools` is seen to wrap.
"""

from __future__ import annotations

from types import CodeType, FunctionType, MethodType

from .frames import module_of
from .storing import ANY_ATTRIBUTE, Storing, makes_calls, may_store
from .system import BUILTINS, address

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from .owners import Roots

# A generator may be dropped half-way, and its context would then stay open.
_GENERATOR = 0x20 | 0x200
_FUNCTION = 0x1
# Python calls these only while the result is not stored.
_ONLY_WHILE_MISSING = ("__get__", "__getattr__", "__missing__")
_RUNNERS = ("_pytest.", "unittest.")
# These call the tests themselves, which are many and long, and give no result to keep.
_CALLERS_OF_TESTS = ("_callTestMethod", "pytest_pyfunc_call")
_MOST_WRAPPERS = 8


class Keeping:
    """How a function keeps its result."""

    __slots__ = ("ends", "kind", "lines", "makers", "roots")

    def __init__(
        self,
        kind: str,
        lines: frozenset[int] | None = None,
        ends: frozenset[int] = frozenset(),
    ) -> None:
        # A "cache" is not entered once it has its result. A "memoizer" is, and then does less.
        self.kind = kind
        # Its work starts at any of these lines, or else at once.
        self.lines = lines
        # It lasts until one of these lines, or else until it returns.
        self.ends = ends
        # The parameters whose objects hold its results, if they all do.
        self.roots: Roots | None = None
        # The first lines of the functions around it, if their variables hold all its results.
        self.makers: tuple[int, ...] = ()


CACHE = Keeping("cache")


class Caches:
    """Code goes by its address, since hashing it is slow."""

    def __init__(self) -> None:
        self._wrapped: dict[int, CodeType] = {}
        self._storing: dict[int, Storing] = {}
        # The project's functions by name: those not yet read, and what the others store.
        self._unread: dict[str, list[CodeType]] = {}
        # The first lines of the functions that each is defined in. The modules keep the addresses taken.
        self._around: dict[int, tuple[int, ...]] = {}
        self._modules: list[CodeType] = []
        self._stored_by: dict[str, set[str]] = {}
        self._of_libraries: dict[tuple[int, int], frozenset[int]] = {}

    def look_through(self, module: CodeType) -> None:
        self._modules.append(module)
        pending = [module]
        while pending:
            outer = pending.pop()
            for constant in outer.co_consts:
                if type(constant) is not CodeType:
                    continue
                pending.append(constant)
                around = self._around.get(address(outer), ())
                if outer.co_flags & _FUNCTION:
                    around += (outer.co_firstlineno,)
                if around:
                    self._around[address(constant)] = around
                # A function within another is no global and no method, so none calls it by its name.
                if not outer.co_flags & _FUNCTION:
                    self._unread.setdefault(constant.co_name, []).append(constant)

    def note_wrapped(self, function: object) -> list[CodeType]:
        """`functools` makes a cache of `function`. It gives the code that is thereby one."""
        codes: list[CodeType] = []
        for _ in range(_MOST_WRAPPERS):
            if type(function) is MethodType:
                function = function.__func__
            elif issubclass(type(function), type):
                function = type.__dict__["__dict__"].__get__(function).get("__init__")
            if type(function) is not FunctionType:
                break
            inner = function.__dict__.get("__wrapped__")
            # A decorator's own function serves many others too.
            if inner is None:
                codes.append(function.__code__)
            function = inner
        for code in codes:
            self._wrapped[address(code)] = code
        return codes

    def is_wrapped(self, code: CodeType) -> bool:
        return address(code) in self._wrapped

    def keeping_of(self, frame: FrameType, *, is_from_library: bool) -> Keeping | None:
        """For a function of the project's, when it is first entered."""
        code, caller = frame.f_code, frame.f_back
        if code.co_flags & _GENERATOR:
            return None
        if caller is not None and caller.f_code.co_name in _CALLERS_OF_TESTS:
            return None
        if address(code) in self._wrapped:
            return CACHE
        if caller is not None and self._is_keeping_wrapper(caller, is_from_library):
            return CACHE
        callees = self._callees_that_store(code)
        if not callees and not may_store(code):
            return None
        storing = self._storing_of(code)
        if code.co_name in _ONLY_WHILE_MISSING[1:] and storing.stored:
            return CACHE
        if spans := storing.spans(callees):
            keeping = Keeping("memoizer", storing.working_lines(spans), storing.ending_lines(spans))
            if not _fills_what_all_share(storing, frame):
                keeping.roots = storing.roots(spans)
                if storing.only_sets_variables_around_it(spans):
                    keeping.makers = self._around.get(address(code), ())
            return keeping
        # What a fixture or a `setUp` leaves behind is no result that others ask it for.
        is_a_setup = caller is not None and module_of(caller).startswith(_RUNNERS)
        if not is_a_setup and makes_calls(code) and _fills_what_all_share(storing, frame):
            return Keeping("memoizer")
        return None

    def keeping_in_library(self, frame: FrameType, callee: CodeType) -> Keeping | None:
        """Whether the library's function that runs in `frame` will keep what `callee` gives it."""
        code = frame.f_code
        if address(code) in self._wrapped:
            return CACHE
        storing = self._storing_of(code)
        if code.co_name in _ONLY_WHILE_MISSING and storing.stored:
            return CACHE
        key = (address(code), address(callee))
        if key not in self._of_libraries:
            callees = {callee.co_name: _lasting(self._storing_of(callee))}
            self._of_libraries[key] = storing.working_lines(storing.spans(callees))
        lines = self._of_libraries[key]
        return Keeping("memoizer", lines) if frame.f_lineno in lines else None

    def _is_keeping_wrapper(self, caller: FrameType, is_from_library: bool) -> bool:
        """Whether `caller` is a decorator's, and will store what the call gives."""
        code = caller.f_code
        if code.co_name == "__get__":
            return bool(self._storing_of(code).stored)
        # One of the project's is a memoizer itself, which each of its callers is seen to enter.
        if not is_from_library:
            return False
        is_closure = code.co_freevars not in ((), ("__class__",))
        if not (is_closure or code.co_name == "__call__") or not may_store(code):
            return False
        storing = self._storing_of(code)
        return caller.f_lineno in storing.working_lines(storing.spans({}))

    def _callees_that_store(self, code: CodeType) -> dict[str, set[str]]:
        """The functions that `code` may call, and that store what it also names."""
        callees: dict[str, set[str]] = {}
        names = code.co_names
        for name in names:
            if name == "__init__":
                continue
            for callee in self._unread.pop(name, ()):
                if may_store(callee):
                    stored = self._stored_by.setdefault(name, set())
                    stored.update(_lasting(self._storing_of(callee)))
            for holder in self._stored_by.get(name, set()).copy():
                if _mentions(code, holder.lstrip(".")):
                    callees.setdefault(name, set()).add(holder)
        return callees

    def _storing_of(self, code: CodeType) -> Storing:
        storing = self._storing.get(address(code))
        if storing is None:
            storing = self._storing[address(code)] = Storing(code)
        return storing


def _mentions(code: CodeType, name: str) -> bool:
    if name in code.co_names:
        return True
    return any(type(constant) is str and constant == name for constant in code.co_consts)


def _lasting(storing: Storing) -> set[str]:
    """The holders that another function knows by the same name."""
    return {holder for holder in storing.stored if holder.lstrip(".").isidentifier()}


def _fills_what_all_share(storing: Storing, frame: FrameType) -> bool:
    """Whether it sets a global, fills a global table, or sets an attribute of its class."""
    if storing.sets_global:
        return True
    code = frame.f_code
    owner = getattr(code, "co_qualname", "").partition(".")[0]
    has_its_class = code.co_varnames[:1] == ("cls",) or owner in code.co_names
    for holder in storing.stored:
        if type(dict.get(frame.f_globals, holder)) is dict:
            return True
        is_an_attribute = holder.startswith(ANY_ATTRIBUTE) and code.co_name != "__init__"
        if has_its_class and is_an_attribute and not storing.lies_in_a_local(holder):
            return True
    return False
