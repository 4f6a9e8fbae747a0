"""The words around a mention that tell which field it is meant for."""

import re
from dataclasses import dataclass

from askgate.evidence.matching.topic import Bound, Role
from askgate.evidence.reading.cues import Cue
from askgate.evidence.reading.passage import Mention, Passage, Span
from askgate.evidence.reading.patterns import in_any_language
from askgate.evidence.reading.terms import character_terms, count_words, group, is_unspaced, spaced_words, terms

_SUBJECT_AND_VERB = re.compile(in_any_language("subject_and_verb"))
# How far each sign is looked for, in characters.
_LEAD = 50
_UNSPACED_LEAD = 12
_NOUN_REACH = 30
_SUBJECT_REACH = 20
_BOUND_BEFORE, _BOUND_AFTER = 16, 3
_ROLE_REACH = 15
_NEXT_VALUE_REACH = 6
_LONGEST_QUESTION = 200


@dataclass(slots=True)
class Setting:
    lead: set[str]  # the terms before it: "a budget of 50"
    noun: set[str]  # those right after it: "2 double rooms"
    role: Role | None
    bound: Bound | None = None  # "at most 50"
    phrase: Span = (0, 0)  # its clause, cut at "and"


def read_setting(mention: Mention) -> Setting:
    passage, folded = mention.passage, mention.passage.folded
    clause_start, clause_end = passage.clause(mention.start, mention.end)
    joints = [cue for cue in passage.cues_in(clause_start, clause_end) if "and" in cue.tags]
    start = max([clause_start, *(cue.end for cue in joints if cue.end <= mention.start)])
    end = min([clause_end, *(cue.start for cue in joints if cue.start >= mention.end)])
    left, right = max(start, mention.start - _LEAD), end
    for other in passage.quantities_in(left, right) if mention.quantity else ():
        if other.kind == mention.quantity.kind:  # type: ignore[union-attr]
            left = max(left, other.end) if other.end <= mention.start else left
            right = min(right, other.start) if other.start >= mention.end else right
    after = folded[mention.end : right].lstrip(" -\"'")
    if is_unspaced(after[:1]):
        noun = terms(after[:4]) | character_terms(after[:2])
    else:
        words = spaced_words(after[:_NOUN_REACH])[:2]
        noun = terms(" ".join(words)) if count_words("".join(words[:1])) else set()
    if mention.quantity and mention.quantity.unit:
        noun |= terms(folded[mention.start : mention.end])
    nearby = passage.tags_in(max(left, mention.start - _BOUND_BEFORE), min(right, mention.end + _BOUND_AFTER))
    upper, lower = not nearby.isdisjoint(("below", "at_most")), not nearby.isdisjoint(("above", "at_least"))
    denied = not passage.tags_in(start, mention.start).isdisjoint(("prohibits", "excludes"))
    bound: Bound | None = None if upper == lower else "upper" if upper != denied else "lower"
    if mention.quantity and "headcount" in passage.tags_in(mention.end, mention.end + 2):
        noun |= group("person")
    lead = folded[left : mention.start]
    if not mention.quantity and _SUBJECT_AND_VERB.search(passage.text, max(0, left - _SUBJECT_REACH), mention.start):
        lead = ""  # in "Lena manages Kofi" the verb tells what Lena is
    role = _role_before(mention, clause_start) or _role_after(mention, clause_end)
    return Setting(terms(lead[-_UNSPACED_LEAD:] if is_unspaced(lead) else lead), noun, role, bound, (start, end))


def asked_about(prompt: Passage | None) -> Setting:
    """What the agent's last question was about, which is what a bare answer is meant for."""
    if prompt is None:
        return Setting(set(), set(), None)
    start = max(0, len(prompt.folded) - _LONGEST_QUESTION)
    if prompt.folded.count("?") == 1:
        start = max(start, prompt.sentence(prompt.folded.index("?"), 0)[0])
    roles = prompt.tags_in(start, len(prompt.folded)) & {"from", "to"}
    role: Role | None = None if len(roles) != 1 else "from" if "from" in roles else "to"
    return Setting(terms(prompt.folded[start:]), set(), role)


def _role_before(mention: Mention, clause_start: int) -> Role | None:
    passage = mention.passage
    cues = passage.cues_in(clause_start, mention.start)
    for index in range(len(cues) - 1, -1, -1):
        cue = cues[index]
        if cue.tags.isdisjoint(("from", "to")):
            continue
        if "change" in cue.tags and "to" not in cue.tags:
            break
        if "plain_to" in cue.tags and _introduces_a_new_value(cues[:index]):
            continue
        gap = passage.folded[cue.end : mention.start]
        words = count_words(gap)
        if words:
            words -= len(terms(gap) & (group("date") | group("time")))
        allowed = 2 if "preposition" not in cue.tags else 0 if mention.quantity else 1
        # In "from Oslo Vienna" the word between is a value, not a description.
        written = passage.text[cue.end : mention.start]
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
    passage = mention.passage
    for cue in passage.cues_in(mention.end, min(clause_end, mention.end + _ROLE_REACH)):
        gap = passage.folded[mention.end : cue.start]
        if count_words(gap) > is_unspaced(gap):
            break
        if "from_after" in cue.tags or "to_after" in cue.tags:
            return "from" if "from_after" in cue.tags else "to"
        # The first of "A to B", where B is a thing of the same sort.
        if "to" in cue.tags and not gap.strip() and ("preposition" in cue.tags or cue.end - cue.start <= 2):
            following = passage.quantities_in(cue.end, cue.end + _NEXT_VALUE_REACH)
            if not mention.quantity or any(other.kind == mention.quantity.kind for other in following):
                return "from"
    return None
