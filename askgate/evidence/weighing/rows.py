"""Operands that the agent looked up: the rows of results, and whether a request describes one."""

from collections.abc import Iterator
from typing import NamedTuple

from askgate.evidence.grounding import facts_of
from askgate.evidence.programs.tables import names
from askgate.evidence.records import Record, cells_of, is_error, read_cells
from askgate.evidence.third_parties import is_fetched, is_trusted
from askgate.evidence.weighing.wishes import Wish, Wishes, content_terms, find_exact, narrowing
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.terms import group, listed, spaced_words, terms

_RECENT = 6  # results


class Row(NamedTuple):
    text: str  # folded
    cells: list[tuple[str, str]]  # the keys and values that are data, and not running text


def is_seen(wishes: Wishes, value: str) -> bool:
    """Whether the host, or a tool in its own voice, has given the value."""
    conversation = wishes.analysis.conversation
    if any(find_exact(doc, value) for doc in conversation.system):
        return True
    if any(str(cell.value) == value for cell in facts_of(wishes.analysis)):
        return True
    return any(_holds(row, value) for result in _results(wishes) for row in _rows(wishes, result))


def is_described(wishes: Wishes, wish: Wish, value: str, column: str = "", known: frozenset[str] = frozenset()) -> bool:
    """Whether the value stands in a row that fits the request as well as any other. `known` terms tell no row apart."""
    doc, span = wish.doc, narrowing(wish)
    said = content_terms(doc, span) - known - wishes.tool.verbs - doc.cue_terms
    ruled_out = {
        term for term in said for at in doc.term_spans.get(term, ())[-1:] if wishes.is_negated(Mention(doc, *at))
    }
    codes = [doc.folded[slice(*at)] for at, _ in doc.codes if span[0] <= at[0] < span[1]]
    codes = [code for code in codes if not terms(code) & (ruled_out | known)]
    endings = listed("plural")
    is_plural = doc.has_tag("every", *span) or any(
        word.endswith(endings) and terms(word) for word in spaced_words(wish.text)
    )
    for result in _results(wishes):
        rows, sought = _rows(wishes, result), " ".join(_sent(result))
        own = next((row for row in rows if _holds(row, value, column)), None)
        if own is None or (codes and not any(code in own.text or code in sought for code in codes)):
            continue
        wishes.analysis.budget.spend(len(rows))
        scores = [len((said - ruled_out) & terms(f"{row.text} {sought}")) for row in rows]
        score = scores[rows.index(own)]
        is_everywhere = (
            {term for term in ruled_out if all(term in terms(row.text) for row in rows)} if rows[1:] else set()
        )
        if score < max(scores) or (ruled_out - is_everywhere) & terms(own.text):
            return False
        if score or not said - ruled_out:
            return scores.count(score) == 1 or (is_plural and (score > 0 or doc.has_tag("every", *span)))
    return False


def _results(wishes: Wishes) -> Iterator[Doc]:
    for result in reversed(wishes.analysis.conversation.results[-_RECENT:]):
        wishes.analysis.budget.spend(1, result.text)
        relays = any(text.partition(" ")[0] in names("commands", "relays") for text in _sent(result))
        if not is_error(result) and (not relays or is_trusted(wishes.analysis, result)):
            yield result


def _sent(result: Doc) -> list[str]:
    answered = result.message.answers
    return [fold(str(cell.value)) for cell in read_cells(answered.arguments)] if answered else []


def _rows(wishes: Wishes, result: Doc) -> list[Row]:
    rows: list[Row] | None = result.memo.get("rows")
    if rows is not None:
        return rows
    rows = result.memo["rows"] = []
    by_record: dict[Record, list[tuple[str, str, bool]]] = {}
    is_output = result.text.lstrip()[:1] not in "[{"
    for cell in cells_of(result):
        text = str(cell.value)
        if is_fetched(cell) and not is_trusted(wishes.analysis, result):
            continue
        if not cell.keys or cell.key in names("commands", "outputs"):
            is_listing = is_output or bool(cell.keys) or not cell.is_prose
            lines = text.splitlines() if is_listing else []
            rows += [Row(fold(line), [("", each.strip(",|:*")) for each in (line, *line.split())]) for line in lines]
        else:
            by_record.setdefault(cell.record, []).append((cell.key, text, is_output))
    for cells in by_record.values():
        data = [(key, each) for key, text, splits in cells for each in (text, *(text.split() if splits else ()))]
        rows.append(Row(fold(" ".join(text for _, text, _ in cells)), data))
    return rows


def _holds(row: Row, value: str, column: str = "") -> bool:
    def fits(key: str) -> bool:
        is_its_key = terms(key.lower()) <= group("identifier") and column.lower().endswith(f"_{key.lower()}")
        return not (key and column) or key.lower() == column.lower() or is_its_key

    return any(text.rstrip("/") == value and fits(key) for key, text in row.cells)
