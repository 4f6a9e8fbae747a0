"""What each of the user's turns selects from a pool, by their own words or by taking up what the agent showed."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.reference import SLIGHT, TELLING, Pool, Referent, Thing, superlatives, union
from askgate.text.doc import Doc, Mention, Span
from askgate.text.terms import group, listed

Manner = Literal["named", "accepted", "went_ahead", "listed"]


@dataclass(slots=True)
class Choice:
    mask: int
    manner: Manner
    strength: float
    mention: Mention  # the user's description, or the agent's
    takes_all: bool = False  # the user wants each of several, and not one of them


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
        self.nouns = (argument.spec.terms | argument.tool.name_terms) - argument.tool.verbs

    def select(self, reply: Doc, prompt: Doc | None, shown: list[Referent], *, is_menu: bool = False) -> Selection:
        pool, on_show = self._pool, union(each.mask for each in shown)
        if len(shown) > 1:
            self._order = [each.mask for each in shown]
        learnt = self._learnt(prompt, shown) if prompt and len(shown) > 1 and not is_menu else None
        described, ruled_out = pool.referents(reply, self.polarity(reply), learnt)
        takes_all = self._wants_several(reply)
        named = self._resolved(reply, described, on_show, ruled_out, takes_all)
        selection = Selection(reply, ruled_out=ruled_out & ~union(e.mask for e in named if e.mask.bit_count() == 1))
        selection.wants_several = takes_all
        for each in named:
            mention = Mention(reply, each.start, each.end, loose=True)
            selection.choices.append(Choice(each.mask, "named", each.strength, mention, takes_all))
        if prompt and shown:
            if len(shown) > 1 and not is_menu:
                is_menu = reply.act != "agrees" or offers_a_choice(prompt, [(each.start, each.end) for each in shown])
            self._take_up(selection, prompt, shown, takes_all, is_menu)
        if not selection.choices and (ruled_out or "every" in reply.tags) and takes_all:
            rest = (on_show or next(reversed(self._focus), pool.everything)) & ~ruled_out
            selection.choices.append(Choice(rest, "named", SLIGHT, Mention(reply, 0, 0, loose=True), True))
        if focus := union(each.mask for each in selection.choices):
            self._focus.append(focus)
        return selection

    def shown_in(self, prompt: Doc | None) -> list[Referent]:
        found = self._pool.referents(prompt, self.polarity(prompt))[0] if prompt else []
        return [each for each in found if each.strength >= TELLING * 0.7]

    def polarity(self, doc: Doc) -> "_Polarity":
        return _Polarity(self._analysis, self._argument, doc)

    def _resolved(
        self, reply: Doc, described: list[Referent], on_show: int, out: int, takes_all: bool
    ) -> list[Referent]:
        pool, polarity = self._pool, self.polarity(reply)
        done = union(mask for index, mask in self._done if index < reply.index)
        order = self._order or [1 << number for number in range(len(pool.things))]
        ranked = [each for each in pool.by_rank(reply, order, self.nouns) if polarity(each.start, each.end) is False]
        # A place in the list needs a list that was shown. Without one, "the last" is the latest.
        ranked = [each for each in ranked if self._order or "last" not in reply.tags_in(each.start, each.end)]
        for each in described:
            each.mask = each.mask & ~out or each.mask
        for cue in superlatives(reply):
            if polarity(cue.start, cue.end) is not False or any(each.start == cue.start for each in ranked):
                continue
            start, end = reply.sentence(cue.start, cue.end)
            beside = [each for each in described if start <= each.start < end]
            near = min(beside, key=lambda each: abs(each.start - cue.start), default=None)
            if near and near.mask.bit_count() == 1 and reply.phrase(near.start, near.end)[0] <= cue.start:
                continue
            among = near.mask if near and near.mask.bit_count() > 1 else self._in_view(on_show) & ~out
            if best := pool.extreme(reply, cue, among & ~done or among):
                described = [each for each in described if each is not near or near.mask & best == 0]
                described.append(Referent(best, TELLING + (near.strength if near else 0), cue.start, cue.end))
        for each in described:
            if each.mask.bit_count() > 1:
                wants_other = reply.has_tag("other", reply.phrase(each.start, each.end)[0], each.end)
                last = self._focus[-1] if self._focus else 0
                hints = (
                    [~last, ~done] if wants_other else [~done] if takes_all else [~done, on_show, *self._focus[::-1]]
                )
                for hint in (*(rank.mask for rank in ranked), *hints):
                    each.mask = each.mask & hint or each.mask
        return [*ranked, *(each for each in described if not ranked or each.strength > TELLING)]

    def _in_view(self, on_show: int) -> int:
        views = (on_show, *reversed(self._focus))
        return next((mask for mask in views if mask.bit_count() > 1), self._pool.everything)

    def _take_up(
        self, selection: Selection, prompt: Doc, shown: list[Referent], takes_all: bool, is_menu: bool
    ) -> None:
        reply, named = selection.reply, union(each.mask for each in selection.choices)
        picks = bool(named & union(each.mask for each in shown))
        for each in shown:
            mask = each.mask & ~selection.ruled_out
            manner: Manner
            if not mask or mask & named or (picks and (is_menu or "only" in reply.tags)) or reply.act == "defers":
                continue
            if reply.act in ("rejects", "stops"):
                selection.ruled_out |= mask if reply.is_bare and len(shown) == 1 else 0
                continue
            if named and not picks and (reply.act != "agrees" or reply.corrects()) and "adds" not in reply.tags:
                continue  # the user named another in its place
            if is_menu:
                manner = "accepted" if takes_all and "every" in reply.tags and reply.act != "asks" else "listed"
            else:
                manner = "accepted" if reply.act == "agrees" else "went_ahead"
            for earlier in reversed(self._focus) if mask.bit_count() > 1 else ():
                mask = mask & earlier or mask
            mention = Mention(prompt, each.start, each.end, loose=True)
            selection.choices.append(Choice(mask, manner, each.strength, mention, takes_all))

    def _learnt(self, prompt: Doc, shown: list[Referent]) -> dict[Hashable, tuple[int, float]]:
        """The words in which the agent has just described each thing are traits of it for one turn."""
        things: dict[int, Thing] = {}
        for each, span in zip(shown, segments(prompt, [(each.start, each.end) for each in shown]), strict=True):
            if each.mask.bit_count() == 1:
                things[each.mask.bit_length() - 1] = thing = Thing()
                thing.add_span(prompt, *span, 0.7)
        index = self._pool.index_of(things)
        return {trait: found for trait, found in index.items() if found[0].bit_count() == 1 and trait not in self.nouns}

    def _wants_several(self, reply: Doc) -> bool:
        """ "All of them" speaks of the things acted on, and not of the card that pays for them."""
        argument = self._argument
        own = argument.spec.terms - group("identifier")
        is_the_object = (
            bool(argument.item) or bool(own & argument.tool.name_terms) or argument is self._first_required()
        )
        spans = (
            span for term in (self.nouns if is_the_object else own) & reply.terms for span in reply.term_spans[term]
        )
        is_plural = any(reply.folded[start:end].endswith(listed("plural")) for start, end in spans)
        return is_plural or (is_the_object and "every" in reply.tags)

    def _first_required(self) -> Argument | None:
        return next((each for each in self._analysis.arguments if each.field.required), None)


class _Polarity:
    """Whether a span is ruled out; None for one that is no description, being another value of the call."""

    def __init__(self, analysis: CallAnalysis, argument: Argument, doc: Doc) -> None:
        self._argument = argument
        self._doc = doc
        typed = (each for family in ("date", "time", "number") for each in analysis.families[family])
        others = [each for each in typed if each.column != argument.column and "identifier" not in each.spec.named]
        said = (mention for each in others for mention in each.said if mention.doc is doc)
        # Only a new value: "to Friday" in "move my dentist appointment to Friday".
        self._taken = {at for m in said if analysis.surroundings(m).role == "to" for at in range(m.start, m.end)}

    def __call__(self, start: int, end: int) -> bool | None:
        assertion = assertion_of(self._argument, Mention(self._doc, start, end, loose=True))
        return None if start in self._taken or assertion == "hypothetical" else assertion == "negated"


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
