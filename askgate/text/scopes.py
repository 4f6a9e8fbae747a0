"""Which cues govern a span. One algorithm applies every rule of languages/scopes.toml."""

from functools import cache
from typing import Literal, NamedTuple

from askgate.languages import load_shared
from askgate.text.cues import Cue
from askgate.text.segments import Segmented, Span
from askgate.text.terms import count_words, group, is_unspaced, listed, terms

Category = Literal[
    "negated", "prohibited", "removed", "spared", "faulted", "absent", "past", "hypothetical", "example", "limit"
]

_LONGEST_OPENING = 5  # characters before a question word, such as "and "
_LONGEST_TITLE = 200  # characters, as are the next two
_LONGEST_BACK_REFERENCE = 60
_OPENER_REACH = 11


class ScopeRule(NamedTuple):
    category: Category
    direction: Literal["forward", "backward"]
    reach: int  # words between the cue and the span, less stop words
    terminators: list[str]
    opener: str | None = None  # a tag that must stand right before the span, as "take" does in "take Jun off"
    anaphoric: bool = False  # with no object of its own, the cue points back to the clause before


class Scope(NamedTuple):
    category: Category
    cue: Cue
    words: Span  # between the cue and the span, or the cue's own predicate where it points back


_RULES = {tag: ScopeRule(**rule) for tag, rule in load_shared("scopes").items()}
_SCOPING = frozenset(_RULES)


def scopes_over(text: Segmented, start: int, end: int) -> list[Scope]:
    """The cues that apply to the span, in the text's order."""
    if text.tags.isdisjoint(_SCOPING) or _is_in_title(text, start):
        return []
    left, right = text.clause(start, end)
    beyond = text.clause(right + 1, right + 1)[1] if right < len(text.folded) else right
    found = []
    for cue in text.cues_in(left, beyond):
        for rule in _rules_of(cue.tags):
            words = None
            if cue.end <= start and rule.direction == "forward":
                words = _reached(text, rule, cue.end, start)
            elif cue.start >= end:
                if rule.direction == "backward" and cue.start < right:
                    words = _reached(text, rule, end, cue.start)
                if words is None and rule.anaphoric:
                    words = _points_back(text, cue, end if cue.start < right or "prohibits" not in cue.tags else right)
            if rule.opener and not text.has_tag(rule.opener, start - _OPENER_REACH, start):
                continue
            if words and not _is_in_name(text, cue):
                found.append(Scope(rule.category, cue, words))
    return found


@cache
def _rules_of(tags: frozenset[str]) -> list[ScopeRule]:
    return [_RULES[tag] for tag in sorted(tags & _SCOPING)]


def is_inquiry(text: Segmented, at: int) -> bool:
    """Whether the clause at `at` seeks information, and does not request anything."""
    if "inquiry" not in text.tags and "musing" not in text.tags:
        return False
    start, end = text.clause(at, at)
    cues = text.cues_in(start, end)
    if any("musing" in cue.tags and cue.start <= at for cue in cues):
        return True
    cue = next((cue for cue in cues if "inquiry" in cue.tags), None)
    if cue is None or any("request" in each.tags for each in cues):
        return False
    sentence = text.sentence(at, at)
    if is_unspaced(text.folded[cue.start : cue.end]):  # there a question word may stand anywhere
        return text.is_question(at, at) or end == sentence[1]
    if cue.start - start > _LONGEST_OPENING or text.words_in(start, cue.start) > 1:
        return False
    return text.is_question(at, at) or (start == sentence[0] and cue.end - cue.start > 3)


def _reached(text: Segmented, rule: ScopeRule, start: int, end: int) -> Span | None:
    counted_from = start
    for cue in text.cues_in(start, end):
        if not cue.tags.isdisjoint(rule.terminators):
            return None
        # A short list shares its cue: "without nuts or dairy".
        is_joint = rule.direction == "forward" and not cue.tags.isdisjoint(("and", "or"))
        if is_joint and text.words_in(counted_from, cue.start) <= rule.reach + 1 and not text.words_in(cue.end, end):
            counted_from = cue.end
    return (start, end) if text.words_in(counted_from, end) <= rule.reach else None


def _points_back(text: Segmented, cue: Cue, since: int) -> Span | None:
    """As in "db-02, don't restart it yet", where nothing but a verb and a pronoun follows the cue."""
    if cue.start - since > _LONGEST_BACK_REFERENCE:
        return None
    if (end := text.clause(cue.start, cue.end)[1]) - cue.end > _LONGEST_BACK_REFERENCE:
        return None
    rest = text.folded[cue.end : end]
    has_pronoun = any(word in listed("anaphors") for word in rest.strip(" .,!").split())
    if "prohibits" not in cue.tags and "excludes" in cue.tags and not has_pronoun and rest.strip(" .,!，。"):
        return None  # "not today" and "it wasn't me" have their objects
    words = len(terms(text.without_cues(cue.end, end)) - group("fillers"))
    bare = rest.strip(" ，。!")
    words += (is_unspaced(rest) and len(bare) > 2) or bare.rstrip(".").endswith(listed("possessive"))  # an object
    has_no_object = words <= ("prohibits" in cue.tags) and (has_pronoun or not words or is_unspaced(rest))
    is_next = count_words(text.without_cues(since, cue.start)) <= 1
    is_an_answer = "no" in cue.tags and not rest.strip(" .,!，。")
    return (cue.end, end) if has_no_object and is_next and not is_an_answer else None


def _is_in_title(text: Segmented, start: int) -> bool:
    """Within a quoted title, "not" is part of the title."""
    before = text.folded[max(0, start - _LONGEST_TITLE) : start]
    return before.count('"') % 2 == 1 and not before.endswith('"') and not before.rpartition('"')[0][-1:].isdigit()


def _is_in_name(text: Segmented, cue: Cue) -> bool:
    written = text.text[cue.start : cue.end]
    return written.istitle() and written[:2] != "I " and text.text[max(0, cue.start - 2) : cue.start][:1].isalpha()
