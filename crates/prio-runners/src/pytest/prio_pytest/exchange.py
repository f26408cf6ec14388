"""The plugin's end of the protocol in ../../protocol/README.md."""

from __future__ import annotations

from json import dumps, loads
from os import environ
from tempfile import mkdtemp
from time import sleep
from typing import Any

from prio_trace.faults import describe, is_a_signal_handlers
from prio_trace.system import BUILTINS, append, os, read

from .log import Log

__builtins__ = BUILTINS

_VARIABLE = "PRIO_PYTEST"
_POLL_SECONDS = 0.002
_PATIENCE_SECONDS = 600


class Exchange:
    def __init__(self, text: str) -> None:
        handover = loads(text)
        self.home: str = handover["folder"]
        self.settings_file = os.path.join(self.home, "settings.json")
        settings = loads(read(self.settings_file))
        # The workers of xdist are told the folder that their controller has made.
        self.folder: str = handover.get("suite") or mkdtemp(dir=os.path.join(self.home, "suites"))
        self._prio: int = settings["pid"]
        self.root: str = settings["root"]
        self.wants_coverage: bool = settings["coverage"]
        self.tracing: str = settings["tracing"]
        self.selects: bool = settings["selects"]
        self.skips: bool = settings["skips"]
        self.is_trial: bool = settings["is_trial"]
        # A folder that outlasts the run. In the first run, the one around it comes with the plan.
        self.cache: str = (settings["own"] or {}).get("cache") or os.path.join(
            self.root, ".prio", "cache"
        )
        self.is_worker = "suite" in handover
        self._taken = {_VARIABLE: dumps({**handover, "suite": self.folder, "replaced": {}})}
        for variable, addition in handover["added"].items():
            self._taken[variable] = value = environ.pop(variable, "")
            before, _, after = value.partition(addition)
            rest = before + after[1:] if after else before[:-1]
            if rest:
                environ[variable] = rest
        # These were meant for the programs that the command has started before pytest.
        for variable, value in handover["replaced"].items():
            if variable in environ and value is None:
                del environ[variable]
            elif variable in environ:
                environ[variable] = value
        self.events = Log(self.file(f"{os.getpid()}.jsonl"))

    @classmethod
    def take_from_environment(cls) -> Exchange | None:
        """Leaves the environment as it would be without prio."""
        text = environ.pop(_VARIABLE, None)
        try:
            return cls(text) if text else None
        except OSError:
            return None  # prio says that it has not heard from the plugin.

    def pass_on(self) -> None:
        """Lets the processes that start from now on load the plugin."""
        environ.update(self._taken)

    def file(self, file_name: str) -> str:
        return os.path.join(self.folder, file_name)

    def log(self, kind: str, details: object) -> None:
        self.events.add(kind, details)

    def guard(self, consequence: str) -> Guard:
        return Guard(self, consequence)

    def ask_for_plan(self, listing: dict[str, Any]) -> dict[str, Any] | None:
        """The plan for `listing`, or None to run everything."""
        try:
            self._ask(listing, "listing.json", "plan.json")
        except OSError as error:
            cause = describe(error)
            self.log("warning", f"pytest could not ask for a plan ({cause}), so every test ran")
        return self.plan()

    def ask_what_to_skip(self, before_collection: dict[str, Any]) -> dict[str, Any] | None:
        try:
            self._ask(before_collection, "before-collection.json", "skippable.json")
        except OSError:
            return None  # Every file is collected.
        return self._read("skippable.json")

    def _ask(self, question: dict[str, Any], question_file: str, answer_file: str) -> None:
        """Returns once there is an answer, or will be none. Every worker gets the same one."""
        draft, asked = self.file(f"{os.getpid()}-{question_file}.part"), self.file(question_file)
        if not os.path.exists(asked):
            append(draft, dumps(question, ensure_ascii=False).encode(errors="replace"))
            os.replace(draft, asked)
        for _ in range(int(_PATIENCE_SECONDS / _POLL_SECONDS)):
            if os.path.exists(self.file(answer_file)) or not os.path.exists(asked):
                break
            if os.name == "posix":
                os.kill(self._prio, 0)  # Raises if prio is gone.
            sleep(_POLL_SECONDS)

    def plan(self) -> dict[str, Any] | None:
        try:
            return self._read("plan.json")
        except ValueError:
            self.log("warning", "pytest could not read its plan, so every test ran")
            return None

    def _read(self, file_name: str) -> dict[str, Any] | None:
        try:
            answer: dict[str, Any] | None = loads(read(self.file(file_name)))
        except OSError:
            return None
        return answer


class Guard:
    """Turns a fault of prio's into a warning. It can be entered any number of times."""

    def __init__(self, exchange: Exchange, consequence: str) -> None:
        self._exchange = exchange
        self._consequence = consequence
        self.has_warned = False

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        if not isinstance(error, Exception) or is_a_signal_handlers(error):
            return False
        self.warn(error)
        return True

    def warn(self, error: Exception) -> None:
        if not self.has_warned:
            self.has_warned = True
            cause = describe(error)
            self._exchange.log("warning", f"prio's plugin failed ({cause}), {self._consequence}")
