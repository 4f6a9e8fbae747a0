"""YAML, built from PyYAML's events so that scalars stay text.

The pack's own types then decide what they are: `no` can be a country, `1.10` an id and `010` ten.
"""

from collections.abc import Iterator
from typing import Any

import yaml

from askgate.errors import InputError, LimitExceeded
from askgate.inputs.limits import MAX_DEPTH, too_deep
from askgate.policy.reading.shapes import Placed

_MAX_COPIED = 2_000_000  # characters and nodes that aliases may add
_MAX_LEVELS = 2 * MAX_DEPTH + 8  # a level of conditions is a mapping and a list
_NULLS = ("", "~", "null", "Null", "NULL")
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def read_yaml(text: str, file: str) -> Any:
    try:
        return _Builder(yaml.parse(text, Loader=_LOADER), file).document()
    except yaml.MarkedYAMLError as error:
        where = f"{file}, line {error.problem_mark.line + 1}" if error.problem_mark else file
        fix = 'Indent with spaces, close every bracket, and put text that holds ": " in quotes.'
        raise InputError(f"{where}: not YAML ({error.problem}). {fix}") from None
    except yaml.YAMLError:
        raise InputError(f"{file}: holds a control character. Remove it, and save the file as UTF-8.") from None


class _Builder:
    def __init__(self, events: Iterator[Any], file: str) -> None:
        self.events = events
        self.file = file
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.size = 0
        self.copied = 0

    def document(self) -> Any:
        root = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and (found := self.node(event, 0)) is not None:
                if root is not None:
                    raise InputError(f"{self.place(event)}: a second document starts. Remove the --- and join them.")
                root = found
        return root

    def place(self, event: Any) -> str:
        return f"{self.file}, line {event.start_mark.line + 1}"

    def node(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if depth > _MAX_LEVELS:
            raise too_deep(self.place(event))
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise InputError(f"{self.place(event)}: a pack takes no tags. Remove it, or quote text that starts with !.")
        size_before = self.size
        self.size += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self.size += len(event.value)
            value = None if event.implicit[0] and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.node(item, depth + 1) for item in self.items()]
        else:
            value = self.mapping(event, depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - size_before
        return value

    def items(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise InputError(f"{self.place(event)}: *{event.anchor} needs a finished &{event.anchor} above it.")
        value, size = self.anchors[event.anchor]
        self.size += size
        self.copied += size
        if self.copied > _MAX_COPIED:
            raise LimitExceeded(
                f"{self.place(event)}: aliases expand past the limit of {_MAX_COPIED:,} characters. "
                "Put a shared condition under `defines`, and refer to it with {clause: ID}."
            )
        return value

    def mapping(self, start: Any, depth: int) -> Placed:
        entries = Placed(self.place(start))
        for event in self.items():
            key = self.node(event, depth)
            if not isinstance(key, str):
                raise InputError(f"{self.place(event)}: a key must be text. Put it in quotes.")
            if key in entries:
                raise InputError(f'{self.place(event)}: the key "{key}" is repeated. Keep one, or make a list.')
            entries[key] = self.node(next(self.events), depth)
        merged = entries.pop("<<", [])
        for base in merged if isinstance(merged, list) else [merged]:
            if not isinstance(base, dict):
                raise InputError(f"{entries.place}: << merges mappings only. Point it at one.")
            entries.update(base | entries)
        return entries
