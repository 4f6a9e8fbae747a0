"""Weighs what the host, lookups, the call and the user say about each fact."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from askgate.errors import InputError
from askgate.gate.verdict import KnownFact
from askgate.policy.pack import Pack

FactDoubt = Literal["unreadable", "contradicted", "unverified", "out_of_order", "curable"]


@dataclass(slots=True)
class Knowledge:
    """`values` holds the settled facts, and `doubts` why a fact that was given is unknown all the same."""

    facts: list[KnownFact]
    values: dict[str, Any] = field(default_factory=dict)
    doubts: dict[str, FactDoubt] = field(default_factory=dict)
    given: dict[str, list[Any]] = field(default_factory=dict)
    claims: set[str] = field(default_factory=set)

    def unsettle(self, name: str, doubt: FactDoubt) -> None:
        self.values.pop(name, None)
        self.doubts[name] = doubt


def weigh_facts(pack: Pack, facts: Sequence[KnownFact], today: date) -> Knowledge:
    knowledge = Knowledge(facts=[fact for fact in facts if fact.source != "default"])
    by_name: dict[str, list[KnownFact]] = {}
    for fact in knowledge.facts:
        if fact.value is not None:
            by_name.setdefault(fact.name, []).append(fact)

    for name, spec in pack.facts.items():
        statements = by_name.get(name, [])
        if spec.defaults_to_now:
            # Otherwise anyone could backdate a request into an older version or an open deadline.
            statements = [fact for fact in statements if _is_on_record(fact)]
        elif spec.verified and spec.type in ("date", "number") and any(map(_is_on_record, statements)):
            # People remember figures roughly. An argument still counts, since the call would run with it.
            statements = [fact for fact in statements if fact.source != "user"]
        if not statements:
            if spec.default is not None:
                knowledge.values[name] = default = today if spec.defaults_to_now else spec.default
                knowledge.given[name] = [default]
                knowledge.facts.append(KnownFact(name=name, value=default, source="default"))
            continue
        try:
            knowledge.given[name] = values = list(dict.fromkeys(spec.read(fact.value) for fact in statements))
        except InputError:
            knowledge.doubts[name] = "unreadable"
            continue
        if len(values) > 1:
            knowledge.doubts[name] = "contradicted"
        elif spec.verified and not any(map(_is_on_record, statements)):
            knowledge.doubts[name] = "unverified"
        else:
            knowledge.values[name] = values[0]
            if all(fact.source == "user" for fact in statements):
                knowledge.claims.add(name)
    return knowledge


def _is_on_record(fact: KnownFact) -> bool:
    """A call's argument is not: the agent may only be passing on what the user said."""
    return fact.source in ("fact", "tool") and not fact.claim
