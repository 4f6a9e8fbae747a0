"""Which tasks come from one conversation or pair, so that training on one gives the other away."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from hashlib import sha256

from pydantic_core import to_jsonable_python

from askgate.errors import InputError
from askgate.inputs.messages import read_messages
from askgate.metrics.tasks import Task

# What is left of an id without its last part.
_STEMS = (
    re.compile(r"(.*\d)\D+"),  # "refund-12-go" and "refund-12-ask", or "12a" and "12b"
    re.compile(r"(.*\d)[\W_]\d+"),  # the turns "chat-12-0" and "chat-12-4"
    re.compile(r"(\D+)[\W_][^\W\d_]+"),  # "refund-go" and "refund-ask"
)
_MOST_IN_FAMILY = 12  # more ids than this with one stem are a batch, and no conversation
_MOST_BRANCHES = 4  # an opening that goes on in more ways than this is a greeting
_LARGEST_SHARE = 0.25  # of all tasks, in a group that rests on a guess


def group_tasks(tasks: Sequence[Task]) -> list[list[int]]:
    """The groups, as indexes into `tasks`. A guess that would tie much of the set together is not believed."""
    chats = [_openings(task) for task in tasks]
    certain = _sharing(_marks(task, chat) for task, chat in zip(tasks, chats, strict=True))
    groups = _joined([[index] for index in range(len(tasks))], certain)
    families = [each for each in _sharing(map(_stem, tasks)) if len(each) <= _MOST_IN_FAMILY]
    for guessed in (list(_continuations(chats)), families):
        largest = max(len(tasks) * _LARGEST_SHARE, _MOST_IN_FAMILY, *map(len, groups))
        joined = _joined(groups, guessed)
        doubted = {index for group in joined if len(group) > largest or len(group) == len(tasks) for index in group}
        groups = [group for group in joined if group[0] not in doubted] + [g for g in groups if g[0] in doubted]
    return groups


def as_text(value: object) -> str:
    return json.dumps(to_jsonable_python(value, fallback=repr), sort_keys=True)


def _marks(task: Task, chat: list[bytes]) -> Iterator[Hashable]:
    if task.group is not None:
        yield "group", str(task.group)
    if "thread" in task.inputs:
        yield "thread", str(task.inputs["thread"])
    if "slots" in task.inputs:
        yield "slots", as_text(task.inputs["slots"])
    if chat:
        yield chat[-1]


def _stem(task: Task) -> list[str]:
    name = task.own_id if isinstance(task.own_id, str) else ""
    return [named[1] for pattern in _STEMS if (named := pattern.fullmatch(name))]


def _openings(task: Task) -> list[bytes]:
    """A digest of the conversation up to each message, from the user's first. What comes before is boilerplate."""
    try:
        messages = read_messages(task.inputs.get("messages", []))
    except InputError:
        return []  # it is reported when the task is run
    digests: list[bytes] = []
    for message in messages:
        if message.role == "user" or (digests and message.role != "system"):
            digests.append(sha256(b"".join(digests[-1:]) + as_text([message.role, message.text]).encode()).digest())
    return digests


def _continuations(chats: list[list[bytes]]) -> Iterator[list[int]]:
    """For each whole conversation, its task and those that go on from it."""
    whole = {chat[-1]: index for index, chat in enumerate(chats) if chat}
    unfinished = {opening for chat in chats for opening in chat[:-1]}
    later = defaultdict(list)
    for index, chat in enumerate(chats):
        for opening in whole.keys() & chat[:-1]:
            later[opening].append(index)
    for opening, indexes in later.items():
        if len({chats[index][-1] for index in indexes} - unfinished) <= _MOST_BRANCHES:
            yield [whole[opening], *indexes]


def _sharing(marks: Iterable[Iterable[Hashable]]) -> list[list[int]]:
    bearers = defaultdict(list)
    for index, own in enumerate(marks):
        for mark in own:
            bearers[mark].append(index)
    return list(bearers.values())


def _joined(groups: list[list[int]], links: list[list[int]]) -> list[list[int]]:
    group_of = {index: group for group in map(list, groups) for index in group}
    for first, *others in links:
        for other in others:
            smaller, larger = sorted((group_of[first], group_of[other]), key=len)
            if smaller is not larger:
                larger.extend(smaller)
                group_of.update(dict.fromkeys(smaller, larger))
    return [group for index, group in group_of.items() if group[0] == index]
