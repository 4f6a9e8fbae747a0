"""What each of the user's turns selects from a pool, by their own words or by taking up what the agent showed."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.reference import (
    CLEAR,
    IDENTIFYING,
    SLIGHT,
    TELLING,
    Index,
    Pool,
    Referent,
    Thing,
    superlatives,
    union,
)
from askgate.evidence.tracking.requests import asks_for, opening_verb
from askgate.text.cues import Cue
from askgate.text.doc import Doc, Mention, Span
from askgate.text.terms import group, listed, term_list, terms

Manner = Literal["named", "accepted", "went_ahead", "listed"]

_ANCHOR_REACH = 16  # characters
_MOST_ARGUMENTS = 30  # whose values are kept from being read as descriptions


@dataclass(slots=True)
class Choice:
    mask: int
    manner: Manner
    strength: float
    mention: Mention  # the user's description, or the agent's
    takes_all: bool = False  # the user wants each of several, and not one of them

    @property
    def singles_out(self) -> bool:
        return self.manner != "listed" and self.strength >= TELLING and self.mask.bit_count() == 1

    @property
    def weight(self) -> float:
        """From 0 to 1: how surely it is a choice."""
        return min(1.0, self.strength / TELLING) * (0.5 if self.manner == "went_ahead" else 1.0)


@dataclass(slots=True)
class Selection:
    reply: Doc
    choices: list[Choice] = field(default_factory=list)
    ruled_out: int = 0
    wants_several: bool = False


class Selector:
    """Reads the turns in order, since a vague description is narrowed by what was in focus before."""

    def __init__(self, analysis: CallAnalysis, argument: Argument, pool: Pool, done: list[tuple[int, int]]) -> None:
        self._analysis = analysis
        self._argument = argument
        self._pool = pool
        self._done = done  # the things that this tool has acted on, each with the index of that result
        self._order: list[int] = []  # the last list that the user was shown
        self._focus: list[int] = []
        self._shown: list[int] = []
        self._proposed = 0  # the one thing that the agent has just put forward
        self._nouns = (argument.spec.terms | argument.tool.name_terms) - argument.tool.verbs
        required = (each for each in analysis.arguments if each.field.required)
        own = argument.spec.name_terms - group("identifier")
        # What the tool acts on may be several things. The card that pays for them is one.
        self._is_the_object = bool(argument.item or own & argument.tool.name_terms) or argument is next(required, None)

    def select(self, reply: Doc, prompt: Doc | None, shown: list[Referent], *, is_menu: bool = False) -> Selection:
        on_show = union(each.mask for each in shown)
        learnt = None
        asked = union(each.mask for each in shown if prompt and each.last >= _closing(prompt))
        self._proposed = next((mask for mask in (asked, on_show) if mask.bit_count() == 1), 0)
        if len(shown) > 1 and prompt:
            self._shown.append(on_show)
            self._order = [each.mask for each in shown]
            if not is_menu:
                is_menu = reply.act != "agrees" or offers_a_choice(prompt, [(each.start, each.end) for each in shown])
                learnt = self._learnt(prompt, shown) if is_menu else None
        described, ruled_out = self._referents(reply, learnt)
        takes_all = self._wants_several(reply)
        # "The second" and "the other one" answer the agent's question, which may be about things of another sort.
        asks_of_others = prompt is not None and len(shown) < 2 and _asks_of_its_own(prompt, reply)
        named = self._resolved(reply, described, on_show, ruled_out, takes_all, by_place=not asks_of_others)
        singled_out = union(each.mask for each in named if each.mask.bit_count() == 1)
        selection = Selection(reply, ruled_out=ruled_out & ~singled_out, wants_several=takes_all)
        describing = self._analysis.memo.setdefault(("describing", reply.index), set())
        for each in named:
            describing.update(range(each.start, each.end) if each.strength >= CLEAR else ())
            mention = Mention(reply, each.start, each.end, loose=True)
            selection.choices.append(Choice(each.mask, "named", each.strength, mention, takes_all))
        if prompt and shown:
            self._take_up(selection, prompt, shown, is_menu)
        rest = (on_show or next(reversed(self._focus), self._pool.everything)) & ~ruled_out
        is_all_that_is_left = bool(ruled_out) and rest.bit_count() == 1 and not reply.is_bare
        if not selection.choices and (is_all_that_is_left or (takes_all and (ruled_out or "every" in reply.tags))):
            strength = CLEAR if is_all_that_is_left else SLIGHT
            selection.choices.append(Choice(rest, "named", strength, Mention(reply, 0, 0, loose=True), takes_all))
        if focus := union(each.mask for each in selection.choices):
            self._focus.append(union(each.mask for each in selection.choices if each.manner != "listed") or focus)
        return selection

    def shown_in(self, prompt: Doc | None) -> list[Referent]:
        """The agent writes at length, so a passing word beside a full description shows nothing."""
        found = self._referents(prompt, None)[0] if prompt else []
        enough = max(CLEAR, min(IDENTIFYING, max((each.strength for each in found), default=0) * 0.35))
        return [each for each in found if each.strength >= enough]

    def _referents(self, doc: Doc, learnt: Index | None) -> tuple[list[Referent], int]:
        """The old thing of "from my Visa to my Amex" is not meant, unless the slot is for what is replaced."""
        analysis, argument = self._analysis, self._argument
        others = (each for each in analysis.arguments[:_MOST_ARGUMENTS] if each.column != argument.column)
        said = (mention for each in others if each.type != "code" for mention in each.said if mention.doc is doc)
        # Nor is a new value a description: "to Friday" in "move my dentist appointment to Friday".
        new = {at for mention in said if _is_new_value(mention) for at in range(mention.start, mention.end)}
        times = [
            each for each in (*analysis.families["date"], *analysis.families["time"]) if each.column != argument.column
        ]
        if doc.role == "assistant" and any(each.raw is not None and analysis.mentions(each, doc) for each in times):
            new |= {each.start for each in doc.quantities if each.kind in ("date", "time")}

        def is_ruled_out(start: int, end: int) -> bool | None:
            assertion = assertion_of(argument, Mention(doc, start, end, loose=True))
            if start in new or assertion == "hypothetical":
                return None
            return assertion == "negated" or (doc.role == "user" and _is_set_aside(doc, start, end))

        found, ruled_out = self._pool.referents(doc, is_ruled_out, learnt)
        if len(found) > 1 and doc.role == "user":
            dropped = [each for each in found if self._is_not_for_this_call(doc, each, found)]
            found = [each for each in found if each not in dropped]
            ruled_out |= union(each.mask for each in dropped) & ~union(each.mask for each in found)
        if (
            len(found) > 1
            and argument.spec.role != "from"
            and all(p.spec.role != "to" for p in analysis.peers(argument))
        ):
            current = [each for each in found if not self._is_replaced(Mention(doc, each.start, each.end, loose=True))]
            found = current if any(each.strength >= CLEAR for each in current) else found
        return found, ruled_out

    def _is_not_for_this_call(self, doc: Doc, referent: Referent, found: list[Referent]) -> bool:
        """The user took it back for another, or wants something else done to it: "Move the 1:1 and cancel lunch"."""
        if referent.last >= referent.end:
            return False
        others = [each for each in found if each.strength >= CLEAR and not each.mask & referent.mask]
        for later in (each for each in others if each.start > referent.end):
            between = doc.tags_in(referent.end, doc.clause(later.start, later.end)[1])
            if "replaces" in between and "retracts" in between and between.isdisjoint(("adds", "and")):
                return True
        tool = self._analysis.tool
        phrase = doc.phrase(referent.start, referent.end)
        verb = opening_verb(doc, phrase)
        has_another_verb = not (group("acts") | group("removes")).isdisjoint(verb)
        if not has_another_verb or tool.is_named_in(doc.folded[slice(*phrase)]) or not self._is_the_object:
            return False
        # People cancel what a tool deletes.
        own = tool.verbs | group("removes") if tool.removes and group("removes").isdisjoint(verb) else tool.verbs
        return any(not own.isdisjoint(opening_verb(doc, doc.phrase(each.start, each.end))) for each in others)

    def _is_replaced(self, mention: Mention) -> bool:
        doc = mention.doc
        is_left = doc.has_tag("from", mention.start - 9, mention.start) and doc.has_tag(
            "to", mention.end, mention.end + 24
        )
        return is_left or assertion_of(self._argument, mention) == "past"

    def _resolved(
        self, reply: Doc, described: list[Referent], on_show: int, out: int, takes_all: bool, *, by_place: bool
    ) -> list[Referent]:
        pool = self._pool
        done = union(mask for index, mask in self._done if index < reply.index)
        order = self._order or pool.in_order
        ranked = [
            each for each in pool.by_rank(reply, order, self._nouns) if self._is_wanted(reply, each.start, each.end)
        ]
        ranked = ranked if by_place else []
        # A place in the list needs a list that was shown. Without one, "the last" is the latest.
        ranked = [each for each in ranked if self._order or "last" not in reply.tags_in(each.start, each.end)]
        for each in described:
            each.mask = each.mask & ~out or each.mask
        for cue in superlatives(reply):
            if not self._is_wanted(reply, cue.start, cue.end) or any(each.start == cue.start for each in ranked):
                continue
            start, end = reply.sentence(cue.start, cue.end)
            beside = [each for each in described if start <= each.start < end]
            if not (by_place or beside or self._nouns & reply.terms):
                continue
            near = min(beside, key=lambda each: abs(each.start - cue.start), default=None)
            if (
                near
                and near.mask.bit_count() == 1
                and near.strength >= CLEAR
                and reply.phrase(near.start, near.end)[0] <= cue.start
            ):
                continue
            among = near.mask if near and near.mask.bit_count() > 1 else self._in_view(on_show) & ~out
            for each in beside:
                among = among & each.mask or among
            if best := pool.extreme(reply, cue, among & ~done or among):
                described = [
                    each for each in described if not (each in beside and (each.mask & best or each.strength < TELLING))
                ]
                described.append(Referent(best, TELLING + (near.strength if near else 0), cue.start, cue.end))
        last = self._proposed or (self._focus[-1] if self._focus else 0)
        if not ranked and (by_place or on_show) and (other := _the_other(reply, self._nouns)):
            # What is named beside "the other one" is what it is other than.
            passed = out | union(each.mask for each in described if each.mask.bit_count() == 1) or last
            views = (on_show, *reversed(self._shown), self._pool.everything)
            rest = next((view & ~passed for view in views if view & passed and view & ~passed), 0)
            return [Referent(rest, TELLING, other.start, other.end)] if rest and passed.bit_count() <= 2 else described
        for each in described:
            if each.mask.bit_count() > 1:
                wants_other = reply.has_tag("other", reply.phrase(each.start, each.end)[0], each.end)
                hints = (
                    [~last, ~done] if wants_other else [~done] if takes_all else [~done, on_show, *self._focus[::-1]]
                )
                for hint in (*(rank.mask for rank in ranked), *hints):
                    each.mask = each.mask & hint or each.mask
        return [*ranked, *(each for each in described if each.mask and (not ranked or each.strength > TELLING))]

    def _is_wanted(self, doc: Doc, start: int, end: int) -> bool:
        return assertion_of(self._argument, Mention(doc, start, end, loose=True)) != "negated"

    def _in_view(self, on_show: int) -> int:
        views = (on_show, *reversed(self._focus))
        return next((mask for mask in views if mask.bit_count() > 1), self._pool.everything)

    def _take_up(self, selection: Selection, prompt: Doc, shown: list[Referent], is_menu: bool) -> None:
        reply, takes_all = selection.reply, selection.wants_several
        named = union(each.mask for each in selection.choices if each.strength >= CLEAR)
        picks = bool(named & union(each.mask for each in shown))
        is_one = not self._argument.item and not takes_all
        goes_on = reply.act not in ("rejects", "stops", "defers") or asks_for(self._analysis.tool, reply)
        goes_on = goes_on or (reply.act == "rejects" and prompt.has_tag("closing", _closing(prompt)))
        if not goes_on:
            selection.ruled_out |= shown[0].mask if reply.is_bare and len(shown) == 1 and reply.act == "rejects" else 0
            return
        # A yes is to the closing question, where that names some of the things.
        closing = _closing(prompt)
        asked = union(each.mask for each in shown if each.last >= closing) or -1
        for each in shown:
            mask = each.mask & ~selection.ruled_out
            if not mask or mask & named or (picks and (is_menu or "only" in reply.tags)):
                continue
            if (
                named
                and not picks
                and (is_one or reply.act != "agrees" or reply.corrects())
                and "adds" not in reply.tags
            ):
                continue  # the user named another in its place
            manner: Manner
            if is_menu:
                takes_any = "delegates" in reply.tags or (takes_all and "every" in reply.tags and reply.act != "asks")
                manner = "accepted" if takes_any else "listed"
            elif not mask & asked or (picks and is_one):
                manner = "listed"
            else:
                manner = "accepted" if reply.act == "agrees" else "went_ahead"
            for earlier in reversed(self._focus) if mask.bit_count() > 1 else ():
                mask = mask & earlier or mask
            mention = Mention(prompt, each.start, each.end, loose=True)
            selection.choices.append(Choice(mask, manner, each.strength, mention, takes_all))

    def _learnt(self, prompt: Doc, shown: list[Referent]) -> Index:
        """The words in which the agent has just described each thing are traits of it for one turn."""
        things: dict[int, Thing] = {}
        spans = segments(prompt, [(each.start, each.end) for each in shown])
        for each, span in zip(shown, spans, strict=True):
            if each.mask.bit_count() == 1:
                things[each.mask.bit_length() - 1] = thing = Thing()
                thing.add_span(prompt, *span, CLEAR)
        gaps = zip([0, *(end for _, end in spans)], [*(start for start, _ in spans), len(prompt.folded)], strict=True)
        common = (
            self._nouns | self._analysis.tool.terms | terms(" ".join(prompt.folded[start:end] for start, end in gaps))
        )
        index = self._pool.index_of(things)
        return {trait: found for trait, found in index.items() if found[0].bit_count() == 1 and trait not in common}

    def _wants_several(self, reply: Doc) -> bool:
        nouns = self._nouns if self._is_the_object else self._argument.spec.name_terms
        spans = (span for term in nouns & reply.terms for span in reply.term_spans.get(term, ()))
        if any(_is_plural(reply, start, end) for start, end in spans):
            return self._is_the_object
        every = (cue for cue in reply.cues if "every" in cue.tags) if self._is_the_object else ()
        return any(reply.tags_in(cue.end, reply.clause(*cue[:2])[1]).isdisjoint(("yes", "okay")) for cue in every)


def _is_set_aside(doc: Doc, start: int, end: int) -> bool:
    """A state that is denied ("hasn't shipped"), or a thing that only places another ("the one before the lamp")."""
    if doc.folded[start:end].endswith(listed("participle")):
        return any(each.category == "absent" and not doc.words_in(*each.words) for each in doc.scopes(start, end))
    words = doc.folded[max(0, start - _ANCHOR_REACH) : start].split()[-2:]
    is_anchor = len(words) == 2 and words[0] in listed("relative") and words[1] in listed("determiners")
    return is_anchor and not doc.quantities_in(start, end)


def _asks_of_its_own(prompt: Doc, reply: Doc) -> bool:
    """Whether the agent puts alternatives, or a question to which a word or a number is the answer."""
    if prompt.has_tag("closing", closing := _closing(prompt)):
        return False
    is_answered = "?" in prompt.folded and len(reply.text.split()) == 1 and not asks_which(prompt)
    return is_answered or "or" in prompt.tags or prompt.has_tag("every", closing)


def _is_plural(doc: Doc, start: int, end: int) -> bool:
    """Not "class", nor "one of my orders"."""
    word, endings = doc.folded[start:end], listed("plural")
    is_one = doc.has_tag("single", doc.phrase(start, end)[0], start)
    return word.endswith(endings) and not word[:-1].endswith(endings) and not is_one


def _is_new_value(mention: Mention) -> bool:
    before = mention.doc.tags_in(mention.start - 8, mention.start)
    return not before.isdisjoint(("to", "change", "replaces")) or (
        mention.quantity is not None and "from" in before and not mention.doc.has_tag("to", mention.end)
    )


def _the_other(reply: Doc, nouns: frozenset[str]) -> Cue | None:
    """As in "no, the other one"."""
    for cue in reply.cues if "other" in reply.tags else ():
        following = term_list(reply.folded[cue.end : reply.phrase(cue.start, cue.end)[1]])[:1]
        if (
            "other" in cue.tags
            and cue.tags.isdisjoint(("adds", "new"))
            and set(following) <= group("fillers") | group("option") | nouns
        ):
            return cue
    return None


def _closing(prompt: Doc) -> int:
    """Where the agent's request for a decision starts: its last question, or else its last paragraph."""
    at = prompt.folded.rfind("?")
    return prompt.sentence(at, at)[0] if at >= 0 else prompt.folded.rstrip().rfind("\n\n") + 1 or len(prompt.folded)


def offers_a_choice(prompt: Doc, spans: list[Span]) -> bool:
    """Whether the agent puts the things at these spans forward as alternatives."""
    if any(
        prompt.has_tag("or", first[1], second[0]) and prompt.folded.count("\n", first[1], second[0]) <= 1
        for first, second in pairwise(spans)
    ):
        return True
    return "or" not in prompt.tags_in(spans[-1][1], len(prompt.folded)) and asks_which(prompt)


def asks_which(prompt: Doc) -> bool:
    return any(
        "choice" in cue.tags
        or ("which" in cue.tags and prompt.is_question(*cue[:2]) and not prompt.folded.endswith(", ", 0, cue.start))
        for cue in prompt.cues
    )


def segments(doc: Doc, spans: list[Span]) -> list[Span]:
    """The stretch of the message that each span heads: its line or sentence, cut where the next one's phrase starts."""
    starts = [max(doc.phrase(*span)[0], before[1]) for before, span in pairwise([(0, 0), *spans])]
    ends = [
        min(following, max(doc.sentence(*span)[1], span[1]))
        for span, following in zip(spans, [*starts[1:], len(doc.folded)], strict=True)
    ]
    return list(zip(starts, ends, strict=True))
