"""The facts that are on record: the host's own, and the fields of tools' results."""

from collections.abc import Iterator, Mapping
from typing import Any

from askgate.errors import InputError
from askgate.evidence.conversation import Conversation
from askgate.evidence.records import Cell, cells_of, data_of, is_error, read_cells
from askgate.modules.facts.figures import read_figures
from askgate.modules.facts.grammar import statements
from askgate.modules.facts.lexicon import Lexicon
from askgate.modules.facts.phrases import read_choices
from askgate.policy import KnownFact, Pack
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import group, terms, unpack_name

_MOST_RECORDS = 200  # that are compared with the user's words; past this, a list singles nothing out


def host_facts(pack: Pack, facts: Mapping[str, Any]) -> list[KnownFact]:
    return [
        KnownFact(name=name, value=spec.read(facts[name]), source="fact")
        for name, spec in pack.facts.items()
        if facts.get(name) is not None
    ]


def result_facts(pack: Pack, lexicon: Lexicon, conversation: Conversation, call: Mapping[str, Any]) -> list[KnownFact]:
    """The fields that bear a fact's name. Records that disagree are all kept, unless one is singled out."""
    names = {unpack_name(name): name for name in pack.facts}
    wanted = _identifiers(conversation.facts) | _identifiers(call)
    found: list[tuple[KnownFact, dict[str, str]]] = []
    for doc in _latest_results(conversation) if names else ():
        answered, data = doc.message.answers, data_of(doc)
        tool, sent = (answered.name, answered.arguments) if answered else ("", _sent_before(conversation, doc))
        asked_about, echoes = _identifiers(sent), _echoes(sent)
        for cell in cells_of(doc):
            name = names.get(unpack_name(cell.key))
            if name is None or not echoes.isdisjoint({name, unpack_name(name), fold(str(cell.value))}):
                continue
            about = asked_about | _about(cell)
            if all(wanted.get(key, value) == value for key, value in about.items()):
                try:
                    value = pack.facts[name].read(cell.value)
                except InputError:
                    continue
                quote = f"{tool}: {cell.path}" if tool else cell.path
                found.append((KnownFact(name=name, value=value, source="tool", quote=quote), about))
        if isinstance(data, str) and tool in conversation.trusted_tools:
            for span in statements(doc):
                for claim in (*read_choices(lexicon, doc, span), *read_figures(lexicon, doc, span)):
                    if not claim.denied and fold(str(claim.value)) not in echoes:
                        found.append((claim.as_fact("tool"), asked_about))
    return list({(fact.name, fact.value): fact for fact in _singled_out(found, conversation)}.values())


def _latest_results(conversation: Conversation) -> Iterator[Doc]:
    """Of a call that was repeated, only the last result still holds."""
    seen = set()
    for doc in reversed(conversation.results):
        answered = doc.message.answers
        call = (answered.name, repr(answered.arguments)) if answered else doc.index
        if not doc.message.failed and call not in seen:
            seen.add(call)
            yield from () if is_error(doc) else [doc]


def _sent_before(conversation: Conversation, doc: Doc) -> list[Any]:
    recent = conversation.messages[max(0, doc.index - _MOST_RECORDS) : doc.index]
    return [call.arguments for message in recent for call in message.calls]


def _echoes(sent: Any) -> set[str]:
    """The names and texts that the agent put into the call itself. A flag or a small number may recur by chance."""
    given = read_cells(sent)
    texts = (fold(str(cell.value)) for cell in given if not isinstance(cell.value, bool))
    return {unpack_name(cell.key) for cell in given} | {text for text in texts if len(text) > 1}


def _about(cell: Cell) -> dict[str, str]:
    """The identifiers of the record that holds the cell."""
    cells = cell.record.cells if len(cell.record.cells) <= _MOST_RECORDS else []
    return _identifiers({each.key: each.value for each in cells if each.keys[:-1] == cell.keys[:-1]})


def _identifiers(record: Any) -> dict[str, str]:
    if not isinstance(record, Mapping):
        return {}
    scalars = ((unpack_name(str(key)), value) for key, value in record.items() if type(value) in (str, int))
    return {key: fold(str(value)) for key, value in scalars if terms(key) & group("identifier")}


def _singled_out(found: list[tuple[KnownFact, dict[str, str]]], conversation: Conversation) -> list[KnownFact]:
    """Where records differ in an identifier and the user gave some of them, those that the user gave."""
    values: dict[str, set[str]] = {}
    for _, about in found:
        for key, value in about.items():
            values.setdefault(key, set()).add(value)
    words = "\n".join(doc.folded for doc in conversation.user) if values else ""
    for key, rivals in list(values.items())[:_MOST_RECORDS]:
        if 1 < len(rivals) <= _MOST_RECORDS and (
            said := {each for each in rivals if find_whole(words, each, code=True)}
        ):
            found = [(fact, about) for fact, about in found if key not in about or about[key] in said]
    return [fact for fact, _ in found]
