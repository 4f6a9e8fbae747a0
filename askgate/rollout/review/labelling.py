"""A review in progress: which call is next, and what each key does to the label file."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

from askgate.errors import InputError
from askgate.gate import ACTION_PATH
from askgate.metrics.labels import RANDOM_SAMPLE
from askgate.metrics.text import shortened
from askgate.rollout.review.label_file import LabelFile, SavedLabel
from askgate.rollout.review.ordering import QueuedCall
from askgate.rollout.review.view import call_view

INFORMATIVE = "informative"


class Review:
    """Each method gives what the page shows next. They name their call, so a second tab cannot mislabel one."""

    def __init__(self, queue: Sequence[QueuedCall], labels: LabelFile) -> None:
        self._queue = {each.call.id: each for each in queue}
        self._labels = labels
        self._skipped: list[str] = []
        self._lock = Lock()

    def progress(self) -> str:
        with self._lock:
            return f"{len(self._saved()):,} of {len(self._queue):,} calls have a label in {self._labels.path}."

    def state(self) -> dict[str, Any]:
        with self._lock:
            return self._state()

    def label(self, call_id: str, *, is_right: bool, wrong: Sequence[str] = ()) -> dict[str, Any]:
        """`wrong` names the arguments at fault, or `$action`."""
        with self._lock:
            queued = self._find(call_id)
            names = [*queued.call.argument_names, ACTION_PATH]
            if is_right and wrong:
                raise InputError("A right call has no wrong argument. Clear the marks, or label it wrong.")
            if strange := [name for name in wrong if name not in names]:
                raise InputError(f"The call has no argument {shortened(strange[0])!r}.")
            label = {"kind": RANDOM_SAMPLE if queued.is_random else INFORMATIVE, "ask": not is_right}
            label |= {"unstated": [name for name in names if name in wrong]} if wrong else {}
            self._labels.add({"id": call_id, "group": queued.call.run, **queued.call.inputs, "label": label})
            self._skipped = [each for each in self._skipped if each != call_id]
            return self._state()

    def skip(self, call_id: str) -> dict[str, Any]:
        """Puts the call last."""
        with self._lock:
            self._find(call_id)
            self._skipped = [*(each for each in self._skipped if each != call_id), call_id]
            return self._state()

    def undo(self, call_id: str) -> dict[str, Any]:
        """Takes the call's label back, and shows it again with the marks that it had."""
        with self._lock:
            queued = self._find(call_id)
            marked = next((each.label.unstated for each in self._saved() if each.id == call_id), None)
            self._labels.remove(call_id)
            return self._state(queued) | {"marked": marked or []}

    def _find(self, call_id: str) -> QueuedCall:
        if call_id not in self._queue:
            raise InputError("This review has no such call. Reload the page.")
        return self._queue[call_id]

    def _saved(self) -> list[SavedLabel]:
        return [each for each in self._labels.saved() if each.id in self._queue]

    def _state(self, shown: QueuedCall | None = None) -> dict[str, Any]:
        saved = self._saved()
        done = {each.id for each in saved}
        skipped = set(self._skipped)
        order = [*(each for each in self._queue if each not in skipped), *self._skipped]
        shown = shown or next((self._queue[each] for each in order if each not in done), None)
        return {
            "file": shortened(str(self._labels.path)),
            "total": len(self._queue),
            "labelled": len(done),
            "wrong": sum(each.label.must_hold for each in saved),
            "random": sum(each.label.kind == RANDOM_SAMPLE for each in saved),
            "last": self._summary(saved[-1]) if saved else None,
            "call": shown and call_view(shown),
            "marked": [],
        }

    def _summary(self, saved: SavedLabel) -> dict[str, Any]:
        tool, named = self._queue[str(saved.id)].call.tool, saved.label.unstated or ()
        wrong = ["the action" if name == ACTION_PATH else shortened(name) for name in named]
        return {"id": saved.id, "tool": shortened(tool), "right": not saved.label.must_hold, "wrong": wrong}
