"""The arguments that code can read from a conversation, when the agent has proposed none."""

from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.fields import list_fields, with_value
from askgate.evidence.matching.call import Call
from askgate.evidence.matching.flags import read_flag
from askgate.evidence.matching.host import fact_for
from askgate.evidence.matching.stated import stated_values
from askgate.evidence.matching.target import Target
from askgate.evidence.support import examine
from askgate.evidence.tools import Tool


def fill(conversation: Conversation, tool: Tool) -> dict[str, Any]:
    """Only values that would pass in a proposed call. A field that code cannot place is left out."""
    values: dict[tuple[str | int, ...], Any] = {}
    # The clear values go first, which leaves fewer candidates for the other fields.
    for sure in (True, False, False):
        call = Call(conversation, tool, list_fields(tool, _assemble(values)))
        for target in call.targets:
            if target.raw is None and (value := _read(call, target, sure)) is not None:
                values[target.field.keys] = value
    while failed := _unsupported(conversation, tool, values):
        values = {keys: value for keys, value in values.items() if keys not in failed}
    return _assemble(values)


def _read(call: Call, target: Target, sure: bool) -> Any:
    if target.shape == "flag":
        said = read_flag(call, target)
        if said and not said.loose:
            return target.written(said.value)
    elif stated := stated_values(call, target, sure=sure):
        if target.field.type == "array":
            return list(
                dict.fromkeys(target.written(each.value) for each in sorted(stated, key=lambda each: each.start))
            )
        if target.field.format != "date-time":
            return target.written(stated[0].value)
        clock = Target(target.field, target.act, "00:00")
        times = stated_values(call, clock, sure=False)
        return f"{stated[0].value}T{times[0].value}" if times else None
    fact = None if sure else fact_for(call, target)
    return fact.value if fact else None


def _unsupported(
    conversation: Conversation, tool: Tool, values: dict[tuple[str | int, ...], Any]
) -> set[tuple[str | int, ...]]:
    doubted = [finding.field.keys for finding in examine(conversation, tool, _assemble(values)) if finding.doubt]
    return {keys for keys in values for leaf in doubted if leaf[: len(keys)] == keys}


def _assemble(values: dict[tuple[str | int, ...], Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for keys, value in values.items():
        arguments = with_value(arguments, keys, value)
    return arguments
