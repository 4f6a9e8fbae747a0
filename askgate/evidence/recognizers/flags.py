"""Yes-or-no arguments. Naming what a flag is about switches it on, and negating that switches it off."""

from collections.abc import Hashable, Sequence
from typing import Any

from askgate.evidence.argument import TRUTH, Argument, Recognizer
from askgate.evidence.recognizers.spelling import locate
from askgate.inputs.fields import Field
from askgate.text.doc import Doc, Mention
from askgate.text.terms import character_terms, group

_SWITCHING_OFF = frozenset({"negated", "prohibited", "removed"})
_SWITCH_REACH = 1  # words between "off" and what it switches


class Flags(Recognizer):
    type = family = "flag"

    def read(self, argument: Argument) -> bool | None:
        if isinstance(argument.raw, bool):
            return argument.raw
        text = argument.text
        is_flag = text in TRUTH and (
            text in ("true", "false") or has_truth_options(argument.field) or argument.spec.is_yes_or_no
        )
        return TRUTH[text] if is_flag else None

    def key(self, argument: Argument, cell: Any) -> Hashable:
        return TRUTH.get(str(cell).lower())


def has_truth_options(field: Field) -> bool:
    return bool(field.options) and {TRUTH.get(str(option).lower()) for option in field.options} >= {True, False}


def telling_terms(flag: Argument, others: Sequence[Argument]) -> tuple[frozenset[str], frozenset[str]]:
    """The terms of the flag's name and of its description that neither the tool nor another field accounts for."""
    spec = flag.spec
    elsewhere = {*flag.tool.name_terms, *flag.tool.verbs, *group("negative")}
    for other in others:
        if other.spec is not spec:
            elsewhere |= other.spec.name_terms
            if other.type == "flag":
                elsewhere |= other.spec.terms - spec.name_terms
    return spec.name_terms - elsewhere, spec.terms - spec.name_terms - elsewhere


def find_flag(flag: Argument, doc: Doc, named: frozenset[str], described: frozenset[str]) -> Mention | None:
    """What the message makes of the flag. It is `loose` where only some of the flag's words were used."""
    careful = flag.tool.changes_things
    if flag.spec.name_terms & group("rehearsal") and "rehearsal" in doc.tags:
        cue = next(cue for cue in reversed(doc.cues) if "rehearsal" in cue.tags)
        return Mention(doc, cue.start, cue.end, not _is_off(doc, cue.start, cue.end, removes=False))
    by_name, by_description = named & doc.terms, described & doc.terms
    if not (hits := by_name | by_description):
        # A bare "turn it off", for a flag that is the whole point of its tool.
        switches = [] if named or doc.role != "user" else [cue for cue in doc.cues if cue.tags & {"on", "off"}]
        return next((Mention(doc, c.start, c.end, "on" in c.tags, loose=True) for c in reversed(switches)), None)
    if not (len(by_name) * 2 >= len(named) > 0 or len(hits) >= 2 or len(described) <= 2 or not careful):
        return None
    # Naming the posts does not ask for them to be deleted.
    deed = flag.spec.name_terms & group("removes")
    is_deed_unsaid = deed and deed.isdisjoint(doc.terms | character_terms(doc.folded))
    if careful and is_deed_unsaid and doc.tags.isdisjoint(("keeps", "kept")):
        return None
    mention = locate(doc, by_name or hits, None)
    only_asked = doc.role == "user" and doc.is_inquiry(mention.start)
    if careful and only_asked:
        return None
    is_off = _is_off(doc, mention.start, mention.end, removes=bool(deed))
    # "No HTML" switches `no_html` on, and so does "strip the HTML".
    mention.value = "negative" in flag.spec.named or not is_off
    mention.loose = only_asked or ((not named or by_name != named) and not (careful and len(hits) >= 2))
    return mention


def _is_off(doc: Doc, start: int, end: int, *, removes: bool) -> bool:
    scopes = doc.scopes(start, end)
    if any(scope.category in _SWITCHING_OFF or (removes and scope.category == "spared") for scope in scopes):
        return True
    left, right = doc.phrase(start, end)
    for cue in doc.cues_in(left, right):
        if start <= cue.start < end and not cue.tags.isdisjoint(("excludes", "lacks", "prohibits", "off")):
            return True  # within the words that were matched
        is_last = cue.start >= end and not doc.words_in(cue.end, right)
        if ("off" in cue.tags and (cue.end <= start or is_last)) or ("no" in cue.tags and is_last):
            return doc.words_in(min(cue.end, end), max(cue.start, start)) <= _SWITCH_REACH
    return False
