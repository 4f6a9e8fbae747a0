"""What the user has asked a program to do, and where its operands stand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.consent import agrees_fully
from askgate.evidence.features import Support, add_revision
from askgate.evidence.programs.wording import all_intents, phrases, words
from askgate.evidence.recognizers import read_argument
from askgate.evidence.tracking.requests import waits
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import group, is_unspaced, listed, spaced_words, term_list, terms

_RECENT = 12  # messages of the user's in which a request is sought
_NEAR = 40  # characters before a value that may qualify it


class Unmet(Exception):
    """A part of a program that the user did not ask for. `feature` is the scorer's name for why."""

    def __init__(self, feature: str = "", words: str | None = None) -> None:
        self.feature, self.words = feature, words


class Wish(NamedTuple):
    """A request for one step: from its verb's clause up to the next verb or the sentence's end."""

    doc: Doc
    verb: Span
    span: Span

    @property
    def text(self) -> str:
        return self.doc.folded[slice(*self.span)]

    @property
    def quote(self) -> str:
        return Mention(self.doc, *self.verb).quote

    @property
    def points_back(self) -> bool:
        return not {*listed("anaphors"), *listed("pointers")}.isdisjoint(spaced_words(self.text))


class Wishes:
    """The user's recent messages, and those of the agent's that they agreed to, newest first."""

    def __init__(self, analysis: CallAnalysis, argument: Argument) -> None:
        self.analysis, self.argument = analysis, argument
        self.docs: list[Doc] = []
        self.settled_at = -1  # the latest message on which the program rests
        for doc in reversed(analysis.conversation.user[-_RECENT:]):
            self.docs.append(doc)
            prompt = analysis.conversation.prompt_for(doc)
            if prompt and agrees_fully(doc) and ("?" in prompt.folded or "yes" in doc.tags):
                self.docs.append(prompt)
        self.tool = replace(analysis.tool, changes_things=True, is_known_change=True)

    def asking(self, said: Sequence[str], *, removes: bool = False, is_harmless: bool = False) -> list[Wish]:
        """The requests that use one of the phrases, newest first. Raises Unmet if there is none, or a later ban."""
        verbs = frozenset(term for phrase in said for term in term_list(phrase)[:1])
        self.tool = replace(self.tool, verbs=verbs, name_terms=verbs, removes=removes)
        found: list[Wish] = []
        doubt = Unmet("unrequested")
        for doc in self.docs:
            self.analysis.budget.spend(len(said), doc.text)
            moods = [(verb, mood_of(self.analysis, doc, verb)) for verb in sorted(find_phrases(doc, said))]
            wanted = [verb for verb, mood in moods if not mood or (is_harmless and mood == "only_asked")]
            found += [Wish(doc, verb, _reach(doc, verb)) for verb in wanted]
            if moods and not wanted and not found:
                doubt = Unmet(moods[-1][1], Mention(doc, *moods[-1][0]).quote)
                if doubt.feature != "only_asked":
                    break
        if not found:
            raise doubt
        self.settled_at = max(self.settled_at, found[0].doc.index)
        # "Delete the mails" is the request, though "mail" is a verb too.
        ordered = {each.doc for each in found if each.verb in _orders(each.doc)}
        return [each for each in found if each.doc not in ordered or each.verb in _orders(each.doc)]

    def says(self, said: Sequence[str], wish: Wish) -> bool:
        """Whether the request, or a later message, asks for a manner such as force."""
        for doc in self.since(wish):
            if found := find_phrases(doc, said):
                is_denied = follows(Mention(doc, *found[-1]), phrases("words", "denials"))
                return not (is_denied or mood_of(self.analysis, doc, found[-1]))
        return False

    def since(self, wish: Wish) -> list[Doc]:
        return self.docs[: self.docs.index(wish.doc) + 1]

    def around(self, wish: Wish) -> list[Doc]:
        """Where a request's operands may stand: from it on, and before it if it points back or corrects."""
        return self.docs if wish.points_back or wish.doc.corrects() or wish.doc.role != "user" else self.since(wish)

    def part(self, value: object, name: str = "") -> Argument:
        whole = self.argument.field
        hints = replace(whole.hints, composed=False)
        field = replace(whole, name=name, description="", type=None, options=(), default=None, hints=hints)
        part = read_argument(field, self.tool, value)
        part.is_claim = True
        return part

    def is_negated(self, mention: Mention) -> bool:
        doc, own = mention.doc, self.tool.verbs | group("handles") | group("fillers")
        bans_another_verb = (
            each.category == "prohibited"
            and each.cue.start >= mention.end
            and terms(doc.folded[slice(*each.words)]) - own
            for each in doc.scopes(*mention.span)
        )
        if all(bans_another_verb):  # "push topic, but don't force it"
            return False
        return assertion_of(self.part(mention.text), Mention(mention.doc, *mention.span)) == "negated"

    def check_standing(self, mention: Mention, value: object, used: Sequence[Mention] = ()) -> None:
        """Raises Unmet if later words have put another value in this one's place. Those `used` have their own."""
        support, part = Support({}), self.part(value)
        self.settled_at = max(self.settled_at, mention.doc.index)
        if mention.doc.role == "user":
            self.analysis.heard(part)
            add_revision(self.analysis, part, support, replace(mention, value=part.value))
        for feature, (rival, objection) in support.rivals.items():
            if not any(each.doc is mention.doc and each.text == str(rival) for each in used):
                raise Unmet(feature, objection)


def intent_phrases(intents: Iterable[str]) -> list[str]:
    return [phrase for intent in intents for phrase in phrases("intents", intent)]


def find_phrases(doc: Doc, said: Iterable[str]) -> list[Span]:
    """Where any of the phrases stands, in any inflection, outside paths and addresses."""
    found: set[Span] = set()
    for phrase in said:
        first, _, rest = phrase.partition(" ")
        stems = term_list(first)
        if is_unspaced(phrase) or len(stems) != 1:
            found.update(find_whole(doc.folded, phrase))
            continue
        for start, end in doc.term_spans.get(stems[0], ()):
            is_in_code = re.search(r"[/_.@]$", doc.folded[:start][-1:]) or re.match(
                r"[/_@]|\.\w", doc.folded[end : end + 2]
            )
            if not is_in_code and (not rest or f" {rest}" in doc.folded[end : end + _NEAR]):
                found.add((start, end))
    return sorted(found)


def find_exact(doc: Doc, text: str, *, keeps_case: bool = False) -> list[Mention]:
    """Where the text stands whole: not as a part of a longer path, name or number."""
    if not text.strip() or (needle := fold(text)) not in doc.folded:
        return []
    before, after = r"(?<![a-z0-9_/\\.@~*-])", r"(?![a-z0-9_@*]|[/\\.-][a-z0-9_*.]*[a-z0-9_*])"
    found = [Mention(doc, *each.span(), text) for each in re.finditer(before + re.escape(needle) + after, doc.folded)]
    return [each for each in found if not keeps_case or each.text == text or (text.isalpha() and text.islower())]


def find_worded(doc: Doc, text: str) -> list[Mention]:
    """Where plain words stand in any inflection: "cancelled" in "cancel", "in_progress" in "in progress"."""
    wanted = term_list(fold(text).replace("_", " ")) if re.fullmatch(r"[^\W\d]+(?:[ :-][^\W\d]+)*", text) else []
    if not wanted or not all(find_phrases(doc, [word]) for word in spaced_words(fold(text)) if terms(word)):
        return []
    return [Mention(doc, *span, text, loose=True) for span in doc.term_spans.get(wanted[0], ())]


def follows(mention: Mention, said: Iterable[str]) -> str | None:
    """The longest of the phrases that leads up to the mention, past articles and signs."""
    lead = mention.doc.folded[max(0, mention.start - _NEAR) : mention.start].rstrip(" `'\"#$€£¥")
    leads = (lead, re.sub(rf"\s(?:{'|'.join(listed('determiners'))})$", "", lead))
    found = (each for each in said for lead in leads if re.search(rf"(?<![a-z<>!]){re.escape(each)}$", lead))
    return max(found, key=len, default=None)


def is_for_another_step(wish: Wish, mention: Mention, wishes: Sequence[Wish]) -> bool:
    """As b.txt is no operand of `rm` after "delete a.txt and print b.txt"."""
    if any(each.doc is mention.doc and each.span[0] <= mention.start < each.span[1] for each in wishes):
        return False
    start, _ = mention.doc.sentence(*mention.span)
    return not wish.points_back and any(start <= at < mention.start for at, _ in _orders(mention.doc))


def narrowing(wish: Wish) -> Span:
    """The words that say which things are meant: up to a reason or an aside."""
    doc, (start, end) = wish.doc, wish.span
    if not is_unspaced(wish.text):
        start = wish.verb[1]
    asides = (at for phrase in phrases("words", "reasons") for at, _ in find_whole(doc.folded[:end], phrase))
    return start, min((at for at in asides if at > start and doc.clause(at, at)[0] >= at - 2), default=end)


def content_terms(doc: Doc, span: Span) -> set[str]:
    return terms(doc.folded[slice(*span)]) - words("vacuous") - group("fillers")


def mood_of(analysis: CallAnalysis, doc: Doc, verb: Span) -> str:
    """The feature that speaks against the verb being a request, or "" if it is one."""
    near = (scope for scope in doc.scopes(*verb) if doc.words_in(*scope.words) <= 1)
    own = (
        terms(doc.folded[slice(*verb)])
        | group("handles")
        | group("fillers")
        | terms(" ".join(phrases("intents", "run")))
    )
    # "Commit, but don't push" bans another verb.
    categories = {
        each.category for each in near if each.cue.start < verb[0] or terms(doc.folded[slice(*each.words)]) <= own
    }
    is_in_a_ban = any("prohibits" in cue.tags and cue.start < verb[0] < cue.end for cue in doc.cues)
    if is_in_a_ban or categories & {"prohibited", "negated"}:
        return "called_off"
    if doc.role != "user":
        return ""
    if doc.is_inquiry(verb[0]) or categories & {"past", "hypothetical"} or _is_reported(doc, verb[0]):
        return "only_asked"
    results = analysis.conversation.results
    return "conditional" if waits(doc, *verb) and not (results and results[-1].index > doc.index) else ""


def _is_reported(doc: Doc, at: int) -> bool:
    """Inside a quotation of several words, or on a quoted line."""
    if doc.folded[doc.folded.rfind("\n", 0, at) + 1 :].startswith(">"):
        return True
    return doc.folded.count('"', 0, at) % 2 == 1 and '"' in doc.folded[at:] and doc.folded[:1] != '"'


@cache
def _verbs() -> tuple[str, ...]:
    return (*intent_phrases(all_intents()), *listed("looks"))


def _orders(doc: Doc) -> list[Span]:
    """The verbs that open a request of their own."""
    found: list[Span] | None = doc.memo.get("orders")
    if found is None:
        found = doc.memo["orders"] = list(_opening_verbs(doc))
    return found


def _opening_verbs(doc: Doc) -> Iterator[Span]:
    openers = phrases("words", "openers")
    for start, end in find_phrases(doc, _verbs()):
        lead = doc.folded[max(0, start - _NEAR) : start].rstrip(" ")
        is_inflected = doc.folded[start:end].endswith((*listed("participle"), *listed("ongoing"), *listed("plural")))
        opens = not lead or lead[-1] in ".,;!?\n，。" or any(re.search(rf"(?<![a-z]){each}$", lead) for each in openers)
        if opens and not is_inflected:
            yield start, end


def _reach(doc: Doc, verb: Span) -> Span:
    start, end = doc.sentence(*verb)
    others = _orders(doc)
    opening = max((at for at, _ in others if start <= at <= verb[0]), default=start)
    return (
        doc.clause(*verb)[0] if is_unspaced(doc.folded[slice(*verb)]) else opening,
        min((at for at, _ in others if verb[1] <= at < end), default=end),
    )
