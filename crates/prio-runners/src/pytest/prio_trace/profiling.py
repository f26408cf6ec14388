"""Hears of calls through sys.setprofile, before Python 3.12."""

from __future__ import annotations

import sys
from sys import getprofile, setprofile

from .calls import file_of
from .libraries import Libraries, may_be_of_interest
from .recorder import Recorder, Source
from .stats import ASKING_FUNCTIONS, note_asking_unseen
from .system import BUILTINS, address

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .recorder import Spy
    from .work import Keeper

_SUSPENDS = 0x20 | 0x80 | 0x200


class Profiler(Source):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # Code goes by its address, and is kept alive so that no other gets that.
        self._keepers: dict[int, Keeper | None] = {}
        # It has each function of a library that has been entered.
        self._spies: dict[int, Spy | None] = {}
        self._libraries = Libraries(recorder)
        self._kept_alive: list[CodeType] = []
        # The frames of the modules and caches that are running.
        self._frames: set[FrameType] = set()
        frames, spies = self._frames, self._spies

        def profile(frame: FrameType, event: str, argument: object) -> None:
            try:
                if event == "call":
                    code = frame.f_code
                    if address(code) not in spies:
                        self._enter(code, frame)
                    elif spy := spies[address(code)]:
                        spy(frame)
                elif event == "return":
                    if frame in frames:
                        self._leave(frame)
                elif address(argument) in ASKING_FUNCTIONS and event == "c_call":
                    note_asking_unseen(recorder, frame)
            except RecursionError:
                recorder.has_overflowed = True
            except Exception as error:
                if not recorder.absorb(error):
                    raise

        self._profile = profile
        self.hear_of_threads()
        setprofile(profile)

    def spy(self, code: CodeType, spy: Spy) -> None:
        if self._spies.get(address(code)) is None:
            self._kept_alive.append(code)
            self._spies[address(code)] = spy

    def hear_of_return(self, frame: FrameType) -> None:
        self._frames.add(frame)

    def take_for_cache(self, code: CodeType) -> None:
        self._keepers.pop(address(code), None)

    def hear_of_threads(self) -> None:
        # Not imported here, since a child's program may check that it has not loaded it.
        if threading := sys.modules.get("threading"):
            variables = vars(threading)
            if variables.get("_profile_hook") is None:
                variables["_profile_hook"] = self._profile

    def catch_up(self) -> None:
        for work in self._recorder.running.copy().values():
            module = work.module
            if module and not module.is_long and module.frame.f_lineno not in (module.line, None):
                self._recorder.run_statement(module, module.frame.f_lineno)

    def check(self) -> None:
        """Python drops a profiler that raises, as it does at the limit of recursion, or when a
        signal's handler raises in it."""
        if getprofile() is self._profile:
            return
        self._recorder.note_gap("ran while prio's tracer was turned off")
        for frame in self._frames.copy():
            self._leave(frame)
        if getprofile() is None:
            self._recorder.is_active = False
            setprofile(self._profile)
            self._recorder.is_active = True

    def stop(self) -> None:
        if getprofile() is self._profile:
            setprofile(None)
        threading = sys.modules.get("threading")
        if threading and threading._profile_hook is self._profile:
            threading.setprofile(None)

    def _enter(self, code: CodeType, frame: FrameType) -> None:
        recorder = self._recorder
        file = file_of(recorder, code, frame)
        if file is None:
            self._meet_library(code, frame)
            return
        if recorder.running:
            self.catch_up()
        if code.co_name == "<module>":
            if recorder.caches:
                self._frames.add(frame)
            recorder.enter_module(code, file, frame)
            return
        use = ("enters", file, code.co_firstlineno)
        if recorder.caches:
            if address(code) not in self._keepers:
                self._kept_alive.append(code)
                self._keepers[address(code)] = recorder.keeper_of(frame, file)
            # No line is heard of, so all of a keeper's work counts.
            keeper = self._keepers.get(address(code))
            if keeper:
                keeper.meet(frame, recorder.base)
            if keeper and recorder.begins_work(keeper):
                recorder.open_work(frame, keeper)
                self._frames.add(frame)
            if code.co_flags & _SUSPENDS:
                if _is_resumed(frame):
                    recorder.resume(use)
                else:
                    recorder.starters[use] = recorder.base
        recorder.note(use)

    def _meet_library(self, code: CodeType, frame: FrameType) -> None:
        self._kept_alive.append(code)
        spy = self._libraries.spy_for(frame) if may_be_of_interest(code) else None
        self._spies[address(code)] = spy
        if spy:
            spy(frame)

    def _leave(self, frame: FrameType) -> None:
        self._recorder.leave(frame)
        self._frames.discard(frame)


def _is_resumed(frame: FrameType) -> bool:
    if sys.version_info < (3, 11):
        return frame.f_lasti >= 0
    # It stands at a RESUME, whose argument is 0 at the start.
    return frame.f_code.co_code[frame.f_lasti + 1] != 0
