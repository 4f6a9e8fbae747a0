"""When two calls do the same thing, whatever counted as composed text when each was checked."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, islice
from typing import Any, Self

from askgate.evidence.finding import Finding
from askgate.inputs.constraints import same
from askgate.inputs.fields import Field, Keys, list_fields
from askgate.inputs.tools import Tool
from askgate.modules.digests import digest, plain_value, tool_digest, value_digest, value_digests

_DECIMAL = re.compile(r"\d+\.\d+")
_MOST_TRIALS = 256


@dataclass(frozen=True)
class CallIdentity:
    """What a call does. A retry that spells out a default, reorders a list or rewords a note does the same."""

    fields: list[Field]  # those that are set to something other than their default
    composed: frozenset[str]  # the optional ones whose wording does not count, by name
    fingerprint: str
    values: Mapping[str, str]  # a digest of each argument, which outlives the erasure of a verdict's text
    tool: Tool | None

    @classmethod
    def of(cls, tool: Tool | None, arguments: dict[str, Any], findings: Iterable[Finding]) -> Self:
        fields = _set_fields(tool, arguments)
        composed = frozenset(each.field.column_name for each in findings if each.composed and each.field.present)
        return cls(fields, composed, _fingerprint(tool, fields, composed), value_digests(arguments) or {}, tool)

    @classmethod
    def stored(
        cls,
        tool: Tool | None,
        arguments: dict[str, Any],
        composed: Iterable[str] | None,
        fingerprint: str,
        values: Mapping[str, str],
    ) -> Self:
        """A format-1 record does not say what was `composed`, so that is worked out from its fingerprint."""
        fields = _set_fields(tool, arguments)
        if composed is None:
            texts = sorted({each.column_name for each in fields if not each.required and isinstance(each.value, str)})
            subsets = chain.from_iterable(combinations(texts, size) for size in range(len(texts) + 1))
            fitting = (
                each for each in islice(subsets, _MOST_TRIALS) if _fingerprint(tool, fields, each) == fingerprint
            )
            composed = next(fitting, texts)  # at worst, a call that differs only in optional text is asked about
        return cls(fields, frozenset(composed), fingerprint, values, tool)

    def is_same(self, later: "CallIdentity") -> bool:
        """For a later call of the same tool. Text that counted as composed in either counts in neither."""
        if self.tool and self.tool.is_namesake_of(later.tool):
            return False
        if not set(self.values.values()).issuperset(later.shared_values.values()):
            return False
        if self.fingerprint == later.fingerprint or (self.values and self.values == later.values):
            return True
        composed = self.composed | later.composed
        return digest(essence(self.fields, composed)) == digest(essence(later.fields, composed))

    @cached_property
    def shared_values(self) -> dict[Keys, str]:
        """Digests that stand among the `values` of every call that is the same as this one."""
        required = (each for each in self.fields if each.required and not isinstance(each.value, dict | list))
        return {each.keys: value_digest(each.value) for each in required if not _may_be_padded(plain_value(each.value))}


def _set_fields(tool: Tool | None, arguments: dict[str, Any]) -> list[Field]:
    fields = list_fields(tool, arguments) if tool else []
    return [field for field in fields if field.present and not same(field.value, field.default)]


def _may_be_padded(value: Any) -> bool:
    """As text, "60", "60.0" and "60.00" are one amount."""
    return isinstance(value, str) and value.replace(".", "", 1).isdigit()


def _fingerprint(tool: Tool | None, fields: list[Field], composed: Collection[str]) -> str:
    return digest(tool_digest(tool), essence(fields, composed))


def essence(fields: list[Field], composed: Collection[str]) -> list[tuple[str, Any]]:
    leaves: list[tuple[Keys, Any]] = []
    for field in fields:
        if field.required or field.column_name not in composed:
            value = plain_value(field.value)
            is_decimal = isinstance(value, str) and _DECIMAL.fullmatch(value)
            leaves.append((field.keys, value.rstrip("0").rstrip(".") if is_decimal else value))
    return _in_any_order(leaves)


def _in_any_order(leaves: list[tuple[Keys, Any]]) -> list[tuple[str, Any]]:
    """Each value under its name. A list's items lose their positions, but each keeps its own values together."""
    named: list[tuple[str, Any]] = []
    items: dict[Keys, list[tuple[Keys, Any]]] = {}
    for keys, value in leaves:
        at = next((depth for depth, key in enumerate(keys) if isinstance(key, int)), None)
        if at is None:
            named.append((".".join(map(str, keys)), value))
        else:
            items.setdefault(keys[: at + 1], []).append((keys[at + 1 :], value))
    named += [(".".join(map(str, keys[:-1])), _in_any_order(item)) for keys, item in items.items()]
    return sorted(named, key=lambda each: (each[0], repr(each[1])))
