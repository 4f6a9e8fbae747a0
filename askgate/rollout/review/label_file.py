"""The task file that labels go to. Each change replaces it whole, so that a crash leaves the old file or the new."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askgate.errors import InputError
from askgate.metrics.labels import RANDOM_SAMPLE, Label, read_label
from askgate.metrics.tasks import BadTask, read_task


@dataclass(frozen=True, slots=True)
class SavedLabel:
    id: str | int
    run: str
    label: Label
    line: bytes


class LabelFile:
    """Tasks that are in the file already stay as they are, whoever wrote them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._target = path.resolve()
        self._saved: list[SavedLabel] = []
        self._stamp: tuple[int, ...] | None = None
        if self._target.exists() and not self._target.is_file():
            raise InputError(f"{path} is not a file. Give --out a name such as labels.jsonl.")
        if not (self._target.parent.is_dir() and os.access(self._target.parent, os.W_OK)):
            raise InputError(f"{path}: cannot write the labels. Give --out a file in a folder that you may write.")
        self.saved()

    def saved(self) -> list[SavedLabel]:
        """Oldest first. The file is read again if something else has changed it."""
        try:
            if (stamp := self._current_stamp()) != self._stamp:
                lines = self._target.read_bytes().splitlines() if stamp else []
                self._saved = [self._read(line, number) for number, line in enumerate(lines, 1) if line.strip()]
                self._stamp = stamp
        except OSError as error:
            raise InputError(f"{self.path}: cannot read the labels ({error.strerror}).") from None
        return self._saved

    def drawn(self) -> dict[str, bool]:
        """For each run with a label, whether it is in the random sample."""
        return {each.run: each.label.kind == RANDOM_SAMPLE for each in self.saved()}

    def add(self, task: Mapping[str, Any]) -> None:
        """Replaces any task with the same id."""
        kept = [each for each in self.saved() if each.id != task["id"]]
        line = json.dumps(task, ensure_ascii=False).encode(errors="replace")
        self._write([*kept, self._read(line, len(kept) + 1)])

    def remove(self, task_id: str) -> None:
        self._write([each for each in self.saved() if each.id != task_id])

    def _current_stamp(self) -> tuple[int, ...] | None:
        if not self._target.exists():
            return None
        status = self._target.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _read(self, line: bytes, number: int) -> SavedLabel:
        place = f"{self.path}, line {number}"
        try:
            task = read_task(json.loads(line), place)
            if not isinstance(task, BadTask):
                return SavedLabel(task.id, str(task.group), read_label(task.label), line)
        except (ValueError, RecursionError, InputError):
            pass
        raise InputError(f"{place}: not a labelled task. Mend the line, or give --out another name.")

    def _write(self, saved: list[SavedLabel]) -> None:
        try:
            _replace(self._target, b"".join(each.line + b"\n" for each in saved))
            self._saved, self._stamp = saved, self._current_stamp()
        except OSError as error:
            raise InputError(f"{self.path}: cannot write the labels ({error.strerror}).") from None


def _replace(path: Path, content: bytes) -> None:
    """A new file is for its owner alone, as it holds users' words."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        if path.exists():
            shutil.copymode(path, draft)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
