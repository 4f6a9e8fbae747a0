"""Whether a message asks for what a tool does, and where one request ends and the next begins."""

from collections.abc import Iterator
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.specs import ToolSpec
from askgate.text.doc import Doc, Span
from askgate.text.terms import character_terms, group

Mood = Literal["requested", "only_asked", "conditional", "called_off"]


def moods(tool: ToolSpec, doc: Doc) -> list[tuple[Span, Mood]]:
    """Each clause that names the action, with how it does so."""
    found: list[tuple[Span, Mood]] | None = doc.memo.get(key := ("moods", tool))
    if found is None:
        found = doc.memo[key] = list(_moods(tool, doc)) if tool.is_named_in(doc.folded) else []
    return found


def asks_for(tool: ToolSpec, doc: Doc) -> bool:
    return any(mood == "requested" for _, mood in moods(tool, doc))


def finished_between(analysis: CallAnalysis, earlier: int, later: int) -> bool:
    """Whether this tool ran between two messages, so that the later one opens another request."""
    return any(earlier < result.index < later for result in analysis.finished)


def _moods(tool: ToolSpec, doc: Doc) -> Iterator[tuple[Span, Mood]]:
    for start, end in doc.clauses():
        if not tool.is_named_in(doc.folded[start:end]):
            continue
        verb = _verb_in(tool, doc, start, end)
        categories = {scope.category for scope in doc.scopes(*verb) if doc.words_in(*scope.words) <= 1}
        if not categories.isdisjoint(("prohibited", "negated")):
            yield (start, end), "called_off"
        elif doc.is_inquiry(verb[0]):
            yield (start, end), "only_asked"
        elif waits(doc, start, end):
            yield (start, end), "conditional"
        elif "past" not in categories:
            yield (start, end), "requested"


def waits(doc: Doc, start: int, end: int) -> bool:
    """Whether the sentence around the span hangs on a condition."""
    return doc.has_tag("condition", *doc.sentence(start, end))


def _verb_in(tool: ToolSpec, doc: Doc, start: int, end: int) -> Span:
    verbs = tool.verbs | group("takes") if tool.verbs & group("takes") else tool.verbs
    spans = [span for verb in verbs for span in doc.term_spans.get(verb, ()) if start <= span[0] < end]
    single = (
        at for at in range(start, end) if not doc.folded[at].isascii() and character_terms(doc.folded[at]) & verbs
    )
    return min(spans, default=None) or next(((at, at + 1) for at in single), (end, end))
