"""Whether the user's words point to a file that they did not spell: "the lease", "the PDFs", "a README"."""

import re
from functools import cache

from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.languages import load, pattern
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.paths import extension, find_path, find_paths
from askgate.text.terms import group, listed, spaced_words, terms, unpack_name

_SEPARATORS = re.compile(r"[._-]")
# A size, an age or a rank is for the records to decide, since a name does not show it.
_MEASURES = frozenset({"below", "above", "at_most", "at_least", "earliest", "latest", "least", "most"})
_EXCEPTIONS = frozenset({"keeps", "kept", "excludes"})


def stem_terms(name: str) -> set[str]:
    stem = name[: -len(extension(name)) - 1] if extension(name) else name
    return terms(unpack_name(_SEPARATORS.sub(" ", stem)))


def words_for(name: str, doc: Doc) -> dict[str, Mention]:
    """The words of the message that fit the name or its kind, outside any path."""
    if "in paths" not in doc.memo:  # "*.log" and ".log" give a kind
        named = (span for span, _ in find_paths(doc.text) if doc.text[span[0]] != "*" and not _is_suffix(doc, *span))
        doc.memo["in paths"] = {at for span in named for at in range(*span)}
    wanted = (
        stem_terms(name)
        | terms(" ".join(extension(name) + ending for ending in ("", *listed("plural"))))
        | _kinds().get(extension(name), set())
    ) - group("path")
    spans = ((term, span) for term in sorted(wanted & doc.terms) for span in doc.term_spans.get(term, ())[::-1])
    return {term: Mention(doc, *span, loose=True) for term, span in spans if span[0] not in doc.memo["in paths"]}


def describing(argument: Argument, name: str, others: list[str], doc: Doc) -> Mention | None:
    """The words that single a listed file out from the `others`, or that take in all of its kind."""
    words = {term: each for term, each in words_for(name, doc).items() if term not in argument.tool.verbs}
    if words and any(fold(other) == fold(name) for other in others):
        return _by_case(argument, name, doc)
    if not words or doc.tags & _MEASURES or name.startswith(".") or not _is_spared_by_none(argument, name, others, doc):
        return None
    last = max(words.values(), key=lambda each: each.end)
    first = min(
        (each for each in words.values() if doc.clause(*each.span) == doc.clause(*last.span)),
        key=lambda each: each.start,
    )
    before = terms(" ".join(spaced_words(doc.folded[doc.clause(*first.span)[0] : first.start])[-1:]))
    if before - argument.tool.terms - doc.cue_terms - group("acts") - group("handles") - group("stale"):
        return None  # "the March invoice" is not invoice_april.pdf
    after = spaced_words(doc.folded[last.end : last.end + 8])[:1]
    is_plural = any(
        each.endswith(listed("plural")) for each in (fold(last.text), *(w for w in after if terms(w) & group("path")))
    )
    takes_all = is_plural or doc.has_tag("every", *doc.clause(*last.span))
    fits = (words_for(other, doc).keys() for other in others)
    if any(
        each > words.keys() or (each == words.keys() and not takes_all)
        for each in fits
        if not takes_all or not _names_exception(doc, each - words.keys())
    ):
        return None
    return Mention(doc, first.start, last.end, argument.raw, loose=True)


def _by_case(argument: Argument, name: str, doc: Doc) -> Mention | None:
    """Of two names that differ only in case, "the lowercase one"."""
    said = pattern("paths", "lowercase" if name.islower() else "uppercase").finditer(doc.folded)
    wanted = (each.span() for each in said if not _is_exception(doc, *each.span()))
    found = (Mention(doc, *span, loose=True) for span in wanted)
    return next((each for each in found if assertion_of(argument, each) == "affirmed"), None)


def _is_suffix(doc: Doc, start: int, end: int) -> bool:
    return doc.text[start] == "." and doc.text[start + 1 : end].isalnum()


def _names_exception(doc: Doc, said: set[str]) -> bool:
    return any(_is_exception(doc, *span) for term in said for span in doc.term_spans[term])


def _is_exception(doc: Doc, start: int, end: int) -> bool:
    left, right = doc.clause(start, end)
    return bool(doc.tags_in(left, start) & _EXCEPTIONS) or doc.has_tag("kept", end, right)


def is_excepted(argument: Argument, name: str, others: list[str], doc: Doc) -> bool:
    """As by "keep today's", or "except the lease". A word that fits all the files tells nothing."""
    if doc.tags.isdisjoint(_EXCEPTIONS | {"prohibits"}):
        return False
    days = (q for q in doc.quantities if q.kind == "date" and f"{q.values[0]:%Y%m%d}" in _SEPARATORS.sub("", name))
    words = words_for(name, doc)
    telling = [each for term, each in words.items() if not all(term in words_for(other, doc) for other in others)]
    spans = [*((q.start, q.end) for q in days), *find_path(doc.text, (name,)), *(each.span for each in telling)]
    is_negated = any(assertion_of(argument, each) == "negated" for each in telling)
    return is_negated or any(_is_exception(doc, *span) for span in spans)


def _is_spared_by_none(argument: Argument, name: str, others: list[str], doc: Doc) -> bool:
    """An exception that the user makes must be seen to be another file."""
    if is_excepted(argument, name, others, doc):
        return False
    if all(assertion_of(argument, each) == "negated" for each in words_for(name, doc).values()):
        return False
    cues = (cue for cue in doc.cues if cue.tags & _EXCEPTIONS - {"kept"})
    clauses = (terms(doc.folded[cue.end : doc.clause(cue.start, cue.end)[1]]) for cue in cues)
    is_plain = all(each & group("remainder") for each in clauses)
    return is_plain or any(is_excepted(argument, each, [name], doc) for each in others)


@cache
def _kinds() -> dict[str, set[str]]:
    kinds: dict[str, set[str]] = {}
    for words, extensions in (entry for file in load("paths").values() for entry in file.get("kinds", {}).items()):
        for each in extensions.split():
            kinds.setdefault(each, set()).update(terms(words))
    return kinds
