"""Whether some words give a detail, as far as code can see."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from askgate.evidence.filling.phrases import opens_sentence
from askgate.evidence.recognizers.names import capitalised
from askgate.evidence.surroundings import Surroundings
from askgate.modules.local.open_requests.catalogue import Detail
from askgate.text.doc import Doc, Mention, Span
from askgate.text.names import is_place
from askgate.text.patterns import QUOTED, find_codes
from askgate.text.quantities import dimension
from askgate.text.terms import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[a-z]+")
_WORDS_IN_PLACE = 4
# After a colon or a line break, a list or several words are something pasted.
_PASTED = re.compile(r":(?!//|\d\d)\s*\S.{8}|\n\s*\S.{8}|```|\[[^\]\n]{3,200}\]", re.DOTALL)


class NamedThings:
    """A request or a part of a reply, with the things that it names."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.folded = doc.folded

    def gives(self, detail: Detail) -> bool:
        if detail.given.search(self.folded) or self.picks_option(detail):
            return True
        return any(self.has(thing) for thing in detail.given_by)

    def picks_option(self, detail: Detail) -> bool:
        return self.folded.strip(" .,，。") in detail.options

    def has(self, thing: str) -> bool:
        return _THINGS[thing](self)

    def measures(self, what: str) -> bool:
        return any(quantity.unit and dimension(quantity.unit) == what for quantity in self.doc.quantities)

    @cached_property
    def places(self) -> list[bool]:
        """For each place named, whether it is where a journey starts."""
        return [Surroundings(Mention(self.doc, *span)).role == "from" for span in self._place_spans()]

    def _place_spans(self) -> Iterator[Span]:
        words, reached = list(_WORD.finditer(self.folded)), 0
        # In text that uses capitals at all, "nice" and "reading" are not towns.
        uses_capitals = self.doc.text[1:] != self.doc.text[1:].lower()
        for index, word in enumerate(words):
            start = word.start()
            if start < reached or (uses_capitals and self.doc.text[start].islower()):
                continue
            for last in reversed(words[index : index + _WORDS_IN_PLACE]):
                if last.end() - start > 1 and is_place(self.folded[start : last.end()]):
                    reached = last.end()
                    yield start, reached
                    break

    @cached_property
    def has_name(self) -> bool:
        """A capital that does not merely open a sentence."""
        names = (Mention(self.doc, *span) for span in capitalised(self.doc))
        return any(not opens_sentence(name) or name.text[1:] != name.text[1:].lower() for name in names)


# What a detail's `given_by` may list.
_THINGS: dict[str, Callable[[NamedThings], bool]] = {
    "place": lambda words: bool(words.places),
    "origin": lambda words: any(words.places),
    "destination": lambda words: not all(words.places),
    "date": lambda words: any(each.kind in ("date", "time", "period") for each in words.doc.quantities),
    "number": lambda words: any(each.kind == "number" for each in words.doc.quantities),
    "money": lambda words: words.measures("money"),
    "duration": lambda words: words.measures("duration"),
    "name": lambda words: words.has_name,
    "code": lambda words: bool(find_codes(words.folded)),
    "quoted": lambda words: QUOTED.search(words.folded) is not None,
    "material": lambda words: _PASTED.search(words.folded) is not None or words.has("quoted"),
}
