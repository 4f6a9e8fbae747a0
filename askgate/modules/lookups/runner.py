"""The lookups of one check: which to call, with what inputs, and within what budget."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

from askgate.evidence.finding import Finding
from askgate.inputs.fields import Field, list_fields
from askgate.inputs.messages import Message, ToolCall
from askgate.inputs.returned import to_text
from askgate.modules.jobs import Job, Steps
from askgate.modules.lookups.lookup import Lookup
from askgate.modules.plainly import plainly_given
from askgate.modules.state import CheckState, Meter
from askgate.text.folding import fold
from askgate.text.terms import group, terms, unpack_name

MAX_CALLS = 6
_ATTEMPTS = 2
_CALLER = frozenset({"user", "user id", "userid", "username", "user name", "current user", "caller", "caller id"})


@dataclass(slots=True)
class Found:
    value: Any
    quote: str


class LookupRunner:
    """Calls each lookup at most once, with one retry, and keeps what it found."""

    def __init__(self, lookups: Sequence[Lookup], user: str | None, meter: Meter) -> None:
        self.waiting = list(lookups)
        self.provided = frozenset(name for lookup in lookups for name in lookup.provides)
        self.user = user
        self.meter = meter
        self.found: dict[str, Found] = {}
        self.used: list[tuple[str, Any]] = []  # the inputs so far
        self.warnings: list[str] = []
        self._returned: list[tuple[ToolCall, Any]] = []

    @property
    def results(self) -> list[Message]:
        """All that the lookups returned, as a tool's results."""
        return [Message("tool", to_text(result), answers=call) for call, result in self._returned]

    def fetch(self, names: Sequence[str], state: CheckState) -> Steps[bool]:
        """Makes one lookup towards the first name that one can serve. False if there is none to make."""
        for name in names:
            if name not in self.found and (ready := self._ready(name, state, set())):
                yield from self._call(*ready)
                return True
        return False

    def fetch_record(self, arguments: Collection[str], tools: Collection[str], state: CheckState) -> Steps[bool]:
        """Makes one lookup that takes one of the arguments, or has one of the names. False if there is none."""
        for lookup in self.waiting:
            inputs, lacking = self._inputs(lookup, state)
            if not lacking and (lookup.name in tools or any(name in arguments for name in inputs)):
                yield from self._call(lookup, inputs, is_for_record=True)
                return True
        return False

    def _ready(self, name: str, state: CheckState, seen: set[Lookup]) -> tuple[Lookup, dict[str, Any]] | None:
        """A lookup for the name whose inputs are settled, or else one for an input that it lacks."""
        for lookup in self.waiting:
            if name not in lookup.provides or lookup in seen:
                continue
            seen.add(lookup)
            inputs, lacking = self._inputs(lookup, state)
            if not lacking:
                return lookup, inputs
            if self.provided.issuperset(lacking) and self.found.keys().isdisjoint(lacking):
                earlier = (self._ready(each, state, seen) for each in lacking)
                if ready := next(filter(None, earlier), None):
                    return ready
        return None

    def _inputs(self, lookup: Lookup, state: CheckState) -> tuple[dict[str, Any], list[str]]:
        """The settled inputs, and the names of the required ones that are not."""
        inputs, lacking, said = {}, [], None
        required = lookup.tool.schema.get("required", ())
        for field in {field.keys[0]: field for field in list_fields(lookup.tool, {})}.values():
            name = str(field.keys[0])
            value = self._on_record(name, field, state)
            if value is None and name in required and _may_be_said(name, field, state):
                said = plainly_given(state.conversation, lookup.tool) if said is None else said
                value = said[name].value if name in said and self._is_meant(name, said[name], state) else None
            if value is not None:
                inputs[name] = value
            elif name in required:
                lacking.append(name)
        return inputs, lacking

    def _is_meant(self, name: str, said: Finding, state: CheckState) -> bool:
        """Any code looks like any other, so one that may be something else counts only where the user named it."""
        taken = [*self.used, *((finding.field.name, finding.value) for finding in state.findings)]
        if name not in self.provided and all(other == name or value != said.value for other, value in taken):
            return True
        naming = terms(unpack_name(name))
        return not (naming - group("generic") or naming).isdisjoint(terms(fold(said.quote or "")))

    def _on_record(self, name: str, field: Field, state: CheckState) -> Any:
        facts, looked_up = state.conversation.facts, self.found.get(name)
        if unpack_name(name) in _CALLER:
            return facts.get(name) if self.user is None else self.user
        leaves = [finding for finding in state.findings if finding.field.keys[0] == name and finding.field.present]
        if leaves and _counts(field, [finding.source for finding in leaves]):
            if all(finding.doubt is None and finding.source not in (None, "default") for finding in leaves):
                return state.arguments[name]
            # Facts about another record than the call's would say nothing about the call.
            if looked_up is None or looked_up.value != state.arguments[name]:
                return None
        if facts.get(name) is not None:
            return facts[name]
        if not leaves and (given := state.recalled.latest("value").get(name)) and _counts(field, ["user"]):
            return given.answer.value
        return looked_up.value if looked_up and _counts(field, ["tool"]) else None

    def _call(self, lookup: Lookup, inputs: dict[str, Any], *, is_for_record: bool = False) -> Steps[None]:
        self.waiting.remove(lookup)
        self.used += inputs.items()
        call = ToolCall(None, lookup.name, inputs)
        problem = f"was not made, because a check may make only {MAX_CALLS} calls"
        try:
            inputs = lookup.typed(inputs)
        except ValueError:
            self._warn(lookup, "was not made, because an input is of the wrong type")
            return
        deadline = monotonic() + lookup.timeout
        for _ in range(_ATTEMPTS):
            if self.meter.lookups >= MAX_CALLS or (seconds := deadline - monotonic()) <= 0:
                break
            self.meter.lookups += 1
            try:
                result = yield Job(partial(lookup.call, inputs, seconds), partial(lookup.acall, inputs, seconds))
                facts = lookup.facts_in(result)
            except Exception as error:
                # The error's own text may hold a key or another customer's data.
                is_slow = isinstance(error, TimeoutError)
                problem = "took too long" if is_slow else f"failed ({type(error).__name__})"
                continue
            for name, value in facts.items():
                self.found.setdefault(name, Found(value, f"{lookup.name}: {name}"))
            if result is not None:
                self._returned.append((call, result))
            if facts or (is_for_record and result):
                return
            problem = "found nothing"
            break
        self._warn(lookup, problem)

    def _warn(self, lookup: Lookup, problem: str) -> None:
        self.warnings.append(f"The lookup {lookup.name} {problem}, so it gave no {', '.join(lookup.provides)}.")


def _may_be_said(name: str, field: Field, state: CheckState) -> bool:
    is_in_call = any(finding.field.keys[0] == name and finding.field.present for finding in state.findings)
    return unpack_name(name) not in _CALLER and not is_in_call and _counts(field, ["user"])


def _counts(field: Field, sources: Collection[str | None]) -> bool:
    return field.hints.sources is None or all(source in field.hints.sources for source in sources)
