"""Asks a reader for the facts that code did not find, and checks what it says."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from askgate.errors import InputError
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.inputs.fields import list_fields
from askgate.inputs.tools import Tool
from askgate.modules.facts.figures import readings
from askgate.modules.facts.grammar import statements
from askgate.modules.facts.lexicon import FactTopic, Lexicon
from askgate.modules.plainly import plainly_given
from askgate.modules.state import CheckState
from askgate.policy import FactSpec, KnownFact
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import count_words, terms

if TYPE_CHECKING:
    from askgate.signatures import Fact


def as_state(conversation: Conversation, specs: Sequence[FactSpec]) -> CheckState:
    """The facts as a call that is still to be filled, which is what every reader knows how to read."""
    tool = _as_tool(specs, conversation.language)
    findings = [Finding(field, doubt="missing") for field in list_fields(tool, {})]
    return CheckState(conversation, tool, {}, findings, filling=True)


def read_free_text(conversation: Conversation, specs: Sequence[FactSpec]) -> list[KnownFact]:
    """Facts that are a name or a code, which have no phrases to go by."""
    given = plainly_given(conversation, _as_tool(specs, conversation.language)) if specs else {}
    return [
        KnownFact(name=name, value=str(finding.value), source="user", quote=finding.quote, claim=True)
        for name, finding in given.items()
        if finding.source == "user"
    ]


def accept_claims(
    lexicon: Lexicon, conversation: Conversation, wanted: Sequence[str], facts: Sequence["Fact"], infers: bool = True
) -> tuple[list[KnownFact], set[str]]:
    """The claims that hold up, and the paths of those that do not. Only the user's own words can back one."""
    accepted, ignored = [], set()
    for fact in facts:
        if not fact.value.strip():
            continue
        claim = _verified(lexicon.topics[fact.path], conversation, fact, infers) if fact.path in wanted else None
        if claim is None:
            ignored.add(fact.path)
        else:
            accepted.append(claim)
    return accepted, ignored


def _verified(topic: FactTopic, conversation: Conversation, fact: "Fact", infers: bool) -> KnownFact | None:
    try:
        value = topic.spec.read(fact.value)
    except InputError:
        return None
    for quoted in _stated(conversation, fact.quote):
        if _follows(topic, value, quoted) and (infers or _names_fact(topic, conversation, quoted)):
            return KnownFact(name=topic.spec.name, value=value, source="user", quote=quoted.text, claim=True)
    return None


def _stated(conversation: Conversation, quote: str) -> Iterator[Mention]:
    """Where the user said this, and not as an order or a supposition."""
    needle = fold(quote).replace("\n", " ").strip(" \"'.,。")
    for doc in reversed(conversation.user):
        if places := find_whole(doc.folded.replace("\n", " "), needle):
            spans = list(statements(doc, questions=True))
            start, end = places[-1]
            if any(left < end and start < right and count_words(doc.folded[left:right]) for left, right in spans):
                yield Mention(doc, start, end)


def _follows(topic: FactTopic, value: Any, quoted: Mention) -> bool:
    spec, doc = topic.spec, quoted.doc
    if spec.type in ("date", "number"):
        quantities = doc.quantities_in(quoted.start, quoted.end)
        return any([spec.read(each) for each in readings(topic, doc, found)] == [value] for found in quantities)
    if spec.type == "string" and not spec.options:
        return bool(find_whole(fold(quoted.text), fold(value)))
    return count_words(fold(quoted.text)) > 0


def _names_fact(topic: FactTopic, conversation: Conversation, quoted: Mention) -> bool:
    """Whether a yes or no is about this fact: the "on" of "tags still on" switches nothing on."""
    prompt = conversation.prompt_for(quoted.doc)
    asked = prompt.folded if prompt and "?" in prompt.folded else ""
    return topic.spec.type != "boolean" or not topic.key_terms.isdisjoint(terms(f"{fold(quoted.text)} {asked}"))


def _as_tool(specs: Sequence[FactSpec], language: str) -> Tool:
    properties = {spec.name: _schema(spec, language) for spec in specs}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return Tool("facts", "What the user says about their own case", schema, irreversible=False)


def _schema(spec: FactSpec, language: str) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": spec.type, "description": spec.describe(language)}
    if spec.type == "date":
        schema |= {"type": "string", "format": "date"}
    elif spec.options and spec.type == "string":
        schema["enum"] = list(spec.options)
    return schema
