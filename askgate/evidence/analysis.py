"""A call's arguments against a conversation: where each value and its rivals stand, and which slot they fit."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from askgate.evidence.argument import Argument, find_candidates
from askgate.evidence.assertion import assertion_of
from askgate.evidence.budget import WorkBudget
from askgate.evidence.conversation import Conversation
from askgate.evidence.instants import place_instants
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.flags import find_flag, telling_terms
from askgate.evidence.recognizers.money import share_currency
from askgate.evidence.records import is_error
from askgate.evidence.specs import spec_of
from askgate.evidence.surroundings import Surroundings, Topic, topic_of
from askgate.evidence.zoning import Zoning
from askgate.inputs.fields import Field, Keys
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention
from askgate.text.given_secrets import given_secrets
from askgate.text.lazy import lazy
from askgate.text.quantities import dimension
from askgate.text.terms import terms

# How clearly the words around a mention tie it to a slot.
HINT = 1.0  # a word of the description, a unit, or the agent's question
NAMED = 1.5  # the slot's name leads up to the value
PLAIN = 2.0  # the slot's noun follows the value, or a "from" or "to" stands before it

_LONGEST_LOOSE_MENTION = 30  # characters; a longer one spans other values
_LONGEST_ARTICLE = 24  # characters, with the words between it and its noun
_STEPS_PER_MENTION = 5


class CallAnalysis:
    """Each view is worked out once, on first use. Any of them may raise `BudgetSpent`."""

    def __init__(
        self, conversation: Conversation, tool: Tool, fields: Sequence[Field], *, for_reader: bool = False
    ) -> None:
        self.conversation = conversation.own_words if spec_of(tool).changes_things else conversation
        self.definition = tool
        self.for_reader = for_reader  # a reader is shown the rivals of settled values too
        self.tool = spec_of(tool)
        self.budget = WorkBudget()
        self.arguments = [read_argument(field, self.tool, field.value) for field in fields]
        self.currency = share_currency(self.arguments)  # the argument that names it
        self.zoning = Zoning(conversation)
        place_instants(conversation, self.arguments, self.zoning)
        self.parts = {
            each: list(each.recognizer.parts(each, conversation.today))
            for each in self.arguments
            if each.raw is not None and each.type in ("date", "prose") and not each.field.problem
        }
        self.families: defaultdict[str, list[Argument]] = defaultdict(list)
        self.memo: dict[Hashable, Any] = {}  # what later stages have worked out for this call
        self._heard: dict[Argument, list[Mention]] = {}
        self._mentions: dict[tuple[Argument, int], list[Mention]] = {}
        self._surroundings: dict[tuple[int, int, int], Surroundings] = {}
        self._items: defaultdict[tuple[str, Keys], list[Argument]] = defaultdict(list)
        clocks = (part for parts in self.parts.values() for part in parts if not part.is_claim)
        for argument in (*self.arguments, *clocks):
            self.families[argument.family].append(argument)
            self._items[argument.family, () if argument.item == argument.field.keys else argument.item].append(argument)
        for family in ("text", "number", "date", "time"):  # in this order, since a number may be part of a name
            for argument in self.families[family]:
                if argument.raw is not None:
                    self.heard(argument)

    def heard(self, argument: Argument) -> list[Mention]:
        """Where the user mentions the value, oldest first, each with its assertion. Fills in `argument.said`."""
        if (found := self._heard.get(argument)) is None:
            found = [each for doc in self.conversation.user for each in self.mentions(argument, doc)]
            if argument.type == "number" and not argument.is_claim:
                found = [each for each in found if not self._is_in_name(each)] or self._articles(argument)
            self.budget.spend(len(found) * _STEPS_PER_MENTION)
            argument.said = [each for each in found if assertion_of(argument, each) != "negated"]
            self._heard[argument] = found
        return found

    def mentions(self, argument: Argument, doc: Doc) -> list[Mention]:
        key = (argument, doc.index)
        if (found := self._mentions.get(key)) is None:
            self.budget.spend(1 if argument.family == "text" else 1 + len(doc.quantities) // 16, doc.text)
            found = self._mentions[key] = argument.recognizer.find(argument, doc)
        return found

    def rivals(self, argument: Argument, doc: Doc) -> list[Mention]:
        """The other values of the argument's type and shape in a message, less those that the call uses."""
        key = ("rivals", argument.sort, doc.index)
        found: list[Mention] | None = self.memo.get(key)
        if found is None:
            self.budget.spend(1, doc.text)
            found = self.memo[key] = self._unused(argument, doc)
        self.budget.spend(1 + len(found))
        if found and argument.type == "name" and argument.raw is not None:  # "the Marriott" is the same hotel
            found = [
                rival for rival in found if not terms(rival.doc.folded[rival.start : rival.end]) < argument.wording
            ]
        if found and argument in self._heard:
            spread = [own for own in self.mentions(argument, doc) if _is_spread(own)]
            return [rival for rival in found if not any(map(rival.overlaps, spread))] if spread else found
        return found

    def affirmed_rivals(self, argument: Argument, doc: Doc) -> list[Mention]:
        return [rival for rival in self.rivals(argument, doc) if assertion_of(argument, rival) == "affirmed"]

    def peers(self, argument: Argument) -> list[Argument]:
        """The other slots that the same sort of value could be meant for, in the same list item."""
        key = ("peers", argument.family, argument.column, () if argument.in_list else argument.item)
        peers: list[Argument] | None = self.memo.get(key)
        if peers is None:
            others = self.families[argument.family]
            if argument.item and not argument.in_list:
                others = self._items[argument.family, argument.item] + self._items[argument.family, ()]
            peers = self.memo[key] = [other for other in others if other.column != argument.column]
        self.budget.spend(len(peers) // 4)
        return peers

    def fit(self, argument: Argument, mention: Mention) -> float:
        """Above 0 where the words around a mention point to this slot, below where they point away."""
        self.budget.spend()
        around, spec, own = self.surroundings(mention), argument.spec, self.own_terms(argument)
        score = 0.0
        if not own.isdisjoint(around.noun):
            score += PLAIN
        elif hits := own & around.lead:
            score += NAMED if hits & spec.name_terms else HINT
        elif not own.isdisjoint(self.topic(mention.doc).terms):
            score += HINT
        if spec.role:
            if around.role:
                score += PLAIN if around.role == spec.role else -PLAIN
            elif asked := self.topic(mention.doc).role:
                score += HINT if asked == spec.role else -HINT
        if spec.is_limit and around.bound:
            score += HINT if spec.bound in (None, around.bound) else -HINT
        if mention.quantity and mention.quantity.unit and spec.dimension == dimension(mention.quantity.unit):
            score += HINT
        return score

    def surroundings(self, mention: Mention) -> Surroundings:
        key = (mention.doc.index, mention.start, mention.end)
        if (found := self._surroundings.get(key)) is None:
            self.budget.spend(_STEPS_PER_MENTION)
            found = self._surroundings[key] = Surroundings(mention)
        return found

    def topic(self, reply: Doc) -> Topic:
        found: Topic | None = self.memo.get(key := ("topic", reply.index))
        if found is None:
            found = self.memo[key] = topic_of(self.conversation.prompt_for(reply) if reply.role == "user" else None)
        return found

    def own_terms(self, argument: Argument) -> frozenset[str]:
        """The terms that tell the slot from its peers."""
        own: frozenset[str] | None = self.memo.get(key := ("own", argument.spec, argument.type))
        if own is None:
            spec = argument.spec
            own = spec.terms | spec.measures if argument.type == "number" else spec.terms
            for peer in self.peers(argument):
                if peer.spec is not spec:
                    own -= peer.spec.name_terms | (peer.spec.terms - spec.name_terms)
            self.memo[key] = own
        return own

    def flag(self, argument: Argument) -> Mention | None:
        """The user's latest word on a flag: in their own words, or as a yes or no to a question about it."""
        named, described = telling_terms(argument, self._distinct)
        for doc in reversed(self.conversation.user):
            self.budget.spend(_STEPS_PER_MENTION, doc.text)
            # The words of a name that the user gave are not about the flag.
            inside = (
                {term for each in self._names_in(doc) for term in each} if (named | described) & doc.terms else set()
            )
            if not (named and named <= inside) and (mention := find_flag(argument, doc, named, described - inside)):
                return mention
            prompt = self.conversation.prompt_for(doc)
            if prompt and not (named | described).isdisjoint(prompt.terms) and doc.act in ("agrees", "rejects"):
                asked = find_flag(argument, prompt, named, described)
                if asked and (doc.act == "agrees" or prompt.is_question(asked.start, asked.end)):
                    return Mention(doc, *doc.clause(0, 0), asked.value == (doc.act == "agrees"), loose=True)
        return None

    def taken(self, family: str, doc: Doc) -> set[int]:
        """The positions that the call's values of this family, and its texts, account for."""
        taken: set[int] | None = self.memo.get(key := ("taken", family, doc.index))
        if taken is None:
            taken = self.memo[key] = set()
            for other in (*self.families["text"], *(self.families[family] if family != "text" else ())):
                for mention in self.mentions(other, doc) if other.raw is not None else ():
                    if not _is_spread(mention):
                        taken.update(range(mention.start, mention.end))
        return taken

    @lazy
    def finished(self) -> list[Doc]:
        """The results of earlier calls of this tool that succeeded."""
        name = self.definition.name
        return [
            doc
            for doc in self.conversation.results
            if doc.message.answers and doc.message.answers.name == name and not is_error(doc)
        ]

    @lazy
    def _takes_secret(self) -> bool:
        return any(each.field.is_secret for each in self.arguments)

    @lazy
    def _distinct(self) -> list[Argument]:
        return list({each.spec: each for each in self.arguments}.values())

    @lazy
    def _numbered_names(self) -> dict[int, set[int]]:
        positions: defaultdict[int, set[int]] = defaultdict(set)
        for argument in self.families["text"]:
            for mention in argument.said if argument.type == "name" and argument.has_digits else ():
                positions[mention.doc.index].update(() if mention.loose else range(mention.start, mention.end))
        return positions

    def _is_in_name(self, mention: Mention) -> bool:
        """The 12 of "Bistro 12" is no party size."""
        return mention.start in self._numbered_names.get(mention.doc.index, ())

    def _names_in(self, doc: Doc) -> list[set[str]]:
        texts = (each for each in self.families["text"] if each.type != "label")
        return [each.wording for each in texts if any(said.doc is doc and not said.loose for said in each.said)]

    def _articles(self, argument: Argument) -> list[Mention]:
        """The article of "a stapler" gives the quantity of the item that is a stapler."""
        if argument.value != 1 or "count" not in argument.spec.named:
            return []
        things = (thing for other in self._items["text", argument.item] for thing in other.said[-1:])
        return [
            Mention(thing.doc, cue.start, cue.end, argument.value, loose=True)
            for thing in things
            for cue in thing.doc.cues_in(thing.start - _LONGEST_ARTICLE, thing.start)
            if "article" in cue.tags and thing.doc.words_in(cue.end, thing.start) <= 2
        ][-1:]

    def _unused(self, argument: Argument, doc: Doc) -> list[Mention]:
        candidates = find_candidates(argument, doc)
        if not candidates:
            return []
        taken = self.taken(argument.family, doc)
        if argument.type == "name":  # a choice among another slot's options is no name
            labelled = (other for other in self._distinct if other.type == "label")
            taken = taken | {each.start for other in labelled for each in find_candidates(other, doc) if not each.loose}
        if self._takes_secret and not argument.field.is_secret and doc.role == "user":  # nor is a piece of a password
            taken = taken | {at for span in given_secrets(doc) for at in range(*span)}
        # A date in a message that the user dictates is no rival for the date of the call.
        dictated = [] if doc.corrects() else [each.text for each in self.families["prose"] if each.text]
        self.budget.spend(len(candidates) * (1 + sum(map(len, dictated)) // 1_000))
        return [
            each
            for each in candidates
            if taken.isdisjoint(range(each.start, each.end))
            and not any(doc.folded[each.start : each.end] in text for text in dictated)
        ]


def _is_spread(mention: Mention) -> bool:
    return mention.loose and mention.end - mention.start > _LONGEST_LOOSE_MENTION
