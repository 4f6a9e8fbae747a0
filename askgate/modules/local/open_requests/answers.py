"""Which details the user's replies, or the host, have given since the request."""

from collections.abc import Iterator

from askgate.evidence.conversation import Conversation
from askgate.modules.local.models import Models
from askgate.modules.local.open_requests.catalogue import Detail, details, entry, pattern
from askgate.modules.local.open_requests.exchange import UserReply, gist, waives
from askgate.modules.local.open_requests.features import detail_vectors
from askgate.modules.local.open_requests.given import NamedThings
from askgate.text.folding import fold
from askgate.text.terms import unpack_name

_ABOUT = 0.35  # the cosine from which a clause is taken to speak of a detail


def answered(reply: UserReply, unsaid: list[Detail], language: str, models: Models) -> dict[Detail, str]:
    """The details that `reply` gives, each with the user's words."""
    doc = gist(reply.doc)
    clauses = [
        NamedThings(doc.with_text(doc.text[start:end].strip(" \n,，;；.。")))
        for start, end in doc.clauses()
        if not doc.is_question(start, end) and "defers" not in doc.tags_in(start, end)
    ]
    clauses = [clause for clause in clauses if any(map(str.isalnum, clause.folded))]
    if not clauses:
        return {}
    found: dict[Detail, NamedThings] = {}
    whole = NamedThings(doc)
    for detail in unsaid:
        if giver := next((clause for clause in clauses if clause.gives(detail)), None):
            found[detail] = giver
        elif "material" in detail.given_by and whole.gives(detail):
            found[detail] = clauses[0]  # something pasted runs over many clauses
    spare = [
        clause
        for clause in clauses
        if clause not in found.values() and not any(map(clause.gives, found)) and not waives(clause.doc)
    ]
    asked = [detail for detail in unsaid if _was_asked(reply, detail, language)]
    rest = [detail for detail in asked if detail not in found]
    if len(spare) >= len(rest):
        found |= zip(rest, spare, strict=False)  # an answer for each question, so they come in its order
    if not asked or len(spare) < len(rest):
        found |= _by_meaning(spare, [detail for detail in unsaid if detail not in found], models)
    if rest and spare and not found and not rest[0].options and {"date", "money"}.isdisjoint(rest[0].given_by):
        found[rest[0]] = spare[0]  # a lone answer is to the first question, if any words could answer that
    return {detail: clause.doc.text for detail, clause in found.items()}


def _was_asked(reply: UserReply, detail: Detail, language: str) -> bool:
    return reply.prompt is not None and fold(entry("details", detail.name, language)["question"]) in reply.prompt.folded


def _by_meaning(
    clauses: list[NamedThings], unsaid: list[Detail], models: Models
) -> Iterator[tuple[Detail, NamedThings]]:
    if clauses and unsaid:
        vectors = detail_vectors(models)[[details().index(detail) for detail in unsaid]]
        likeness = models.embed([clause.doc.text for clause in clauses]) @ vectors.T
        for clause, row in zip(clauses, likeness, strict=True):
            if row.max() >= _ABOUT:
                yield unsaid[int(row.argmax())], clause


def known_to_host(conversation: Conversation, detail: Detail) -> bool:
    """Whether a fact is named for the detail, or a sentence of the system prompt both names and gives it."""
    named = pattern("details", detail.name, "named")
    if any(value is not None and named.search(unpack_name(str(key))) for key, value in conversation.facts.items()):
        return True
    for doc in conversation.system:
        sentences = {doc.sentence(*match.span()) for match in named.finditer(doc.folded)}
        if any(NamedThings(doc.with_text(doc.text[start:end])).gives(detail) for start, end in sentences):
            return True
    return False
