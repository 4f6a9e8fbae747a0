"""Whether a message asks for what a tool does, and where one request ends and the next begins."""

from collections.abc import Iterator
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.specs import ToolSpec
from askgate.text.doc import Doc, Span
from askgate.text.terms import character_terms, count_words, group, is_unspaced, listed, spaced_words, terms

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
        is_in_a_ban = any("prohibits" in cue.tags and cue.start < verb[0] < cue.end for cue in doc.cues_in(start, end))
        if is_in_a_ban or not categories.isdisjoint(("prohibited", "negated")):
            yield (start, end), "called_off"
        elif doc.is_inquiry(verb[0]):
            yield (start, end), "only_asked"
        elif waits(doc, *verb):
            yield (start, end), "conditional"
        elif "past" not in categories:
            yield (start, end), "requested"


def waits(doc: Doc, start: int, end: int) -> bool:
    """Whether the span hangs on a condition: one that opens its sentence, or that follows it within its phrase."""
    left, right = doc.sentence(start, end)
    for cue in doc.cues_in(left, right) if "condition" in doc.tags else ():
        closing = doc.phrase(cue.start, cue.end)[1]
        # "If that works" and "if it is available" leave the checking to the tool.
        says_something = count_words(doc.without_cues(cue.end, closing)) > 0 or is_unspaced(
            doc.folded[cue.start : cue.end]
        )
        is_its_own = cue.start <= start < closing and end <= closing
        is_far = cue.start >= end and doc.has_tag("and", end, cue.start)
        if "condition" in cue.tags and says_something and not is_far and not (is_its_own and is_unspaced(doc.folded)):
            return True
    return False


def current_request(analysis: CallAnalysis) -> list[Doc]:
    """The user's messages since this tool last ran for an earlier one."""
    user = analysis.conversation.user
    since = max((result.index for result in analysis.finished if user and result.index < user[-1].index), default=-1)
    return [doc for doc in user if doc.index > since]


def opening_verb(doc: Doc, span: Span) -> set[str]:
    """The first word of a clause, past "please", "ok" and the like. An imperative has no subject before it."""
    start, end = span
    for cue in doc.cues_in(start, end):
        if not doc.folded[start : cue.start].strip(" ,") and not cue.tags.isdisjoint(
            ("break", "and", "okay", "yes", "request", "only", "corrects", "adds")
        ):
            start = cue.end
    if any(not doc.folded[start : cue.start].strip() and "checks_out" in cue.tags for cue in doc.cues_in(start, end)):
        return set(group("takes"))
    opening = doc.folded[start : min(end, start + 30)].strip()
    if is_unspaced(opening[:1]):
        return terms(opening[:4])
    words = [word for word in spaced_words(opening)[:2] if word not in listed("fillers") or word == "do"]
    return terms(words[0]) or {words[0]} if words else set()


def _verb_in(tool: ToolSpec, doc: Doc, start: int, end: int) -> Span:
    verbs = tool.verbs | group("takes") if tool.verbs & group("takes") else tool.verbs
    spans = [span for verb in verbs for span in doc.term_spans.get(verb, ()) if start <= span[0] < end]
    single = (
        at for at in range(start, end) if not doc.folded[at].isascii() and character_terms(doc.folded[at]) & verbs
    )
    return min(spans, default=None) or next(((at, at + 1) for at in single), (end, end))
