"""Whether the record that holds a value is the one that the talk is about."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.finding import Candidate
from askgate.evidence.grounding import cells_holding, facts_of
from askgate.evidence.recognizers.moments import moment_in
from askgate.evidence.recognizers.numbers import as_number
from askgate.evidence.records import Cell, Record, cells_of, is_data, is_error, label_of, read_cells
from askgate.evidence.reference import CLEAR, SLIGHT, TELLING, Pool, Thing, members, union
from askgate.evidence.tracking.selections import Choice, Selection, Selector
from askgate.text.folding import fold
from askgate.text.lazy import lazy
from askgate.text.terms import group, term_list, terms, unpack_name

_LONGEST_TRAIT = 200  # characters of one cell
_SHORT_FIELD = 4  # terms; each of a longer field's tells less
_MOST_CANDIDATES = 20
_SERIES = re.compile(r"([a-z]{2,}-)\d+")


@dataclass(slots=True)
class Standing:
    """How one value stands among its siblings."""

    choice: Choice | None = None  # the latest that it is part of
    selection: Selection | None = None
    fitting: int = 0  # the values that fit that choice as well as it does, itself among them
    later: Choice | None = None  # a choice of others since, or instead
    later_selection: Selection | None = None
    ruled_out: Selection | None = None
    irrelevant: int = 0  # the values of other parents than the one that the call names
    is_tied: bool = False  # another argument answers for the choice


class Siblings:
    """The values that stand in the same columns as an argument's, each with all the records that hold it."""

    def __init__(self, analysis: CallAnalysis, argument: Argument, columns: frozenset[Hashable]) -> None:
        self._analysis = analysis
        self._argument = argument
        cells: defaultdict[Hashable, list[Cell]] = defaultdict(list)
        tools = {column[0] for column in columns if isinstance(column, tuple)}
        keys = [column for column in columns if isinstance(column, str)]
        for doc in analysis.conversation.results:
            answered = doc.message.answers
            if (answered and answered.name) in tools or any(key in doc.text for key in keys):
                analysis.budget.spend(len(cells_of(doc)) // 4)
                for cell in filter(is_data, _by_column(cells_of(doc), doc.memo, columns)):
                    cells[argument.recognizer.key(argument, cell.value)].append(cell)
        cells.pop(None, None)
        self._places: set[tuple[str, ...]] = set()  # where values stand that the call's other identifiers point to
        self.cells = list(cells.values())
        self.bits = {value: 1 << number for number, value in enumerate(cells)}
        self.everything = (1 << len(cells)) - 1

    @lazy
    def used(self) -> int:
        """The values that the call has, in this slot or another."""
        return union(self.bits.get(each.value, 0) for each in self._analysis.families[self._argument.family])

    @lazy
    def done(self) -> list[tuple[int, int]]:
        """For each finished call of this tool, the index of its result and the values that it had in this slot."""
        argument, found = self._argument, []
        for result in self._analysis.finished:
            sent = read_cells(result.message.answers.arguments if result.message.answers else {})
            keys = (argument.recognizer.key(argument, cell.value) for cell in sent if cell.key == argument.field.name)
            found.append((result.index, union(self.bits.get(key, 0) for key in keys)))
        return found

    @lazy
    def pool(self) -> Pool:
        analysis = self._analysis
        # The "card" of "to my gift card" is the other argument's word, and no memory card.
        others = {
            each.column: each for each in analysis.arguments if each.type == "code" and each.value not in self.bits
        }
        theirs = {
            term
            for each in others.values()
            if each.has_digits
            for term in each.wording
            if term.isalpha() and "_" in each.text
        }
        ignored = analysis.tool.verbs | group("generic") | group("fillers") | theirs
        return Pool([self._describe(cells) for cells in self.cells], ignored, analysis.budget)

    @lazy
    def selections(self) -> list[Selection]:
        conversation = self._analysis.conversation
        selector = Selector(self._analysis, self._argument, self.pool, self.done)
        prompts = ((reply, conversation.prompt_for(reply)) for reply in conversation.user)
        return [selector.select(reply, prompt, selector.shown_in(prompt)) for reply, prompt in prompts]

    def standing(self, own: int, irrelevant: int) -> Standing:
        standing = Standing(fitting=self.everything, irrelevant=irrelevant)
        listed: tuple[Choice, Selection] | None = None
        for selection in reversed(self.selections):
            self._analysis.budget.spend(1 + len(selection.choices) // 32)
            if own & selection.ruled_out:
                standing.ruled_out = selection
                return standing
            mine = [each for each in selection.choices if each.mask & own]
            if firm := [each for each in mine if each.manner != "listed"]:
                standing.choice = min(firm, key=lambda each: (each.mask.bit_count(), -each.strength))
                standing.selection, standing.fitting = selection, standing.choice.mask
                return standing
            rival = next((each for each in self.outstanding(selection) if each.mask & ~irrelevant), None)
            is_passed_over = rival is not None and rival.singles_out and not self._argument.item
            if mine and standing.later is None and not is_passed_over:
                listed = listed or (mine[0], selection)
                continue
            if rival and (standing.later is None or rival.weight > standing.later.weight):
                standing.later, standing.later_selection = rival, selection
        if listed:
            standing.choice, standing.selection = listed
            standing.fitting = union(each.mask for each in listed[1].choices)
        return standing

    def outstanding(self, selection: Selection) -> list[Choice]:
        """Its choices that neither this call nor an earlier one has carried out, weightiest first."""
        found: list[Choice] | None = self._analysis.memo.get(key := ("outstanding", id(selection)))
        if found is None:
            met = self.used | union(mask for index, mask in self.done if index > selection.reply.index)
            unmet = (
                each
                for each in selection.choices
                if each.manner != "listed" and each.strength >= CLEAR and not each.mask & met
            )
            found = self._analysis.memo[key] = sorted(unmet, key=lambda each: (-each.weight, -each.strength))
        return found

    def related_to(self, records: list[Record]) -> int:
        """The values whose record is one of these, holds one, or lies inside one."""
        mask = 0
        for record in records:
            mask |= self._inside.get(record, 0) | union(self._own.get(each, 0) for each in record.ancestors())
        family = {each for record in records for each in (record, *record.ancestors())}
        inside = set(records)
        places = (cell.record for number in members(mask) for cell in self.cells[number])
        self._places.update(each.path for each in places if each in family or not inside.isdisjoint(each.ancestors()))
        return mask

    def cousins(self, related: int) -> int:
        """The values that stand only in the place of these, but under other parents."""
        elsewhere = union(mask for path, mask in self._paths.items() if path not in self._places)
        return self.everything & ~related & ~elsewhere

    def wants_several(self, own: int, choice: Choice | None) -> bool:
        """Whether the user has asked for several, in this choice's request, and the talk has not said which."""
        since = max((index for index, _ in self.done if choice and index < choice.mention.doc.index), default=-1)
        selections = [each for each in self.selections if each.reply.index > since]
        return any(each.wants_several for each in selections) and not self.is_passed_over(own, since)

    def is_passed_over(self, own: int, since: int = -1) -> bool:
        """Whether the talk has plainly chosen others from this value's list."""
        choices = (each for selection in self.selections if selection.reply.index > since for each in selection.choices)
        picked = union(each.mask for each in choices if each.manner != "listed" and each.strength >= TELLING)
        return bool(picked & self.beside(own) & ~self.outdated) and not picked & own

    @lazy
    def outdated(self) -> int:
        """The values that stand only in results of lookups which have been made again."""
        answers = ((doc, doc.message.answers) for doc in self._analysis.conversation.results if not is_error(doc))
        latest = {(asked.name, repr(asked.arguments)) if asked else doc.index: doc for doc, asked in answers}
        current = set(latest.values())
        return union(1 << n for n, cells in enumerate(self.cells) if all(c.record.doc not in current for c in cells))

    @lazy
    def acted_on(self) -> int:
        return union(mask for _, mask in self.done)

    @lazy
    def _paths(self) -> dict[Any, int]:
        return self._masks(lambda record: [record.path])

    def beside(self, own: int) -> int:
        """The values in the same list as this one."""
        return union(self._lists[cell.record.parent, cell.record.path] for cell in self.cells[own.bit_length() - 1])

    @lazy
    def ended(self) -> int:
        """The values whose record says that it is closed, paid or the like."""
        return union(1 << n for n, thing in enumerate(self.pool.things) if not group("ended").isdisjoint(thing.traits))

    def wordier(self, own: int, among: int) -> int:
        """The names that hold all of this one's words and more. Who says "2% milk" means no "2% lactose free milk"."""
        words = set(term_list(fold(str(self.value(own)))))
        return union(1 << n for n in members(among) if words < set(term_list(fold(str(self.value(1 << n))))))

    @lazy
    def last_looked_up(self) -> tuple[int, int]:
        """The one value that the agent's calls named in its last turn with any, and the index of that turn's result."""
        found, at = 0, -1
        for doc in reversed(self._analysis.conversation.docs):
            if doc.role == "user" and found:
                break
            if doc.message.answers and not is_error(doc):
                sent = (
                    self._argument.recognizer.key(self._argument, c.value)
                    for c in read_cells(doc.message.answers.arguments)
                )
                if mask := union(self.bits.get(key, 0) for key in sent):
                    found, at = found | mask, max(at, doc.index)
        return (found, at) if found.bit_count() == 1 else (0, -1)

    def value(self, bit: int) -> Any:
        return self.cells[bit.bit_length() - 1][-1].value

    def candidates(self, *masks: int) -> tuple[Candidate, ...]:
        numbers = list(dict.fromkeys(number for mask in masks for number in members(mask)))[:_MOST_CANDIDATES]
        return tuple(candidate_of(self.cells[number]) for number in numbers)

    @lazy
    def _own(self) -> dict[Record, int]:
        return self._masks(lambda record: [record])

    @lazy
    def _inside(self) -> dict[Record, int]:
        return self._masks(lambda record: [record, *record.ancestors()])

    @lazy
    def _lists(self) -> dict[Any, int]:
        return self._masks(lambda record: [(record.parent, record.path)])

    def _masks(self, keys_of: Any) -> dict[Any, int]:
        masks: defaultdict[Any, int] = defaultdict(int)
        for number, cells in enumerate(self.cells):
            for key in (key for cell in cells for key in keys_of(cell.record)):
                masks[key] |= 1 << number
        return masks

    @lazy
    def _lookups(self) -> dict[str, list[Record]]:
        """By the value that it was asked for, each result's root."""
        roots: defaultdict[str, list[Record]] = defaultdict(list)
        for doc in self._analysis.conversation.results:
            sent = doc.message.answers.arguments if doc.message.answers else None
            if isinstance(sent, dict) and len(sent) == 1 and self._argument.type == "code":
                value = next(iter(sent.values()))
                if self._argument.recognizer.key(self._argument, value) in self.bits and cells_of(doc):
                    first = cells_of(doc)[0].record
                    roots[str(value)].append([first, *first.ancestors()][-1])
        return roots

    def _describe(self, cells: list[Cell]) -> Thing:
        memo, facts = self._analysis.conversation.memo, facts_of(self._analysis)
        records = dict.fromkeys(
            [*(cell.record for cell in reversed(cells)), *self._lookups.get(str(cells[0].value), ())]
        )
        thing: Thing | None = memo.get(key := ("thing", *records))
        if thing is not None:
            return thing
        thing = Thing()
        for record in records:
            for cell in record.all_cells():
                self._analysis.budget.spend()
                if cell.record is not record and _names_a_deed(cell):
                    continue
                self._add(thing, cell, TELLING)
                # With "my floor", the user singles out the record whose floor is the one in the host's facts.
                if facts and any(fact.value == cell.value and fact.key_terms & cell.key_terms for fact in facts):
                    thing.add_words(unpack_name(cell.key), TELLING)
            if record.doc and record.doc.message.answers and not record.path:
                for cell in read_cells(record.doc.message.answers.arguments):
                    self._add(thing, cell, TELLING, is_own=False)  # what it was looked up by
            for parent in record.ancestors():
                self._analysis.budget.spend(len(parent.cells))
                for cell in parent.cells:
                    self._add(thing, cell, SLIGHT / 2, is_own=False)
        memo[key] = thing
        return thing

    def _add(self, thing: Thing, cell: Cell, weight: float, *, is_own: bool = True) -> None:
        """Each field is read once: siblings share their parents, and many of their own values."""
        memo, key = self._analysis.conversation.memo, ("traits", cell.key, repr(cell.value), weight, is_own)
        if (part := memo.get(key)) is None:
            part = memo[key] = _traits_of(cell, weight, is_own)
        traits = thing.traits
        for trait, telling in part.traits.items():
            if telling > traits.get(trait, 0):
                traits[trait] = telling
        if is_own:
            thing.figures += part.figures


def siblings_of(analysis: CallAnalysis, argument: Argument) -> Siblings:
    """Shared by the items of a list."""
    columns = frozenset(cell.column for cell in cells_holding(analysis, argument))
    if argument.type == "code" and (series := _SERIES.fullmatch(argument.text)):
        columns |= _columns_of_series(analysis, series[1])
    found: Siblings | None = analysis.memo.get(key := ("siblings", argument.column, argument.type, columns))
    if found is None:
        found = analysis.memo[key] = Siblings(analysis, argument, columns)
    return found


def _columns_of_series(analysis: CallAnalysis, prefix: str) -> frozenset[Hashable]:
    """PAY-301 in a search's result is a sibling of PAY-431 in another tool's, under whatever key."""
    found: frozenset[Hashable] | None = analysis.memo.get(key := ("series", prefix))
    if found is None:
        results = [doc for doc in analysis.conversation.results if prefix in doc.folded]
        analysis.budget.spend(sum(len(cells_of(doc)) for doc in results) // 4)
        keyed = (cell for doc in results for cell in cells_of(doc) if cell.key_terms & group("identifier"))
        found = analysis.memo[key] = frozenset(
            cell.column for cell in keyed if (each := _SERIES.fullmatch(str(cell.value).lower())) and each[1] == prefix
        )
    return found


def candidate_of(cells: list[Cell]) -> Candidate:
    records = [cell.record for cell in cells]
    value, fullest = cells[-1].value, max(records, key=lambda record: len(record.cells))
    is_identifier = isinstance(value, str) and " " not in value and any(map(str.isdigit, value))
    is_identifier = (is_identifier and not any(moment_in(value))) or bool(cells[-1].key_terms & group("identifier"))
    return Candidate(value, label_of(records, value) if is_identifier else None, fullest.fields())


def _by_column(cells: list[Cell], memo: dict[Hashable, Any], columns: frozenset[Hashable]) -> list[Cell]:
    if "by column" not in memo:
        memo["by column"] = defaultdict(list)
        for cell in cells:
            memo["by column"][cell.column].append(cell)
    return [cell for column, found in memo["by column"].items() if column in columns for cell in found]


def _names_a_deed(cell: Cell) -> bool:
    """An entry in a record's history does not describe it: who asks for "the refund" means no refunded order."""
    return (
        isinstance(cell.value, str)
        and cell.value.isalpha()
        and terms(cell.value.lower()) <= group("acts") | group("removes")
    )


def _traits_of(cell: Cell, weight: float, is_own: bool) -> Thing:
    thing, value, key = Thing(), cell.value, cell.key_terms
    figures: list[Any] = [part for part in moment_in(value) if part is not None]
    if value is True or value == "yes":
        for term in key - group("generic") | (key & group("marks")):
            thing.add(term, weight)
    elif figures or (not key & group("identifier") and (number := as_number(value)) is not None):
        for figure in figures or [number]:
            thing.add_figure(key, figure, weight)
        for term in key - group("generic") if is_own and not figures and number else ():
            thing.add(term, CLEAR)  # "without a change", of journeys of which some have none
        if isinstance(value, str) and value.isdigit():
            thing.add_words(f"{value} {value[-4:]}", weight)
    elif value is not False and value != "no":
        text = str(value)[:_LONGEST_TRAIT]
        folded = fold(text) if " " in text else f"{fold(text)} {unpack_name(text)}"
        # One word of several tells less than a whole field.
        count = len(term_list(folded)) if " " in text or not text.isascii() else 1
        thing.add_words(
            f"{folded} {text[-4:]}" if text[-5:].isdigit() else folded,
            weight * (1 if count <= 1 else 0.8 if count <= _SHORT_FIELD else CLEAR),
        )
    return thing
