"""What to call a slot in front of a user: the gist of its description, and which list item it belongs to."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from askgate.caching import sized_cache
from askgate.gate.paths import split_path
from askgate.gate.slots import Slot
from askgate.gate.wording import Wording, humanise, printable
from askgate.languages import pattern

_LONGEST_DESCRIPTION = 400
_LONGEST_GIST = 120
_LONGEST_ITEM_NAME = 40


class SlotLabel(NamedTuple):
    gist: str
    place: str  # " (item 2 of passengers)", or nothing
    title: str  # both, as the head of a line

    @classmethod
    def of(cls, gist: str, place: str) -> Self:
        keeps_case = gist[1:2].isupper()  # iPhone, eBay
        return cls(gist, place, (gist if keeps_case else gist[:1].upper() + gist[1:]) + place)


def label_slots(slots: Sequence[Slot], wording: Wording) -> dict[str, SlotLabel]:
    """A label for each path, no two alike where the paths can tell them apart."""
    labels: dict[str, SlotLabel] = {}
    item_names = None
    for slot in slots:
        label = _plain_label(slot.path[:_LONGEST_DESCRIPTION], slot.description[:_LONGEST_DESCRIPTION])
        if label is None:
            item_names = _name_items(slots) if item_names is None else item_names
            label = _nested_label(slot, item_names, wording)
        labels[slot.path] = label
    if len(set(labels.values())) < len(labels):
        uses = Counter(labels.values())
        for path, label in labels.items():
            if uses[label] > 1:
                names = " ".join(key for key in split_path(path) if isinstance(key, str))
                labels[path] = SlotLabel.of(label.gist, label.place + wording.words["aside"].format(humanise(names)))
    return labels


def gist_of(description: str) -> str:
    """The first sentence of a description, without its notes on format, examples and defaults."""
    return _gist(description[:_LONGEST_DESCRIPTION])


@sized_cache  # a schema's descriptions come back with every call of its tool
def _gist(description: str) -> str:
    lead_in, note, end = (pattern("wording", "descriptions", name) for name in ("lead_in", "note", "end"))
    text = description.strip()
    if found := lead_in.match(text):
        text = text[found.end() :]
    if "(" in text or "（" in text:
        text = note.sub("", text)
    if found := end.search(text):
        text = text[: found.start()]
    text = text.rstrip(" .,:;，：")
    if len(text) > _LONGEST_GIST:
        text = text[:_LONGEST_GIST].rsplit(" ", 1)[0] + "…"
    return printable(text)


@sized_cache
def _plain_label(path: str, description: str) -> SlotLabel | None:
    """None for a path within a list or an object."""
    return SlotLabel.of(_gist(description) or humanise(path), "") if len(split_path(path)) == 1 else None


def _nested_label(slot: Slot, item_names: dict[str, str], wording: Wording) -> SlotLabel:
    gist = gist_of(slot.description)
    keys = split_path(slot.path)
    names: list[str] = []
    places = []
    for depth, key in enumerate(keys):
        if isinstance(key, str):
            names.append(key)
            continue
        # The label of a plain list's item names the list already.
        phrase = "item_of" if names and any(isinstance(later, str) for later in keys[depth:]) else "item"
        places.append(wording.words[phrase].format(number=key + 1, list=humanise(" ".join(names))))
        names = []
    name = item_names.get(slot.path.rpartition("].")[0])
    if name and name not in (slot.value, slot.label):
        places.append(wording.quote(name))
    own_names = names or [key for key in keys if isinstance(key, str)][-1:]
    place = wording.words["aside"].format(wording.words["comma"].join(places)) if places else ""
    return SlotLabel.of(gist or humanise(" ".join(own_names)), place)


def _name_items(slots: Sequence[Slot]) -> dict[str, str]:
    """For each record in a list, a settled value by which the user would know it."""
    best: dict[str, tuple[bool, str, str]] = {}
    for slot in slots:
        if "]." in slot.path and slot.settled and isinstance(slot.value, str) and len(slot.value) <= _LONGEST_ITEM_NAME:
            item, _, key = slot.path.rpartition("].")
            candidate = (bool(slot.options) or "name" not in key.lower(), key, slot.label or slot.value)
            best[item] = min(best.get(item, candidate), candidate)
    return {item: value for item, (_, _, value) in best.items()}
