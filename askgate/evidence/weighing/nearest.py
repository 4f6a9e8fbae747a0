"""A choice from a listed set that the user gave with a slip, in short, or with other spacing."""

import re
from collections.abc import Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.features import Support, add_revision
from askgate.evidence.grounding import grounding_cells
from askgate.evidence.records import Cell, cells_of, read_cells
from askgate.evidence.tracking.requests import current_request
from askgate.text.doc import Doc, Mention, Span
from askgate.text.folding import fold
from askgate.text.terms import STOP_WORDS, group, terms, unpack_name

_WORD = re.compile(r"[^\W\d_]+|\d+")
_VOWELS = frozenset("aeiou")
_MOST_OPTIONS = 200
_MOST_WORDS = 80  # of a message
_SHORTEST_SLIP = 5  # letters, as are the next three
_TWO_SLIPS = 9
_SHORTEST_ABBREVIATION = 3
_FEWEST_DROPPED = 3


def find_nearest(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """Support where the value answers to all the user's words that any other option does, and to more."""
    cells = grounding_cells(analysis, argument)[-1:]
    request = [doc for doc in current_request(analysis) if not doc.is_bare][-1:]
    if not (cells and request and (result := cells[0].record.doc)):
        return None
    doc, column = request[0], cells[0].column
    options = {cell.value: _name_of(cell) for cell in cells_of(result) if cell.column == column}
    if len(options) > _MOST_OPTIONS:
        return None
    said = _free_words(analysis, argument, doc)
    analysis.budget.spend(len(options) * (1 + len(said) // 4))
    name = options.pop(cells[0].value)
    own = _answered(name, said)
    spans = {span for each in own.values() for span in each}
    others = ({span for each in _answered(other, said).values() for span in each} for other in options.values())
    if not spans or not all(each < spans for each in others):
        return None
    if all(said[span] in name for span in spans) and set(name) - own.keys():
        return None  # no slip and no short form: what the words leave open is for the records to weigh
    mention = Mention(doc, min(spans)[0], max(spans)[1], argument.raw, loose=True)
    sent = read_cells(result.message.answers.arguments) if result.message.answers else []
    sought = {word for cell in sent for word in _WORD.findall(fold(str(cell.value)))}
    beside = (
        word
        for (start, end), word in said.items()
        if (start, end) not in spans and start <= mention.end + 1 and mention.start - 1 <= end and word not in sought
    )
    is_open = bool(set(name) - own.keys())
    if any(word.isdigit() or (is_open and not terms(word) <= argument.tool.terms | doc.cue_terms) for word in beside):
        return None  # "prod eu" is not production-us
    if (
        assertion_of(argument, mention) != "affirmed"
        or analysis.fit(argument, mention) < 0
        or doc.corrects(mention.end)
    ):
        return None
    support = Support({"in_record": 1, "described": 1}, "tool", cells[0].key or None, mention, doc.index)
    add_revision(analysis, argument, support, Mention(doc, len(doc.text), len(doc.text)))
    return support


def _name_of(cell: Cell) -> list[str]:
    """The words of the value or, for an identifier, of its record's name."""
    names = (each for each in cell.record.cells if each.key_terms & group("labels"))
    named = next(names, cell) if cell.key_terms & group("identifier") else cell
    return _WORD.findall(unpack_name(str(named.value)[:100]).replace("'", ""))


def _free_words(analysis: CallAnalysis, argument: Argument, doc: Doc) -> dict[Span, str]:
    """Those that no other argument accounts for."""
    others = (each for each in analysis.arguments if each is not argument and each.raw is not None)
    found = (said for each in others for said in analysis.mentions(each, doc) if not said.loose)
    taken = {at for each in found for at in range(*each.span)}
    words = [each for each in _WORD.finditer(doc.folded) if each.start() not in taken]
    return {each.span(): each[0] for each in words[-_MOST_WORDS:]}


def _answered(name: list[str], said: dict[Span, str]) -> dict[str, list[Span]]:
    """For each word of the name, the user's words that stand for it."""
    whole, found = "".join(name), dict[str, list[Span]]()
    initials = "".join(word[0] for word in name) if len(name) >= _SHORTEST_ABBREVIATION else None
    for spans, text in _runs(said):
        if text in STOP_WORDS:
            continue
        if text in (whole, initials):
            return dict.fromkeys(name, spans)
        for word in name:
            if text == word or (len(spans) == 1 and _stands_for(text, word)):
                found[word] = spans
    return found


def _runs(said: dict[Span, str]) -> Iterator[tuple[list[Span], str]]:
    spans = list(said)
    for size in (3, 2, 1):
        for at in range(len(spans) - size + 1):
            run = spans[at : at + size]
            if run[-1][1] - run[0][0] < sum(len(said[each]) for each in run) + size:
                yield run, "".join(said[each] for each in run)


def _stands_for(typed: str, word: str) -> bool:
    if typed[0] != word[0] or not (typed.isalpha() and typed.isascii()) or len(typed) < _SHORTEST_ABBREVIATION:
        return False
    from rapidfuzz.distance import OSA

    distance = OSA.distance(typed, word)
    if distance == len(word) - len(typed) >= _FEWEST_DROPPED:  # "eng", "mktg", "cantt"
        return word.startswith(typed[:-1]) or _VOWELS.isdisjoint(typed[1:])
    is_another_name = typed[-1] != word[-1] and {typed[-1], word[-1]} & _VOWELS and sorted(typed) != sorted(word)
    return len(word) >= _SHORTEST_SLIP and distance <= 1 + (len(word) >= _TWO_SLIPS) and not is_another_name
