"""Fits the local reader's heads again, on a user's own labelled tasks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askgate.api import Gate
from askgate.errors import InputError
from askgate.inputs.host_hints import HostHints
from askgate.metrics.labels import read_label
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask
from askgate.modules.state import CheckState

Example = tuple[CheckState, Mapping[str, Any]]
_READ_BY_CODE = ("messages", "tool", "arguments", "now", "facts")


@dataclass(frozen=True, slots=True)
class Fitted:
    job: str
    tasks: int
    heads: list[str]
    kept: list[str]  # the shipped heads for which the tasks had too few examples
    path: Path | None


def fit(
    files: Sequence[str],
    out: Path,
    reader: str = "local",
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
    policy: Path | None = None,
    hints: HostHints | None = None,
) -> list[Fitted]:
    """Writes a file of heads into `out` for each form of check that the tasks can fit. Any bad task stops it."""
    if reader.partition(":")[0] != "local":
        raise InputError(f'Only the local reader has heads to fit. Give "local" or "local:FOLDER", not "{reader}".')
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder for the fitted heads.")
    gate = Gate(reader, policy=policy, hints=hints)
    # Imported late: the gate has just said so if the local extra is missing.
    from askgate.modules.local.heads import load_heads, save_heads
    from askgate.modules.local.reader import JOBS, LocalReader

    assert isinstance(gate.pipeline.reader, LocalReader)
    fitted = []
    for job, examples in progress(list(_examples_by_job(gate, files).items())):
        heads = JOBS[job].fit_heads(examples, gate.pipeline.reader.models)
        kept = sorted(load_heads(job, None).keys() - heads.keys())
        fitted.append(Fitted(job, len(examples), sorted(heads), kept, save_heads(job, heads, out) if heads else None))
    if not any(each.heads for each in fitted):
        raise InputError(
            "These tasks fit no head. A head needs several tasks that code cannot settle, "
            "both among those that should pass and among those that should be held back."
        )
    return fitted


def _examples_by_job(gate: Gate, files: Sequence[str]) -> dict[str, list[Example]]:
    examples: dict[str, list[Example]] = {}
    prose = {clause.id: clause for clause in gate.policy.clauses if clause.is_prose} if gate.policy else {}
    for task in (task for file in files for task in read_task_file(file)):
        if isinstance(task, BadTask):
            raise InputError(task.error)
        if "slots" in task.inputs:
            continue
        try:
            label = read_label(task.label)
            state = gate.pipeline.read_by_code(**{name: task.inputs.get(name) for name in _READ_BY_CODE})
            if label.decision and gate.policy is None:
                raise InputError("this is a policy question, and there is no pack. Give --policy PACK.")
        except InputError as error:
            raise InputError(task.failed(error).error) from None
        if label.decision is None:
            job = "open_requests" if state.tool is None else "requests" if state.filling else "calls"
            examples.setdefault(job, []).append((state, {**task.label, "ask": label.must_hold}))
        elif needed := [prose[id] for id in label.evidence or () if id in prose]:
            examples.setdefault("rules", []).append((state, {**task.label, "clauses": needed}))
    return examples
