"""Whether the user means a value that they mention, or rules it out, recalls it or only asks about it."""

from typing import Literal

from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import Act
from askgate.text.cues import Cue
from askgate.text.doc import Doc, Mention
from askgate.text.terms import character_terms, count_words, group, is_unspaced, listed, term_list, terms

# "faded" is a value of the past, or one said to be faulty: it counts only while it has no rival.
Stance = Literal["firm", "faded", "asked", "negated"]

_NEGATING = frozenset(
    {
        "excludes",
        "prohibits",
        "lacks",
        "unwanted",
        "keeps",
        "kept",
        "dropped",
        "spoils",
        "points_back",
        "withdraws",
        "swaps",
        "denies",
    }
)
_FADING = frozenset({"former", "past", "spoils", "limit"})
_ASKING = frozenset({"inquiry", "musing"})
_ANY = _NEGATING | _FADING | _ASKING
_MOST_CLAUSES = 20
_SHORT_PHRASE = 5  # characters, as are the next two
_LONGEST_TITLE = 200
_FAULT_REACH = 20


def stance(target: Target, mention: Mention) -> Stance:
    doc = mention.doc
    if doc.tags.isdisjoint(_ANY):
        return "firm"
    if not doc.tags.isdisjoint(_NEGATING) and not _is_in_quotes(mention) and _is_negated(target, mention):
        return "negated"
    if target.act.changes_things and not doc.tags.isdisjoint(_ASKING) and is_inquiry(doc, mention.start):
        return "asked"
    return "faded" if not doc.tags.isdisjoint(_FADING) and _has_faded(target, mention) else "firm"


def is_inquiry(doc: Doc, at: int) -> bool:
    """Whether the words around `at` seek information, and do not request anything."""
    start, end = doc.clause(at, at)
    sentence = doc.sentence(at, at)
    if any("request" in cue.tags for cue in doc.cues_in(start, end)):
        return False
    if "musing" in doc.tags_in(start, at):
        return True
    for cue in doc.cues_in(start, end):
        if "inquiry" in cue.tags:
            if is_unspaced(doc.folded[cue.start : cue.end]):
                return doc.is_question(at, at) or end == sentence[1]
            if count_words(doc.folded[start : cue.start]) == 0 and len(doc.folded[start : cue.start]) <= _SHORT_PHRASE:
                return doc.is_question(at, at) or (start == sentence[0] and cue.end - cue.start > 3)
    return False


def names_the_act(act: Act, folded: str) -> bool:
    return not act.verbs.isdisjoint(terms(folded) | character_terms(folded))


def asks_for_the_act(act: Act, doc: Doc) -> bool:
    takes = not act.verbs.isdisjoint(group("takes"))  # people say "buy" for "book"
    return any(
        (names_the_act(act, doc.folded[start:end]) or (takes and terms(doc.folded[start:end]) & group("takes")))
        and not is_inquiry(doc, end - 1)
        and doc.tags_in(start, end).isdisjoint(("prohibits", "excludes", "defers"))
        for start, end in doc.clauses()[:_MOST_CLAUSES]
    )


def _is_in_quotes(mention: Mention) -> bool:
    """Within a quoted title, "not" is part of the title."""
    before = mention.doc.folded[max(0, mention.start - _LONGEST_TITLE) : mention.start]
    return before.count('"') % 2 == 1 and not before.endswith('"')


def _is_negated(target: Target, mention: Mention) -> bool:
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    for cue in reversed(doc.cues_in(start, mention.start)):
        if cue.end <= mention.start and not cue.tags.isdisjoint(_NEGATING) and _reaches(target, cue, mention):
            return True
    return _is_negated_afterwards(target, mention, end)


def _reaches(target: Target, cue: Cue, mention: Mention) -> bool:
    """Whether a negation that stands before the value applies to it."""
    doc, act = mention.doc, target.act
    gap = doc.folded[cue.end : mention.start]
    between = doc.tags_in(cue.end, mention.start)
    written = doc.text[cue.start : cue.end]
    if written.istitle() and doc.text[max(0, cue.start - 2) : cue.start][:1].isalpha():
        return False  # part of a title
    if between & {"replaces", "request", "corrects"}:
        return False
    if between & {"above", "below", "rejoins"}:
        return False  # "not more than 30" sets a bound
    if target.topic.name_terms & group("avoids") or "negative" in target.topic.named:
        return False  # the field lists what the user does not want
    if "prohibits" in cue.tags:
        # "Stop sending" forbids; "stop the server" asks for something.
        forbids = "stops" not in cue.tags or (
            not act.removes and gap.strip().partition(" ")[0].endswith(listed("ongoing"))
        )
        return forbids and _prohibits(act, gap)
    foreign = terms(gap) - target.topic.terms - act.terms
    adjacent = (not foreign and count_words(gap) <= 2) or (
        count_words(gap) <= 3 and gap.rstrip().endswith(tuple(_joiners(doc, cue.end, mention.start)))
    )
    if "excludes" in cue.tags:
        return adjacent and not _is_own_verb(act, doc, cue)
    if "lacks" in cue.tags:
        # "no 60" opens a correction, "no onions" rules them out.
        return (
            not gap.strip(" -")
            and target.family == "text"
            and target.shape != "code"
            and (cue.start > 0 or mention.text.islower())
        )
    if "unwanted" in cue.tags:
        return not act.removes and (adjacent or count_words(gap) <= 1)
    if "swaps" in cue.tags:
        return (
            adjacent
            and not target.topic.role
            and not _is_own_verb(act, doc, cue)
            and act.terms.isdisjoint(group("exchanges"))
        )
    if "withdraws" in cue.tags:
        return target.in_list and adjacent and not act.removes and not _is_own_verb(act, doc, cue)
    spares = act.removes or (target.in_list and "corrects" in doc.tags)
    return "keeps" in cue.tags and spares and count_words(gap) <= 2 and not names_the_act(act, gap)


def _is_own_verb(act: Act, doc: Doc, cue: Cue) -> bool:
    """For a tool that skips, "skip" rules nothing out."""
    return not act.terms.isdisjoint(terms(doc.folded[cue.start : cue.end]))


def _joiners(doc: Doc, start: int, end: int) -> list[str]:
    return [doc.folded[cue.start : cue.end] for cue in doc.cues_in(start, end) if cue.tags & {"and", "or"}]


def _prohibits(act: Act, gap: str) -> bool:
    """A "don't" rules out the objects of the tool's own verb or of a general one, up to the next verb."""
    if is_unspaced(gap):
        opening = gap.strip()[:3]
        relevant = names_the_act(act, gap) or not character_terms(opening).isdisjoint(group("handles"))
        return count_words(gap) <= 1 or (relevant and count_words(gap) <= 5)
    words = term_list(gap)
    verbs = act.verbs | group("handles")
    if not verbs.isdisjoint(words[2:]):
        return False
    return len(words) <= 1 or not verbs.isdisjoint(words[:2])


def _is_negated_afterwards(target: Target, mention: Mention, clause_end: int) -> bool:
    """As in "db-02 stays" and "db-02, don't restart it yet"."""
    doc, act = mention.doc, target.act
    reach = doc.clause(clause_end + 1, clause_end + 1)[1] if clause_end < len(doc.folded) else clause_end
    for cue in doc.cues_in(mention.end, reach):
        own_clause = cue.start < clause_end
        near = own_clause and count_words(doc.folded[mention.end : cue.start]) <= 2
        if near and ("kept" in cue.tags and (act.removes or act.changes_things)):
            return True
        # A faulty thing may be what the request is about; a faulty day or amount is ruled out.
        spoiled = "spoils" in cue.tags and (near or (not own_clause and _points_back(doc, cue)))
        if spoiled and act.changes_things and (target.family != "text" or not own_clause):
            return True
        rest = doc.folded[cue.end : doc.clause(cue.start, cue.end)[1]]
        if "points_back" in cue.tags and count_words(rest) == 0:
            return True
        if "denies" in cue.tags and cue.start - mention.end <= 1 and (target.in_list or names_the_act(act, rest)):
            return act.changes_things and not (act.removes and not names_the_act(act, rest))
        if near and target.in_list and "withdraws" in cue.tags and not (act.removes or _is_own_verb(act, doc, cue)):
            return count_words(doc.folded[mention.end : cue.start]) == 0
        if near and "dropped" in cue.tags and not act.removes:
            return True
        prohibits = "prohibits" in cue.tags and "stops" not in cue.tags and (near or not own_clause)
        if prohibits and _has_no_other_object(target, rest, own_clause):
            return True
    return False


def _has_no_other_object(target: Target, prohibited: str, own_clause: bool) -> bool:
    """Only such a prohibition points back at the value before it."""
    if prohibited.strip().startswith(listed("pronoun_objects")):
        return True
    words = terms(prohibited)
    if (words | character_terms(prohibited)).isdisjoint(target.act.verbs | group("handles")):
        return False
    if own_clause and is_unspaced(prohibited):
        return count_words(prohibited) <= (1 if target.shape == "code" and len(prohibited) > _SHORT_PHRASE else 2)
    return words <= target.act.verbs | group("handles") | group("fillers")


def _points_back(doc: Doc, cue: Cue) -> bool:
    """As in "..., but I can't stand it"."""
    start, end = doc.clause(cue.start, cue.end)
    return (
        "break" in doc.tags_in(start, start + 1)
        and count_words(doc.folded[start : cue.start]) == 0
        and count_words(doc.folded[cue.end : end]) == 0
    )


def _has_faded(target: Target, mention: Mention) -> bool:
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    for cue in doc.cues_in(start, mention.start):
        near = count_words(doc.folded[cue.end : mention.start]) <= 2
        if "former" in cue.tags and near and target.topic.role != "from" and "current" not in target.topic.sorts:
            return True
        if "past" in cue.tags and "same" not in doc.tags and not doc.quantities_in(mention.start, cue.end):
            return True
        is_a_payment = target.topic.dimension == "money" and not target.topic.is_limit
        if "limit" in cue.tags and near and is_a_payment and "entire" not in doc.tags - cue.tags:
            return not terms(doc.folded[cue.start : cue.end]) & target.topic.terms
    return any(
        "spoils" in cue.tags and count_words(doc.folded[mention.end : cue.start]) <= 1
        for cue in doc.cues_in(mention.end, end + _FAULT_REACH)
    )
