"""Chooses the functions of libraries that are worth hearing of, and notes what their calls tell."""

from __future__ import annotations

from . import descriptions, django, jinja
from .calls import callers, is_importing
from .frames import is_standard
from .reading import is_machinery, note_keepers
from .recorder import Recorder
from .system import BUILTINS, address

__builtins__ = BUILTINS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

    from .recorder import Spy
    from .uses import Use

_FUNCTIONS = descriptions.FUNCTIONS | django.FUNCTIONS | jinja.FUNCTIONS
_ATTRIBUTES = descriptions.ATTRIBUTES | {"callback"}
_DESCRIBES: Use = ("describes", "")


def may_be_of_interest(code: CodeType) -> bool:
    """A quick look, which spares most functions the slow one."""
    if code.co_name in _FUNCTIONS or not _ATTRIBUTES.isdisjoint(code.co_names):
        return True
    return descriptions.asks_by_text(code)


class Libraries:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # By each view's address: the view, so that no other gets that, and where its patterns are made.
        self._routes: dict[int, tuple[object, set[Use]]] = {}

    def spy_for(self, frame: FrameType) -> Spy | None:
        """For a function that is not the project's, when it is first entered."""
        if django.makes_pattern(frame):
            self._recorder.source.spy(django.start_of_match(frame), self._note_match)
            return self._note_pattern
        if self._recorder.caches:
            for engine in (django, jinja):
                if engine.asks_for_template(frame):
                    return lambda asker: self._note(_use_of(engine.template_of(asker)))
                if engine.works_for_template(frame):
                    return lambda worker: self._keep(worker, engine.template_of(worker))
        if is_machinery(self._recorder, frame):
            return None
        uses = []
        if descriptions.may_read(frame):
            uses.append(_DESCRIBES)
        if not is_standard(frame.f_code.co_filename) and django.looks_at_views(frame):
            uses.append(django.VIEWS)
        return (lambda reader: self._note_reading(reader, uses)) if uses else None

    def _note(self, use: Use) -> None:
        self._recorder.source.catch_up()
        self._recorder.note(use)

    def _keep(self, frame: FrameType, template: str | None) -> None:
        self._recorder.source.catch_up()
        self._recorder.keep_until_return(frame, self._recorder.kept_for(_use_of(template)))

    def _note_reading(self, frame: FrameType, uses: list[Use]) -> None:
        recorder = self._recorder
        if not recorder.running and recorder.base.issuperset(uses):
            return
        if descriptions.serves_the_standard_library(frame):
            return
        # A library that is being imported looks at its own code.
        if is_importing(callers(recorder, frame)[0]):
            return
        for use in uses:
            self._note(use)
            note_keepers(recorder, frame, use)

    def _note_pattern(self, frame: FrameType) -> None:
        recorder = self._recorder
        maker = frame.f_back
        while maker and not recorder.file_of(maker.f_code.co_filename):
            maker = maker.f_back
        if maker is None:
            return
        use = ("resolves", recorder.file_of(maker.f_code.co_filename), maker.f_lineno)
        view = frame.f_locals["view"]
        if not recorder.caches or not callable(view):
            self._note(use)
            return
        self._routes.setdefault(address(view), (view, set()))[1].add(use)
        recorder.kept_for(django.VIEWS).add(use)

    def _note_match(self, frame: FrameType) -> None:
        _, uses = self._routes.get(address(frame.f_locals["func"]), (None, set()))
        for use in uses.copy():
            self._note(use)


def _use_of(template: str | None) -> Use:
    return ("kept", "a template", template)
