"""Holds tasks out, so that a score on them says something about tasks that were never seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256

from askgate.errors import InputError
from askgate.metrics.labels import RANDOM_SAMPLE
from askgate.metrics.tasks import Task
from askgate.optimize.grouping import as_text, group_tasks


def split(tasks: Sequence[Task], share: float, seed: int) -> tuple[list[Task], list[Task]]:
    """The tasks to train on, and about `share` of them held out, with about that share of each sort of label.

    Tasks of one conversation or pair stay together, in the order given. That order has no bearing on who goes where.
    A random sample is held out whole, unless there is nothing else to train on.
    """
    if not 0 < share < 1:
        raise InputError(f"The share to hold out is {share!r}. Give a number above 0 and below 1, such as 0.3.")
    groups = group_tasks(tasks)
    if len(groups) < 2:
        raise InputError(
            f"No task can be held out: there {'is only one' if len(tasks) == 1 else f'are {len(tasks)}'}, and tasks of "
            'one conversation, pair or "group" stay together. Add tasks from other conversations.'
        )
    groups.sort(key=lambda group: min(_lot(tasks[index], seed) for index in group))
    sample = {group[0] for group in groups if any(_is_sampled(tasks[index]) for index in group)}
    sample = sample if len(sample) < len(groups) else set()
    groups.sort(key=lambda group: group[0] not in sample)
    sorts = [_sort_of(task) for task in tasks]
    room = {sort: count * share for sort, count in Counter(sorts).items()}
    chosen = []
    for group in groups:
        counts = Counter(sorts[index] for index in group)
        fits = sum(abs(room[sort] - count) - abs(room[sort]) for sort, count in counts.items()) < 0
        if fits or group[0] in sample:
            chosen.append(group)
            for sort, count in counts.items():
                room[sort] -= count
    if not chosen:
        chosen.append(min(groups, key=len))
    elif len(chosen) == len(groups):
        chosen.remove(min((group for group in groups if group[0] not in sample), key=len))
    held = {index for group in chosen for index in group}
    return [task for index, task in enumerate(tasks) if index not in held], [tasks[index] for index in sorted(held)]


def _lot(task: Task, seed: int) -> bytes:
    """Drawn from what the task says, and not from its place."""
    return sha256(as_text([seed, task.inputs, task.group, task.own_id]).encode()).digest()


def _is_sampled(task: Task) -> bool:
    return isinstance(task.label, Mapping) and task.label.get("kind") == RANDOM_SAMPLE


def _sort_of(task: Task) -> str:
    label = task.label if isinstance(task.label, Mapping) else {}
    return next((repr(label[name]) for name in ("action", "ask", "kind") if label.get(name) is not None), "")
