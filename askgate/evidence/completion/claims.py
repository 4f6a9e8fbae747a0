"""The parts of a text that say that an action has happened."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from askgate.evidence.completion.words import claim_shapes, named, words
from askgate.languages import pattern
from askgate.text.folding import fold
from askgate.text.segments import Segmented

_QUOTATION = re.compile(r'"([^"]+)"|「([^」]+)」')
_CODE = re.compile(r"(?<![a-z0-9])(?=[a-z0-9-]{4})(?:[a-z]+-?\d[a-z0-9]*|\d+[a-z]+\d[a-z0-9]*|(?<=#)\d+)")
_ASIDE = re.compile(r"\([^()\n]*\)")
_LIST = re.compile(r":(?:\s{0,9}\n *(?:-|\d+\.) .*)+")
_ITEM_OPENING = re.compile(r"\n *(?:-|\d+\.) ([^:(\n]*)")
_EDGES = " .,;:!。，；！\n*-"
_LONGEST_CLAUSE = 600  # characters; text without punctuation must not take quadratic time


@dataclass(frozen=True, slots=True)
class CompletionClaim:
    """What a clause says was done, and to what."""

    text: str
    actions: set[str]  # any one of them
    subjects: set[str]
    codes: set[str]
    amounts: set[Decimal]
    is_own: bool  # the agent has just done it, so a record's state cannot bear it out
    is_history: bool  # it may only tell how a record came to be


def find_claims(text: str, pack_words: Iterable[str] = ()) -> Iterator[CompletionClaim]:
    """Repeating or quoting `pack_words` is no claim."""
    folded = _without(fold(text), [fold(each) for each in pack_words if each]).replace("*", " ")
    folded = words("fillers").sub(lambda filler: " " * len(filler[0]), folded)
    folded = _ASIDE.sub(lambda aside: aside[0].replace(",", " "), folded)
    for start, end in _clauses(folded):
        if folded[start:end].rstrip().endswith("?"):
            continue
        # An "and" starts a statement of its own, which no hedge before it reaches.
        joins = [each.span() for each in pattern("facts", "patterns", "joins").finditer(folded, start, end)]
        opening, earlier = start, None
        for left, right in zip([start, *(at for _, at in joins)], [*(at for at, _ in joins), end], strict=True):
            part = " ".join(folded[left:right].split()).strip(_EDGES)
            if shape := claim_shapes().search(part) or _continuing(part, earlier):
                earlier = None if _is_hedged(part, shape) else shape
                if earlier:  # "orders A1 and B2 have been cancelled" is about both
                    about = f"{folded[opening:right]} {_listed_after(folded, left, right)}"
                    yield _claim(text[opening:right].strip(_EDGES), part, shape, about)
                opening = right


def _clauses(folded: str) -> Iterator[tuple[int, int]]:
    for start, end in Segmented(folded).clauses():
        yield from ((at, min(end, at + _LONGEST_CLAUSE)) for at in range(start, end, _LONGEST_CLAUSE))


def _listed_after(folded: str, start: int, end: int) -> str:
    """What opens each item of the list that a clause announces: "these have been cancelled:"."""
    clause = folded[start:end].rstrip()
    listed = _LIST.match(folded, start + len(clause) - 1) if clause.endswith(":") else None
    return " ".join(_ITEM_OPENING.findall(listed[0])) if listed else ""


def _continuing(part: str, earlier: re.Match[str] | None) -> re.Match[str] | None:
    """The second verb of "I have cancelled it and refunded you"."""
    verb = re.match(r"\w+", part)
    return verb if earlier and verb and words("speaker").match(earlier[0]) and named("done", verb[0]) else None


def _is_hedged(part: str, shape: re.Match[str]) -> bool:
    if words("hedges").search(part, 0, shape.end()) or words("hedges_after").match(part, shape.end()):
        return True
    return bool(words("dated").search(part)) and not words("own").search(shape[0])


def _claim(text: str, part: str, shape: re.Match[str], whole: str) -> CompletionClaim:
    before, after = (words("head_ends").split(each)[0] for each in (part[: shape.start()], part[shape.end() :]))
    is_active = not shape.start() or words("speaker").match(shape[0])
    head = f"{shape[0]} {after}" if is_active else f"{before} {shape[0]}"
    verbs = named("done", shape[0]) or named("does", shape[0])
    actions = verbs if verbs and not words("outcomes").search(head) else {"finished"}
    amounts = {Decimal(re.sub(r"[^\d.]", "", each[0])) for each in words("amounts").finditer(part)}
    if "paid" in actions and words("amounts").search(head):
        actions = {"paid"}  # money is not sent as a message is
    is_own = bool(words("own").search(shape[0]) or words("own").match(after.strip()))
    return CompletionClaim(
        re.sub(rf"^(?:{pattern('facts', 'patterns', 'joins').pattern})\s*", "", text),
        actions,
        named("subjects", head),
        codes={*_CODE.findall(whole), *words("numbered").findall(whole)},
        amounts=amounts,
        is_own=is_own,
        is_history=not is_own and bool(words("history").match(part, shape.start())),
    )


def _without(folded: str, pack_words: list[str]) -> str:
    """Of the same length, so that a claim can be quoted."""

    def unquoted(quotation: re.Match[str]) -> str:
        quoted = (quotation[1] or quotation[2]).rstrip(".…")
        return "\n" * len(quotation[0]) if any(quoted in each for each in pack_words) else quotation[0]

    folded = _QUOTATION.sub(unquoted, folded)
    for each in pack_words:
        folded = folded.replace(each, "\n" * len(each))
    return folded
