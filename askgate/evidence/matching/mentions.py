"""Where a field's value stands in a passage, and which other values there could fill the field."""

import re
from decimal import Decimal

from askgate.evidence.folding import fold
from askgate.evidence.matching.numbers import agrees, readings
from askgate.evidence.matching.target import Target
from askgate.evidence.matching.wording import (
    find_alias,
    find_code,
    find_explained,
    find_labels,
    find_name,
    find_reworded,
)
from askgate.evidence.names import is_place
from askgate.evidence.reading.passage import Mention, Passage
from askgate.evidence.reading.patterns import (
    ADDRESS_DETAIL,
    NAME,
    QUOTED,
    SPACED_DIGITS,
    STREET_ADDRESS,
    find_codes,
    find_whole,
    outline,
)
from askgate.evidence.reading.terms import STOP_WORDS, count_words, group, is_unspaced, spaced_words, terms

_BAND = re.compile(r"(\d{1,6}) ?- ?(\d{1,6})\D{0,20}")
_WORDY = re.compile(r"(?:[a-z]{2,}|\d{1,3})(?:[_-](?:[a-z]{3,}|\d{1,3}))+")
_LINK_PATTERN = re.compile(r"""https?://[^\s'"]+""")
_LINK_PARTS = re.compile(r"[:/?&=]")
_PLACE_LENGTHS = (4, 3, 2)  # of a place's name in unspaced text


def find_mentions(target: Target, passage: Passage, dated: bool = True) -> list[Mention]:
    """Where the target's own value stands."""
    if target.shape == "label":
        found = [mention for mention in find_labels(target, passage) if mention.value == target.raw]
        return found or (_with_figures(target, passage) if any(map(str.isdigit, target.text)) else [])
    if target.shape == "code":
        found = find_code(target, passage) or find_alias(target, target.raw, passage) or _in_range(target, passage)
        found = found or _from_template(target, passage)
        return found or ([] if target.act.changes_things and target.topic.named else _as_words(target, passage))
    if target.shape == "name":
        return _with_figures(target, passage) or find_explained(target, passage)
    found = [
        Mention(passage, quantity.start, quantity.end, target.value, quantity)
        for quantity in passage.quantities
        if agrees(target, quantity, readings(target, passage, quantity), dated)
    ]
    if found or target.shape != "number":
        return found
    if "identifier" in target.topic.sorts or (isinstance(target.raw, str) and not target.topic.sorts):
        spans = find_whole(passage.folded, target.text, code=True)
        found = [Mention(passage, *span, target.value) for span in spans if not passage.quantities_in(*span)]
    return found or find_explained(target, passage) or (_find_one(target, passage) if target.value == 1 else [])


def find_candidates(target: Target, passage: Passage) -> list[Mention]:
    """Every value of the field's sort, in order."""
    if target.shape in ("number", "date", "time"):
        return [
            Mention(passage, quantity.start, quantity.end, values[0], quantity)
            for quantity in passage.quantities
            if (values := readings(target, passage, quantity))
        ]
    if target.shape == "label":
        return find_labels(target, passage)
    if target.shape == "code":
        spans = _codes_like(target, passage)
    elif target.is_address:
        spans = _addresses(passage)
    elif target.shape == "name":
        spans = _places(passage) if names_a_place(target) else _names(passage, target.act.verbs)
    else:
        spans = []
    return [Mention(passage, start, end, passage.text[start:end]) for start, end in sorted(spans)]


def names_a_place(target: Target) -> bool:
    if "place" not in target.topic.sorts:
        return False
    return target.raw is None or "town" in target.topic.sorts or is_place(target.text.partition(",")[0])


def _with_figures(target: Target, passage: Passage) -> list[Mention]:
    return find_name(target, passage) or _in_range(target, passage)


def _in_range(target: Target, passage: Passage) -> list[Mention]:
    """The band "6-8" of a field that offers bands, where the user said 7."""
    band = _BAND.fullmatch(target.text)
    if band is None or not (target.field.options or target.topic.name_terms & group("band")):
        return []
    low, high = map(Decimal, band.groups())
    inside = (q for q in passage.quantities if q.kind == "number" and low <= q.values[0] <= high)
    return [Mention(passage, quantity.start, quantity.end, target.raw, loose=True) for quantity in inside]


def _from_template(target: Target, passage: Passage) -> list[Mention]:
    """A link built on a pattern such as "https://{host}/status", whose every part the schema or the user gave."""
    if "://" not in target.text:
        return []
    patterns = _LINK_PATTERN.findall(f"{fold(target.field.description)} {passage.folded}")
    known = {part for pattern in patterns if "{" in pattern for part in _LINK_PARTS.split(pattern)}
    parts = set(_LINK_PARTS.split(target.text)) - known - {""}
    spans = [find_whole(passage.folded, part, code=True) for part in parts]
    return [Mention(passage, *max(spans)[-1], target.raw, loose=True)] if known and spans and all(spans) else []


def _as_words(target: Target, passage: Passage) -> list[Mention]:
    """`last_week` is a phrase in the spelling of a code."""
    return (
        find_reworded(target, passage)
        if _WORDY.fullmatch(target.text) and not (target.act.changes_things and target.act.removes)
        else []
    )


def _find_one(target: Target, passage: Passage) -> list[Mention]:
    """ "A ticket" and "just me" are the number one."""
    if target.topic.dimension or "identifier" in target.topic.named:
        return []
    counted = target.topic.name_terms
    found = []
    for cue in passage.cues:
        noun = " ".join(spaced_words(passage.folded[cue.end : cue.end + 20])[:1]) if "article" in cue.tags else ""
        if (
            ("alone" in cue.tags and counted & group("person"))
            or ("single" in cue.tags and "count" in target.topic.sorts)
            or (noun and terms(noun) & counted)
        ):
            found.append(Mention(passage, cue.start, cue.end + len(noun) + bool(noun), Decimal(1), loose=True))
    return found


def _codes_like(target: Target, passage: Passage) -> list[tuple[int, int]]:
    sorts = target.topic.named or target.topic.sorts
    if target.raw is not None:
        wanted = {outline(target.text)}
    elif target.field.format == "email" or ("email" in sorts and "identifier" not in sorts):
        wanted = {"email"}
    elif target.field.format == "uri" or "url" in sorts:
        wanted = {"url"}
    elif "phone" in sorts:
        wanted = {"digits"}
    else:
        wanted = {"path"} if "path" in sorts and "identifier" not in sorts else {"digits", "snake", "dashed", "plain"}
    if wanted == {"digits"}:
        spans = [match.span() for match in SPACED_DIGITS.finditer(passage.folded)]
    else:
        spans = [
            (start, end) for start, end in find_codes(passage.folded) if outline(passage.folded[start:end]) in wanted
        ]
    if target.raw is not None and wanted <= {"snake", "dashed", "plain"}:
        spans = [(start, end) for start, end in spans if _is_same_series(target.text, passage.folded[start:end])]
    return [span for span in spans if all(q.kind == "number" and not q.unit for q in passage.quantities_in(*span))]


def _is_same_series(code: str, other: str) -> bool:
    """`card_17` is a rival of `card_52`, and not of `user_52`."""
    if not any(map(str.isdigit, code)):
        return True
    return code[:2] == other[:2] or (len(code) == len(other) and "_" not in code)


def _addresses(passage: Passage) -> list[tuple[int, int]]:
    spans = []
    for match in STREET_ADDRESS.finditer(passage.folded):
        end = match.end()
        while detail := ADDRESS_DETAIL.match(passage.folded, end):
            end = detail.end()
        start = max(
            [
                match.start(),
                *(
                    cue.end
                    for cue in passage.cues_in(match.start(), end - 6)
                    if "to" in cue.tags or "change" in cue.tags
                ),
            ]
        )
        spans.append((start if is_unspaced(match[0]) else match.start(), end))
    return spans


def _places(passage: Passage) -> list[tuple[int, int]]:
    folded, spans = passage.folded, []
    for start, end in _capitalised(passage):
        # A capital that opens a sentence says nothing, and "Nice" and "Reading" are towns.
        if start or end >= len(folded) - 1 or " " in folded[start:end] or folded[end] == ",":
            leads_in = not passage.tags_in(max(0, start - 7), start).isdisjoint(("preposition", "at"))
            is_short_form = leads_in and end - start <= 3 and passage.text[start:end].isupper()
            if (
                is_short_form
                or is_place(folded[start:end])
                or (
                    leads_in
                    and not passage.quantities_in(start, end)
                    and passage.folded[:start].endswith(" ")
                    and "at" in passage.tags_in(start - 7, start)
                )
            ):
                spans.append((start, end))
    for cue in passage.cues:
        if cue.tags & {"from", "to", "replaces", "at"} and not any(0 <= start - cue.end <= 1 for start, _ in spans):
            spans += _place_at(folded, cue.end)
    return spans


def _place_at(folded: str, start: int) -> list[tuple[int, int]]:
    """A place right after a cue, in a script without capitals or typed without them."""
    if is_unspaced(folded[start : start + 1]):
        return [(start, start + n) for n in _PLACE_LENGTHS if is_place(folded[start : start + n])][:1]
    words = folded[start + 1 : start + 40].split(" ")
    # Many a town shares its name with a common word, so one word alone must be all that follows.
    lengths = (
        (3, 2, 1) if len(words) == 1 or not words[0].isalpha() or words[1] in STOP_WORDS - {"a", "the"} else (3, 2)
    )
    names = (" ".join(words[:n]).rstrip(".,!?") for n in lengths)
    return [(start + 1, start + 1 + len(name)) for name in names if len(name) > 4 and is_place(name)][:1]


def _names(passage: Passage, verbs: frozenset[str]) -> list[tuple[int, int]]:
    """Quoted and capitalised phrases, and whatever follows "I meant"."""
    spans = [match.span(match.lastindex or 0) for match in QUOTED.finditer(passage.folded)]
    for start, end in _capitalised(passage):
        opens_sentence = not passage.folded[passage.sentence(start, end)[0] : start].strip()
        is_verb = terms(passage.folded[start:end]) <= verbs
        if (
            not opens_sentence
            and not is_verb
            and not passage.quantities_in(start, end)
            and not (passage.text[start:end].isupper() and end - start < 4)
        ):
            spans.append((start, end))
    for cue in passage.cues:
        if "replaces" in cue.tags:
            end = passage.clause(cue.end, cue.end)[1]
            rest = passage.folded[cue.end : end].rstrip(" .,!?，。")
            start, end = cue.end + len(rest) - len(rest.lstrip()), cue.end + len(rest)
            covered = any(start < other_end and other_start < end for other_start, other_end in spans[-20:])
            if (
                0 < count_words(rest) <= 3
                and not covered
                and not passage.tags_in(start, end) & {"okay", "yes"}
                and not passage.quantities_in(start, end)
            ):
                spans.append((start, end))
    return spans


def _capitalised(passage: Passage) -> list[tuple[int, int]]:
    spans = []
    for match in NAME.finditer(passage.text):
        start, end = match.span()
        words = passage.folded[start:end].split(" ")
        while words and (words[0] in STOP_WORDS or _is_cue(passage, start, len(words[0]))):
            start += len(words.pop(0)) + 1
        while words and words[-1] in STOP_WORDS:
            end -= len(words.pop()) + 1
        if words:
            spans.append((start, end))
    return spans


def _is_cue(passage: Passage, start: int, length: int) -> bool:
    return any(cue.end == start + length for cue in passage.cues_in(start, start + 1))
