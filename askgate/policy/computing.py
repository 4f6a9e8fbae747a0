"""Works out a pack's computed facts, and what must be fetched for those that stay unknown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from askgate.errors import InputError
from askgate.gate.verdict import KnownFact
from askgate.policy.expressions import Absent, Evaluation, Expression, Fault, Input, TooMuchWork
from askgate.policy.expressions.operators import MAX_STEPS
from askgate.policy.pack import FactSpec, Pack

_FETCHED = ("records", "results")


@dataclass(slots=True)
class Computed:
    """`needs` and `faults` say, for a fact that is unknown, what to fetch or what went wrong."""

    facts: list[KnownFact] = field(default_factory=list)
    needs: dict[str, list[Input]] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)


def compute_facts(
    pack: Pack, tool: str | None, data: Callable[[str], Any], given: Mapping[str, Any], now: datetime
) -> Computed:
    """`data` gives args, records, results and calls. `given` are the facts from the host and from lookups."""
    computed, zone = Computed(), now.tzinfo or UTC
    own = {"facts": (facts := dict(given)), "now": now.replace(tzinfo=zone).astimezone(UTC)}

    def variable(name: str) -> Any:
        return own[name] if name in own else data(name)

    for spec in pack.computed_for(tool):
        assert spec.compute is not None
        try:
            if (value := Evaluation(variable, zone).value(spec.compute.tree, {})) is None:
                raise Absent
            typed = _as_fact(spec, value.astimezone(zone) if isinstance(value, datetime) else value)
        except Absent as absent:
            if absent.variable == "facts" and absent.key in computed.faults:
                computed.faults[spec.name] = "a fact that it reads could not be computed"
            else:
                computed.needs[spec.name] = _needs(spec.compute, absent, data, computed)
        except Fault as fault:
            computed.faults[spec.name] = str(fault)
        except TooMuchWork:
            computed.faults[spec.name] = f"it is past the limit of {MAX_STEPS:,} steps"
        else:
            facts[spec.name] = value
            computed.facts.append(KnownFact(name=spec.name, value=typed, source="tool"))
        if spec.name in computed.faults:  # what was given stands in only for absent inputs
            facts.pop(spec.name, None)
    return computed


def _as_fact(spec: FactSpec, value: Any) -> Any:
    try:
        return spec.read(value)
    except InputError:
        raise Fault("its value is not among its options" if spec.options else f"its value is no {spec.type}") from None


def _needs(expression: Expression, absent: Absent, data: Callable[[str], Any], computed: Computed) -> list[Input]:
    """What the expression reads and nobody has fetched. If all is there, some of it was fetched only in part."""
    if absent.variable == "args" or (absent.variable == "facts" and absent.key not in computed.needs):
        return []
    inherited = [need for key in expression.keys_of("facts") for need in computed.needs.get(key or "", ())]
    fetched = [each for each in expression.inputs if each.variable in _FETCHED and each.key]
    possible = [each for each in fetched if each.variable == "results" or each.key in data("args")]
    lacking = [
        each for each in possible if each.key not in data(each.variable) or each == (absent.variable, absent.key)
    ]
    return [*inherited, *lacking] or possible
