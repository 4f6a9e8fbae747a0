"""All the fields of a call together, and how well a mention fits each of them."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.fields import Field
from askgate.evidence.matching.data import parse_result
from askgate.evidence.matching.mentions import find_candidates, find_mentions
from askgate.evidence.matching.setting import Setting, asked_about, read_setting
from askgate.evidence.matching.stance import Stance, stance
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import read_act
from askgate.evidence.quantities import dimension
from askgate.evidence.reading.passage import Mention, Passage
from askgate.evidence.tools import Tool

_SEARCHED = ("number", "date", "time", "label", "code", "name")
_MOST_MENTIONS = 20  # the latest of one value


class Call:
    def __init__(self, conversation: Conversation, tool: Tool, fields: list[Field]) -> None:
        self.conversation = conversation
        self.tool = tool
        self.act = read_act(tool.name, tool.description, tool.irreversible)
        self.targets = [Target(field, self.act, field.value) for field in fields]
        self.clocks = {target: target.time_part() for target in self.targets if target.clock is not None}
        self.heard: dict[Target, list[tuple[Mention, Stance]]] = {}
        self._families: defaultdict[str, list[Target]] = defaultdict(list)
        self._mentions: dict[tuple[Target, int], list[Mention]] = {}
        self._settings: dict[tuple[int, int, int], Setting] = {}
        self._own_terms: dict[Target, frozenset[str]] = {}
        self._peers: dict[Target, list[Target]] = {}
        self._data: dict[int, Any] = {}
        self._questions: dict[int, Setting] = {}
        for target in (*self.targets, *self.clocks.values()):
            self._families[target.family].append(target)
            if target.raw is not None and target.shape in _SEARCHED:
                self.heard[target] = self.hear(target)
        self._drop_numbers_in_names()
        self._count_articles()

    def hear(self, target: Target) -> list[tuple[Mention, Stance]]:
        """Where the user mentions the target's value and how, oldest first. Fills in `target.said`."""
        found = [mention for passage in self.conversation.user for mention in self.mentions(target, passage)]
        heard = [(mention, self._stance(target, mention)) for mention in found[-_MOST_MENTIONS:]]
        target.said = [mention for mention, held in heard if held != "negated"]
        return heard

    def data(self, result: Passage) -> Any:
        if result.index not in self._data:
            self._data[result.index] = parse_result(result.text)
        return self._data[result.index]

    def mentions(self, target: Target, passage: Passage) -> list[Mention]:
        key = (target, passage.index)
        if key not in self._mentions:
            self._mentions[key] = find_mentions(target, passage, self.conversation.dated)
        return self._mentions[key]

    def rivals(self, target: Target, passage: Passage) -> list[Mention]:
        """The other values of the target's sort in a passage, less those that the call uses elsewhere."""
        candidates = find_candidates(target, passage)
        if not candidates:
            return []
        taken = {
            position
            for other in self.heard
            if other is target or other.family == target.family or other.shape in ("name", "code", "label")
            for mention in self.mentions(other, passage)
            if other is target or not (mention.loose and mention.end - mention.start > 30)
            for position in range(mention.start, mention.end)
        }
        if target.shape == "name":  # a choice among another field's options is no name
            labelled = (other for other in self._families["text"] if other.shape == "label")
            taken.update(
                mention.start for other in labelled for mention in find_candidates(other, passage) if not mention.loose
            )
        return [
            candidate
            for candidate in candidates
            if taken.isdisjoint(range(candidate.start, candidate.end)) and not self._is_in_prose(candidate)
        ]

    def peers(self, target: Target) -> list[Target]:
        """The other fields that the same sort of value could be meant for, in the same list item."""
        if target not in self._peers:
            self._peers[target] = [
                other
                for other in self._families[target.family]
                if other.field is not target.field and (other.item == target.item or not (other.item and target.item))
                if not (other.in_list and other.field.keys[:-1] == target.field.keys[:-1] and target.in_list)
            ]
        return self._peers[target]

    def fit(self, target: Target, mention: Mention) -> float:
        """Above 0 where the words around a mention point to this field, below where they point away."""
        setting, topic = self.setting(mention), target.topic
        own = self.own_terms(target)
        score = 0.0
        if not own.isdisjoint(setting.noun):
            score += 2
        elif hits := own & setting.lead:
            score += 1.5 if hits & topic.name_terms else 1
        elif not own.isdisjoint(self.question(mention.passage).lead):
            score += 1
        if topic.role:
            if setting.role:
                score += 2 if setting.role == topic.role else -2
            elif asked := self.question(mention.passage).role:
                score += 1 if asked == topic.role else -1
        if setting.bound and topic.is_limit:
            score += 1 if topic.bound in (None, setting.bound) else -1
        if mention.quantity and mention.quantity.unit and topic.dimension == dimension(mention.quantity.unit):
            score += 1
        return score + (self._item_fit(target, mention) if target.item else 0)

    def setting(self, mention: Mention) -> Setting:
        key = (mention.passage.index, mention.start, mention.end)
        if key not in self._settings:
            self._settings[key] = read_setting(mention)
        return self._settings[key]

    def question(self, reply: Passage) -> Setting:
        if reply.index not in self._questions:
            prompt = self.conversation.prompt_for(reply) if reply.role == "user" else None
            self._questions[reply.index] = asked_about(prompt)
        return self._questions[reply.index]

    def own_terms(self, target: Target) -> frozenset[str]:
        """The terms that tell the field from its peers."""
        if target not in self._own_terms:
            own = target.topic.terms | (target.topic.measures if target.shape == "number" else set())
            for peer in self.peers(target):
                if peer.topic is not target.topic:
                    own -= peer.topic.name_terms | (peer.topic.terms - target.topic.name_terms)
            self._own_terms[target] = own
        return self._own_terms[target]

    @cached_property
    def anchors(self) -> dict[int, list[tuple[Mention, Target]]]:
        """By passage, the mentions that name one item of a list of records, such as a product or a payee."""
        first_of_item: dict[tuple[str | int, ...], Target] = {}
        for target in self._families["text"]:
            if target.item and target.said and not target.in_list:
                first_of_item.setdefault(target.item, target)
        texts = [target.text for target in first_of_item.values()]
        anchors: defaultdict[int, list[tuple[Mention, Target]]] = defaultdict(list)
        for target in first_of_item.values():
            for mention in target.said if texts.count(target.text) == 1 else ():
                anchors[mention.passage.index].append((mention, target))
        return anchors

    def _stance(self, target: Target, mention: Mention) -> Stance:
        held, reply = stance(target, mention), mention.passage
        if held != "firm" or not ("?" in reply.folded or reply.tags & {"complains", "defers", "negative"}):
            return held
        # "$900?!" and "Friday, let me check" only repeat the agent's offer.
        prompt = self.conversation.prompt_for(reply)
        if prompt is None or reply.reply == "agrees" or not self.mentions(target, prompt):
            return held
        tags = reply.tags_in(*reply.clause(mention.start, mention.end))
        wanted = tags & {"request", "yes", "okay", "replaces"} or (
            reply.reply == "asks" and not reply.is_question(mention.start, mention.end)
        )
        return held if wanted or not self.act.changes_things else "asked"

    def _count_articles(self) -> None:
        """ "A stapler" gives the quantity of the item that is a stapler."""
        for target in self._families["number"]:
            if target.value == 1 and not target.said and "count" in target.topic.named:
                things = (other for other in self._families["text"] if other.item[-1:] == target.item[-1:])
                for thing in (mention for other in things for mention in other.said[-1:]):
                    for cue in thing.passage.cues_in(max(0, thing.start - 9), thing.start):
                        if "article" in cue.tags and cue.end + 1 == thing.start:
                            target.said = [Mention(thing.passage, cue.start, cue.end, target.value, loose=True)]
                            self.heard[target] = [(target.said[0], "firm")]

    def _drop_numbers_in_names(self) -> None:
        """The 12 of "Bistro 12" is no party size."""
        names = [
            mention
            for target in self._families["text"]
            if target.shape == "name" and target.is_exact
            for mention in target.said
            if not mention.loose
        ]
        for target in self._families["number"] if names else ():
            if target.said:
                target.said = [mention for mention in target.said if not any(map(mention.overlaps, names))]
                self.heard[target] = [(m, held) for m, held in self.heard[target] if not any(map(m.overlaps, names))]

    def _item_fit(self, target: Target, mention: Mention) -> float:
        start, end = self.setting(mention).phrase
        beside = {
            anchor.item
            for named, anchor in self.anchors.get(mention.passage.index, ())
            if start <= named.start < end and anchor.item[:-1] == target.item[:-1] and anchor is not target
        }
        return 0 if not beside else 2 if target.item in beside else -3

    def _is_in_prose(self, candidate: Mention) -> bool:
        """A date in a message that the user dictates is no rival for the date of the call."""
        spelled = candidate.passage.folded[candidate.start : candidate.end]
        return "corrects" not in candidate.passage.tags and any(spelled in t.text for t in self._families["prose"])
