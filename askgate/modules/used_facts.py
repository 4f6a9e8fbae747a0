"""Which of the host's facts a check has used, or may need again once the user answers. Only those are stored."""

from collections.abc import Collection

from askgate.evidence.records import Cell, read_cells
from askgate.gate import Verdict
from askgate.inputs.masking import texts_in
from askgate.modules.pipeline import Stages
from askgate.modules.state import CheckState
from askgate.text.folding import fold
from askgate.text.paths import is_rooted, read_path
from askgate.text.terms import group, unpack_name


def used_facts(stages: Stages, state: CheckState, verdict: Verdict) -> Collection[str]:
    """Their names. A fact with parts is kept whole."""
    facts = state.conversation.facts
    if not facts:
        return ()
    names = {each.field.name for each in state.findings} | {slot.path for slot in verdict.slots}
    names |= {name for lookup in stages.lookups for name in lookup.tool.schema.get("properties", ())}
    kinds = set(group("timezone"))
    if stages.policy and stages.is_under_policy(state.tool):
        if stages.reader and any(clause.is_prose for clause in stages.policy.pack.clauses):
            return facts.keys()  # a clause in prose may turn on any of them
        if None in (read := stages.policy.pack.reads("facts")):
            return facts.keys()
        names |= {*stages.policy.pack.facts, *filter(None, read)}
        kinds |= group("identifier")  # they say which record a result is about
    names = set(map(unpack_name, names))
    weighed = [(each.value, each.suggested, each.options) for each in state.findings]
    values = set(map(fold, texts_in([weighed, verdict.arguments])))
    quotes = [fold(slot.quote) for slot in verdict.slots if slot.source == "fact" and slot.quote]
    has_paths = any(mark in text for text in texts_in(verdict.arguments) for mark in "/\\.")

    def is_used(cell: Cell) -> bool:
        text = fold(str(cell.value))
        is_quoted = any(fold(cell.path) in quote or (text and text in quote) for quote in quotes)
        is_named = unpack_name(cell.key) in names or not kinds.isdisjoint(cell.key_terms)
        return is_named or is_quoted or text in values or (has_paths and is_rooted(read_path(str(cell.value))))

    return [
        name
        for name, value in facts.items()
        if unpack_name(str(name)) in names or any(map(is_used, read_cells({name: value})))
    ]
