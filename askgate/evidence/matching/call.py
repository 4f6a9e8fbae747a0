"""All the fields of a call together, and what has been found out about each, so that nothing is sought twice."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.matching.candidates import find_candidates
from askgate.evidence.matching.data import Leaf, leaves, parse_result
from askgate.evidence.matching.effort import Effort
from askgate.evidence.matching.fit import anchor_start, measure_fit
from askgate.evidence.matching.hearing import count_articles, drop_numbers_in_names, stance_in_reply
from askgate.evidence.matching.mentions import find_mentions
from askgate.evidence.matching.setting import Asked, Setting, asked_about
from askgate.evidence.matching.stance import Stance, stance
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.topic import read_act
from askgate.inputs.fields import Field, Keys
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention
from askgate.text.lazy import lazy

_SEARCHED = ("number", "date", "time", "label", "code", "name")
_MOST_MENTIONS = 20  # the latest of one value
_LONGEST_LOOSE_MENTION = 30  # characters; a longer one spans other values


class Call:
    def __init__(self, conversation: Conversation, tool: Tool, fields: list[Field]) -> None:
        self.conversation = conversation
        self.tool = tool
        self.act = read_act(tool.name, tool.description, tool.irreversible)
        self.targets = [Target(field, self.act, field.value) for field in fields]
        self.clocks = {target: target.time_part() for target in self.targets if target.clock is not None}
        self.effort = Effort()
        self.heard: dict[Target, list[tuple[Mention, Stance]]] = {}
        self.families: defaultdict[str, list[Target]] = defaultdict(list)
        self._mentions: dict[tuple[Target, int], list[Mention]] = {}
        self._settings: dict[tuple[int, int, int], Setting] = {}
        self._own_terms: dict[Target, frozenset[str]] = {}
        self._peers: dict[Target, list[Target]] = {}
        self._items: defaultdict[tuple[str, Keys], list[Target]] = defaultdict(list)
        self._taken: dict[tuple[str, int], set[int]] = {}
        self._unused: dict[tuple[Hashable, int], list[Mention]] = {}
        self._data: dict[int, Any] = {}
        self._leaves: dict[int, list[Leaf]] = {}
        self._questions: dict[int, Asked] = {}
        for target in (*self.targets, *self.clocks.values()):
            self.families[target.family].append(target)
            self._items[target.family, target.item].append(target)
            if target.raw is not None and target.shape in _SEARCHED:
                self.heard[target] = self.hear(target)
        if self.families["number"]:
            drop_numbers_in_names(self)
            count_articles(self)

    def hear(self, target: Target) -> list[tuple[Mention, Stance]]:
        """Where the user mentions the target's value and how, oldest first. Fills in `target.said`."""
        found: list[Mention] = []
        for doc in reversed(self.conversation.user):
            found[:0] = self.mentions(target, doc)
            if len(found) >= _MOST_MENTIONS or self.effort.is_spent:
                break
        heard = [(mention, stance_in_reply(self, target, mention)) for mention in found[-_MOST_MENTIONS:]]
        target.said = [mention for mention, held in heard if held != "negated"]
        return heard

    def data(self, result: Doc) -> Any:
        if result.index not in self._data:
            self._data[result.index] = parse_result(result.text)
        return self._data[result.index]

    def leaves(self, result: Doc) -> list[Leaf]:
        if result.index not in self._leaves:
            self._leaves[result.index] = list(leaves(self.data(result)))
        found = self._leaves[result.index]
        return found if self.effort.scan(len(found)) else []

    def mentions(self, target: Target, doc: Doc) -> list[Mention]:
        key = (target, doc.index)
        if (found := self._mentions.get(key)) is None:
            if not self.effort.search(doc.text):
                return []
            found = self._mentions[key] = find_mentions(target, doc, self.conversation.dated)
            if target.family != "text":
                self.effort.scan(len(doc.quantities))
        return found

    def is_firm(self, target: Target, rival: Mention) -> bool:
        return self.effort.weigh(rival) and stance(target, rival) == "firm"

    def rivals(self, target: Target, doc: Doc) -> list[Mention]:
        """The other values of the target's sort in a passage, less those that the call uses elsewhere."""
        key = (target.sort, doc.index)
        if (found := self._unused.get(key)) is None:
            found = self._unused[key] = self._find_unused(target, doc)
        if not self.effort.scan(len(found)):
            return []
        if found and target in self.heard:
            spread = [own for own in self.mentions(target, doc) if _is_spread(own)]
            if spread and self.effort.scan(len(found) * len(spread)):
                return [rival for rival in found if not any(map(rival.overlaps, spread))]
        return found

    def _find_unused(self, target: Target, doc: Doc) -> list[Mention]:
        candidates = find_candidates(target, doc) if self.effort.read(doc) else []
        if not candidates:
            return []
        taken = self._taken_in(doc, target.family)
        if target.shape == "name":  # a choice among another field's options is no name
            labelled = {other.sort: other for other in self.families["text"] if other.shape == "label"}
            options = (mention for other in labelled.values() for mention in find_candidates(other, doc))
            taken = taken | {mention.start for mention in options if not mention.loose}
        return [
            candidate
            for candidate in candidates
            if taken.isdisjoint(range(candidate.start, candidate.end)) and not self._is_in_prose(candidate)
        ]

    def _taken_in(self, doc: Doc, family: str) -> set[int]:
        """The positions that the call's values of this family, and its texts, account for."""
        if (taken := self._taken.get((family, doc.index))) is None:
            taken = self._taken[family, doc.index] = set()
            for other in self.heard:
                mentions = self.mentions(other, doc) if other.family in (family, "text") else []
                for mention in mentions if mentions and self.effort.scan(len(mentions)) else ():
                    if not _is_spread(mention):
                        taken.update(range(mention.start, mention.end))
        return taken

    def peers(self, target: Target) -> list[Target]:
        """The other fields that the same sort of value could be meant for, in the same list item."""
        if (peers := self._peers.get(target)) is None:
            others = self.families[target.family]
            if target.item:
                others = self._items[target.family, target.item] + self._items[target.family, ()]
            peers = self._peers[target] = [
                other for other in others if other.field is not target.field and not _share_a_list(target, other)
            ]
        return peers if not peers or self.effort.scan(len(peers)) else []

    def fit(self, target: Target, mention: Mention) -> float:
        """Above 0 where the words around a mention point to this field, below where they point away."""
        return measure_fit(self, target, mention) if self.effort.take(1) else 0

    def setting(self, mention: Mention) -> Setting:
        key = (mention.doc.index, mention.start, mention.end)
        if key not in self._settings:
            self.effort.weigh(mention)
            self._settings[key] = Setting(mention)
        return self._settings[key]

    def question(self, reply: Doc) -> Asked:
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

    @lazy
    def facts(self) -> list[Leaf]:
        return list(leaves(self.conversation.facts))

    @lazy
    def anchors(self) -> dict[int, list[tuple[Mention, Target]]]:
        """By passage, the mentions that name one item of a list of records, such as a product or a payee."""
        first_of_item: dict[tuple[str | int, ...], Target] = {}
        for target in self.families["text"]:
            if target.item and target.said and not target.in_list:
                first_of_item.setdefault(target.item, target)
        uses = Counter(target.text for target in first_of_item.values())
        anchors: defaultdict[int, list[tuple[Mention, Target]]] = defaultdict(list)
        for target in first_of_item.values():
            for mention in target.said if uses[target.text] == 1 else ():
                anchors[mention.doc.index].append((mention, target))
        return {index: sorted(found, key=anchor_start) for index, found in anchors.items()}

    def _is_in_prose(self, candidate: Mention) -> bool:
        """A date in a message that the user dictates is no rival for the date of the call."""
        if not self.families["prose"] or "corrects" in candidate.doc.tags:
            return False
        spelled = candidate.doc.folded[candidate.start : candidate.end]
        return any(self.effort.search(prose.text) and spelled in prose.text for prose in self.families["prose"])


def _is_spread(mention: Mention) -> bool:
    return mention.loose and mention.end - mention.start > _LONGEST_LOOSE_MENTION


def _share_a_list(target: Target, other: Target) -> bool:
    return target.in_list and other.in_list and other.field.keys[:-1] == target.field.keys[:-1]
