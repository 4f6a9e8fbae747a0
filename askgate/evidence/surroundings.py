"""The words around a mention that tell which slot it is meant for."""

from typing import NamedTuple

from askgate.evidence.specs import Bound, Role
from askgate.languages import pattern
from askgate.text.cues import Cue
from askgate.text.doc import Doc, Mention, Span
from askgate.text.lazy import lazy
from askgate.text.terms import STOP_WORDS, character_terms, count_words, group, is_unspaced, listed, spaced_words, terms

_SUBJECT_AND_VERB = pattern("language", "subject_and_verb")
_NO_NOUNS = STOP_WORDS | frozenset(listed("particles"))
# How far each sign is looked for, in characters.
_LEAD = 50
_UNSPACED_LEAD = 12
_WORDS = 30
_BOUND_BEFORE, _BOUND_AFTER = 16, 3
_ROLE_REACH = 15
_NEXT_VALUE_REACH = 6
_LONGEST_QUESTION = 200


class Surroundings:
    """Most slots need only some of these signs, so each is read on first use."""

    def __init__(self, mention: Mention) -> None:
        self._mention = mention
        doc = mention.doc
        self.phrase: Span = doc.phrase(mention.start, mention.end)
        left, right = max(self.phrase[0], mention.start - _LEAD), self.phrase[1]
        for other in doc.quantities_in(left, right) if mention.quantity else ():
            if mention.quantity and other.kind == mention.quantity.kind:
                left = max(left, other.end) if other.end <= mention.start else left
                right = min(right, other.start) if other.start >= mention.end else right
        self._left, self._right = left, right  # the phrase, cut at other values

    @lazy
    def lead(self) -> set[str]:
        """The terms before it: "a budget of 50"."""
        mention, doc = self._mention, self._mention.doc
        if not mention.quantity and _SUBJECT_AND_VERB.search(doc.text, max(0, self._left - _WORDS), mention.start):
            return set()  # in "Lena manages Kofi" the verb tells what Lena is
        lead = doc.folded[self._left : mention.start]
        return terms(lead[-_UNSPACED_LEAD:] if is_unspaced(lead) else lead)

    @lazy
    def noun(self) -> set[str]:
        """The terms right after it: "2 double rooms"."""
        mention, doc = self._mention, self._mention.doc
        after = doc.folded[mention.end : self._right].lstrip(" -\"'")
        if is_unspaced(after[:1]):
            noun = terms(after[:4]) | character_terms(after[:2])
        else:
            words = spaced_words(after[:_WORDS])[:2]
            noun = terms(" ".join(words)) - group("fillers") if words and words[0] not in _NO_NOUNS else set()
        if (
            mention.quantity
            and mention.quantity.kind == "time"
            and doc.quantities_in(mention.end, mention.end + _WORDS)
        ):
            noun -= group("from")  # in "until 10am starting Monday", it is Monday that starts
        if mention.quantity and mention.quantity.unit:
            noun |= terms(doc.folded[mention.start : mention.end])
        if mention.quantity and doc.has_tag("headcount", mention.end, mention.end + 2):
            noun |= group("person")
        return noun

    @lazy
    def frame(self) -> tuple[str, ...]:
        """The two words that lead up to it, the nearer first. Said again with another value, they replace it."""
        start = self._mention.start
        before = self._mention.doc.folded[max(self.phrase[0], start - _WORDS) : start].rstrip(" \"'*")
        return tuple(reversed(before[-2:] if not before[-1:].isascii() else before.split()[-2:]))

    @lazy
    def role(self) -> Role | None:
        mention = self._mention
        start, end = mention.doc.clause(mention.start, mention.end)
        return _role_before(mention, start) or _role_after(mention, end)

    @lazy
    def bound(self) -> Bound | None:
        """As in "at most 50"."""
        mention, doc = self._mention, self._mention.doc
        near = doc.tags_in(max(self._left, mention.start - _BOUND_BEFORE), min(self._right, mention.end + _BOUND_AFTER))
        upper, lower = not near.isdisjoint(("below", "at_most")), not near.isdisjoint(("above", "at_least"))
        denied = not doc.tags_in(self.phrase[0], mention.start).isdisjoint(("prohibits", "excludes"))
        return None if upper == lower else "upper" if upper != denied else "lower"


class Topic(NamedTuple):
    """What the agent's last question was about, which is what a bare answer is meant for."""

    terms: set[str]
    role: Role | None


def topic_of(prompt: Doc | None) -> Topic:
    if prompt is None:
        return Topic(set(), None)
    start = max(0, len(prompt.folded) - _LONGEST_QUESTION)
    if prompt.folded.count("?") == 1:
        start = max(start, prompt.sentence(prompt.folded.index("?"), 0)[0])
    roles = prompt.tags_in(start, len(prompt.folded)) & {"from", "to"}
    return Topic(terms(prompt.folded[start:]), None if len(roles) != 1 else "from" if "from" in roles else "to")


def _role_before(mention: Mention, clause_start: int) -> Role | None:
    doc = mention.doc
    cues = doc.cues_in(clause_start, mention.start)
    for index in range(len(cues) - 1, -1, -1):
        cue = cues[index]
        if cue.tags.isdisjoint(("from", "to")) or ("plain_to" in cue.tags and _introduces_a_new_value(cues[:index])):
            continue
        if "change" in cue.tags and "to" not in cue.tags:
            break
        gap = doc.folded[cue.end : mention.start]
        if words := count_words(gap):
            words -= len(terms(gap) & (group("date") | group("time")))
        allowed = 2 if "preposition" not in cue.tags else 0 if mention.quantity else 1
        # In "from Oslo Vienna" the word between is a value, not a description.
        written = doc.text[cue.end : mention.start]
        if words <= allowed and (mention.quantity or written.lower() == written):
            return "from" if "from" in cue.tags else "to"
        if words > 2:
            break
    return None


def _introduces_a_new_value(before: list[Cue]) -> bool:
    """The "to" of "change it to Oslo" marks no destination, unless a "from" came first."""
    changes = any("change" in cue.tags for cue in before)
    return changes and not any(cue.tags >= {"from", "preposition"} for cue in before)


def _role_after(mention: Mention, clause_end: int) -> Role | None:
    doc = mention.doc
    for cue in doc.cues_in(mention.end, min(clause_end, mention.end + _ROLE_REACH)):
        gap = doc.folded[mention.end : cue.start]
        if count_words(gap) > is_unspaced(gap):
            break
        if "from_after" in cue.tags or "to_after" in cue.tags:
            return "from" if "from_after" in cue.tags else "to"
        # The first of "A to B", where B is a thing of the same sort.
        if "to" in cue.tags and not gap.strip() and ("preposition" in cue.tags or cue.end - cue.start <= 2):
            following = doc.quantities_in(cue.end, cue.end + _NEXT_VALUE_REACH)
            if not mention.quantity or any(other.kind == mention.quantity.kind for other in following):
                return "from"
    return None
