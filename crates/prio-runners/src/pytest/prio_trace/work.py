"""The work that is done once, for whoever comes later: importing a module, and filling a cache."""

from __future__ import annotations

from .owners import Owners
from .system import BUILTINS

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .caches import Keeping
    from .uses import Use

# Python finds a line by walking the module's table, so to follow a longer one takes quadratic time.
_LONGEST_LINE_TABLE = 60_000
# How many steps a keeper's work may cost in one test before it is held, at first and at least.
_FIRST_ALLOWANCE, _LEAST_ALLOWANCE = 2048, 8
# Past so many it is held whatever that costs in tests, as it would make its test take seconds longer.
_MOST_STEPS = 100_000
# A context with fewer uses than this is worth keeping exact.
_MUCH_WORK = 200


class Import:
    """A module that is being imported, and the statement that it has come to."""

    __slots__ = ("file", "frame", "is_long", "line", "statement")

    def __init__(self, file: str, frame: FrameType) -> None:
        self.file, self.frame, self.line = file, frame, 0
        self.statement: set[Use] = set()
        # All its statements then count as one, on line 0.
        self.is_long = len(getattr(frame.f_code, "co_linetable", b"")) > _LONGEST_LINE_TABLE


class Keeper:
    """A function that keeps results, and the context of the work that it does for them.

    To tell that work from the rest takes time at each call. So a keeper that works very often is
    *held*: each function that its test goes on to enter counts as its work too. That only adds tests.
    """

    __slots__ = (
        "allowance",
        "base",
        "code",
        "context",
        "ends",
        "is_held",
        "lines",
        "makers",
        "owners",
        "spent",
    )

    def __init__(self, code: CodeType, context: set[Use], keeping: Keeping) -> None:
        self.code, self.context = code, context
        self.lines, self.ends = keeping.lines, keeping.ends
        # None once its results may be shared.
        self.owners = Owners(keeping.roots) if keeping.roots else None
        # The uses that stand for making the variables that hold its results, if such hold them all.
        self.makers: list[Use] = []
        self.is_held = False
        self.allowance = _FIRST_ALLOWANCE
        # What it has cost in the test or fixture of this context.
        self.base: set[Use] | None = None
        self.spent = 0

    def meet(self, frame: FrameType, base: set[Use]) -> None:
        """It starts in `frame`, for the test or fixture of the context `base`."""
        owners = self.owners
        if owners and not owners.stay_private(frame, base):
            self.owners = None

    def is_private(self, shared: list[set[Use]]) -> bool:
        """Once the tests are over. `shared` are the contexts of all work that is not one test's own."""
        if self.makers:
            return all(context.isdisjoint(self.makers) for context in shared)
        return self.owners is not None and not self.owners.are_alive()

    def must_be_held(self) -> bool:
        return self.spent > _MOST_STEPS and not self.is_held

    def is_worth_holding(self) -> bool:
        """That costs no test if its results are private, and few if it does nearly all the work anyway."""
        if self.is_held or self.base is None:
            return False
        return self.owners is not None or len(self.context) >= max(len(self.base), _MUCH_WORK)

    def hold(self) -> None:
        self.is_held = True
        # Its context is no longer exact, so less is lost the next time.
        self.allowance = max(self.allowance // 2, _LEAST_ALLOWANCE)


class Work:
    """A module or a cache that is running."""

    __slots__ = ("caches", "code", "frame", "module", "outer", "own")

    def __init__(
        self, frame: FrameType | None, code: CodeType, own: Import | set[Use], outer: Work | None
    ) -> None:
        # To ask the frame for its code calls the audit hook.
        self.frame, self.code, self.own, self.outer = frame, code, own, outer
        # The innermost import, and the contexts of the caches that were entered within it.
        self.module: Import | None = outer.module if outer else None
        self.caches: tuple[set[Use], ...] = outer.caches if outer else ()
        if isinstance(own, Import):
            self.module, self.caches = own, ()
        else:
            self.caches += (own,)

    def is_for(self, context: set[Use]) -> bool:
        for open_context in self.caches:
            if open_context is context:
                return True
        return False
