"""Whether an SQL write or a search query has the user's targets, conditions and values, and lacks none."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, permutations

from askgate.evidence.programs.model import Ago, Statement, Term
from askgate.evidence.programs.tables import table
from askgate.evidence.programs.wording import phrases, words, written
from askgate.evidence.weighing.literals import comparing_phrases, find_literal, is_compared_so
from askgate.evidence.weighing.rows import is_described, is_seen
from askgate.evidence.weighing.wishes import (
    Unmet,
    Wish,
    Wishes,
    content_terms,
    find_exact,
    follows,
    intent_phrases,
    is_for_another_step,
    narrowing,
)
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.terms import akin, group, is_unspaced, spaced_words, term_list, terms, unpack_name

_GRAMMAR = frozenset({"request", "excludes", "keeps", "thanks", "or", "and", "every", "only", "corrects", "break"})


def judge_statement(wishes: Wishes, statement: Statement) -> Wish:
    """The request that the statement carries out. Raises Unmet if there is none."""
    removes = statement.intent in ("delete", "drop") or bool(terms(statement.verb) & group("removes"))
    removes = removes or (not statement.intent and wishes.analysis.tool.removes)
    requests = _requests(wishes, statement, removes)
    newest = [wish for wish in requests if wish.doc is requests[0].doc]
    doubts = []
    for wish in newest[:8]:
        try:
            _Judge(wishes, requests, wish, statement).check()
        except Unmet as doubt:
            doubts.append(doubt)
        else:
            return wish
    raise doubts[0]


def _requests(wishes: Wishes, statement: Statement, removes: bool) -> list[Wish]:
    if not statement.intent:  # a query: whether its tool was asked for is judged apart
        verbs = sorted(wishes.analysis.tool.verbs)
        try:
            return wishes.asking([*verbs, *intent_phrases(["delete"] if removes else [])], removes=removes)
        except Unmet:
            opening = [word for doc in wishes.docs[:1] for word in spaced_words(doc.folded) if terms(word)][:1]
            return wishes.asking([*intent_phrases(["update", "delete", "move"]), *opening], removes=removes)
    if statement.verb:
        alike = [each for each in ("delete", "update", "insert") if statement.verb in phrases("intents", each)[:3]]
        return wishes.asking([statement.verb, *intent_phrases(alike)], removes=removes)
    said = intent_phrases([statement.intent])
    for term in statement.assignments if statement.intent == "update" else ():
        # "Cancel order 7" asks for status = 'cancelled', and "deactivate" for active = false.
        own = [each for each in term.values if isinstance(each, str) and each.isalpha()]
        own += spaced_words(unpack_name(term.column))[-2:] if not own else []
        said += [prefix + fold(each) for each in own for prefix in ("", *written("negating_prefixes"))]
        said += [*written("contrary")]
    return wishes.asking(said, removes=removes, is_harmless=statement.intent == "show")


class _Judge:
    def __init__(self, wishes: Wishes, requests: list[Wish], wish: Wish, statement: Statement) -> None:
        self.wishes, self.requests, self.wish, self.statement = wishes, requests, wish, statement
        self.docs = wishes.around(wish)
        self.table_terms = terms(unpack_name(statement.table))
        self.said = set().union(*(doc.terms for doc in self.docs))
        self.used: list[Mention] = []
        self.is_looked_up = False

    def check(self) -> None:
        statement = self.statement
        for name in statement.names:
            self._check_name(name)
        for term in statement.assignments:
            self._check_assignment(term)
        assigned = list(self.used)
        for term in statement.conditions:
            for value in term.values:
                self._check_condition(term, value, assigned)
        if statement.has_or and not self.wish.doc.has_tag("or", *self.wish.span):
            raise self._unmet("omitted")
        if statement.table:
            self._check_table()
        if statement.intent in ("", "update", "delete"):
            self._check_nothing_dropped()
        elif statement.intent == "drop" and self._unaccounted() and (statement.table or not self.wish.points_back):
            raise self._unmet("omitted")
        if statement.intent in ("drop", "delete"):
            self._check_no_longer_name()

    def _unmet(self, feature: str = "") -> Unmet:
        return Unmet(feature, self.wish.quote)

    def _mentions(self, value: object) -> Iterator[Mention]:
        for doc in self.docs:
            for mention in reversed(find_literal(doc, value)):
                if not is_for_another_step(self.wish, mention, self.requests):
                    yield mention

    def _check_name(self, name: str) -> None:
        if name in ("table", "column", "public"):
            return
        own = self.statement.names
        qualified = (f"{one}.{other}" for one, other in permutations(own[:6], 2) if name in (one, other))
        forms = (name, *phrases("privileges", name), *qualified)
        mention = next((each for form in forms for each in self._mentions(form)), None)
        if mention is None or self.wishes.is_negated(mention):
            raise self._unmet("ruled_out" if mention else "")
        self.wishes.check_standing(mention, name)
        self.used.append(mention)

    def _check_table(self) -> None:
        statement = self.statement
        if self.table_terms <= self.said:
            if (mention := next(self._mentions(statement.table), None)) and self.wishes.is_negated(mention):
                raise self._unmet("ruled_out")
            return
        nouns = spaced_words(self.wish.text)
        others = (form for noun in nouns[:30] if terms(noun) for form in (noun, f"{noun}s"))
        names_another = any(each.endswith("s") and is_seen(self.wishes, each) for each in others)
        is_by_text = any(isinstance(v, str) for term in statement.conditions for v in term.values) and self._is_pinned()
        is_known = self.is_looked_up or is_seen(self.wishes, statement.table) or is_unspaced(self.wish.text)
        is_whole = not statement.conditions and statement.intent != "insert"
        # With no schema in sight, a table is the agent's guess, which only a bare number could send astray.
        is_plain = len(self.table_terms) == 1 and (is_by_text or not self._is_pinned())
        if is_whole or names_another or not (is_known or is_plain):
            raise self._unmet()

    def _check_no_longer_name(self) -> None:
        """ "The orders backup table" is orders_backup and not orders, where there is such a table."""
        own = {fold(each) for each in (self.statement.table, *self.statement.names)}
        for pair in pairwise(spaced_words(self.wish.text)[:30]):
            is_longer = len(own & {*pair}) == 1 and "_".join(pair) not in own
            if (
                is_longer
                and terms(" ".join(pair)).isdisjoint(self._column_terms())
                and is_seen(self.wishes, "_".join(pair))
            ):
                raise self._unmet("omitted")

    def _check_assignment(self, term: Term) -> None:
        value, column = term.values[0], terms(unpack_name(term.column))
        if value == Ago(0) or (value is None and self.statement.intent == "insert"):
            return
        if term.operator != "eq":
            value = self._change_of(term)
        elif _is_switch(value) and self._switch(term.column) is bool(value):
            return
        for mention in self._mentions(value):
            is_old = self.wishes.is_negated(mention) or follows(mention, phrases("words", "origins"))
            is_a_step = term.operator == "eq" and mention.quantity and follows(mention, phrases("words", "by"))
            is_named = (
                column & self.said
                or (column & group("money") and self.said & group("money"))
                or (mention.quantity and mention.quantity.unit)
                or is_unspaced(self.wish.text)
            )
            if self.statement.intent == "update" and (
                is_old or is_a_step or (isinstance(value, Decimal) and not is_named)
            ):
                continue
            self.wishes.check_standing(mention, _plain(value))
            self.used.append(mention)
            return
        is_a_reference = term.column.lower().endswith("_id") and is_seen(self.wishes, str(value))
        if not (is_a_reference or value == self.wish.doc.today.isoformat()):
            raise self._unmet()

    def _change_of(self, term: Term) -> object:
        """The amount by which the user would have said that a column rises or falls."""
        value = term.values[0]
        if not isinstance(value, Decimal):
            raise self._unmet()
        rises = value > 1 if term.operator == "times" else (term.operator == "plus") == (value > 0)
        is_share = any(each in self.wish.text for each in written("percent"))
        if terms(self.wish.text).isdisjoint(words("rising" if rises else "falling")) or is_share != (
            term.operator == "times"
        ):
            raise self._unmet("overruled")
        return abs(value - 1) * 100 if is_share else abs(value)

    def _switch(self, column: str) -> bool | None:
        """Whether the user wants a column on or off: "inactive", "without an email", "verified"."""
        wanted = [term for term in term_list(unpack_name(column)) if term not in group("generic") - words("working")]
        said = spaced_words(self.wish.text)
        for at, word in enumerate(said):
            for prefix in ("", *sorted(written("negating_prefixes"))):
                stems = terms(word[len(prefix) :]) if word.startswith(prefix) else set()
                if any(term in stems or akin(term, stems) for term in wanted):
                    self.used += find_exact(self.wish.doc, word)
                    near = {*said[max(0, at - 3) : at], *said[at + 1 : at + 4]}
                    is_set_off = self.statement.intent == "update" and not near.isdisjoint(written("unsetting"))
                    is_denied = is_set_off or not near.isdisjoint(written("negations"))
                    is_denied |= not {"false", "0"}.isdisjoint(said[at + 1 : at + 3])
                    return bool(prefix) == is_denied
        return False if terms(self.wish.text) & words("contrary") and words("working") & {*wanted} else None

    def _check_condition(self, term: Term, value: object, assigned: list[Mention]) -> None:
        if _is_switch(value) and term.operator in ("eq", "ne") and not _is_key(term.column):
            if self._switch(term.column) is (bool(value) == (term.operator == "eq")):
                return
        elif value is None and self._switch(term.column) is (term.operator == "ne"):
            return
        if value == Ago(0) and term.operator in ("lt", "le") and terms(self.wish.text) & words("now"):
            self.used += [each for word in written("now") for each in find_exact(self.wish.doc, word)]
            return
        if value in table("sql")["oneself"].split() and term.operator == "eq" and self._says_own():
            return
        doubt = self._unmet()
        sought = (
            value.strip("%*")
            if isinstance(value, str) and (term.operator != "eq" or not self.statement.intent)
            else value
        )
        is_a_domain = not self.statement.intent and re.fullmatch(r"@?[\w-]+\.\w+", str(sought))
        if is_a_domain and not any(self._mentions(sought)) and "@" not in self.wish.text:
            sought = str(sought).lstrip("@").partition(".")[0]  # a sender, by its name
        for mention in self._mentions(sought):
            if not self._compares_so(term, value, mention):
                doubt = Unmet("overruled", mention.quote)
            elif self._is_for_another_column(term, mention, assigned):
                doubt = Unmet("other_slot", mention.quote)
            else:
                self.wishes.check_standing(mention, _plain(sought), assigned)
                self.used.append(mention)
                return
        known = frozenset(
            self.table_terms | {each for said in assigned for each in terms(fold(said.text))} | self._column_terms()
        )
        if (
            doubt.feature
            or term.operator != "eq"
            or not is_described(self.wishes, self.wish, str(value), term.column, known)
        ):
            raise doubt
        self.is_looked_up = True

    def _compares_so(self, term: Term, value: object, mention: Mention) -> bool:
        is_widened = term.operator == "like" and "%" in str(value) and "@" in mention.text[1:]
        if is_widened and terms(self.wish.text).isdisjoint(words("partial")):
            return False
        return is_compared_so(term, value, mention, self.statement.conditions, self.wishes.is_negated(mention))

    def _is_for_another_column(self, term: Term, mention: Mention, assigned: list[Mention]) -> bool:
        towards, column = phrases("words", "towards"), terms(unpack_name(term.column))
        if assigned and follows(mention, towards) and not any(follows(each, towards) for each in assigned):
            return True
        if any(mention.overlaps(each) for each in assigned) and term.operator == "eq":
            return True
        if term.column in ("from", "to"):
            return bool(follows(mention, towards if term.column == "from" else phrases("words", "origins")))
        if (
            not (mention.quantity and mention.quantity.kind == "number")
            or term.operator != "eq"
            or is_unspaced(self.wish.text)
        ):
            return False
        # "Customer 7" is neither order 7 nor a quantity of 7.
        lead = term_list(mention.doc.folded[mention.doc.sentence(*mention.span)[0] : mention.start])
        noun = next((each for each in reversed(lead) if not (each.isdigit() or each in words("numbering"))), None)
        own = (column - words("numbering")) or self.table_terms
        if column & {*term_list(mention.doc.folded[mention.end : mention.doc.clause(*mention.span)[1]])[:1]}:
            return False  # "zero stock"
        if (
            noun is None
            or mention.doc.corrects(0, mention.start)
            or noun in own
            or noun in self.wishes.tool.verbs | words("rows")
        ):
            return bool(column - words("numbering")) and own.isdisjoint(self.said)
        return bool(column - words("numbering")) or not self.table_terms.isdisjoint(self.said)

    def _says_own(self) -> bool:
        return not written("own").isdisjoint(spaced_words(self.wish.doc.folded[slice(*narrowing(self.wish))]))

    def _column_terms(self) -> set[str]:
        columns = (each.column for each in (*self.statement.assignments, *self.statement.conditions))
        return {term for column in columns for term in terms(unpack_name(column))}

    def _is_pinned(self) -> bool:
        """Whether the conditions name each row, so that no other condition could narrow them."""
        own_key = self.table_terms | {"id"}
        return not self.statement.has_or and any(
            term.operator == "eq" and (_is_key(term.column) or terms(unpack_name(term.column)) == own_key)
            for term in self.statement.conditions
        )

    def _check_nothing_dropped(self) -> None:
        wish = self.wish
        if self._is_pinned():
            return
        if not self.statement.conditions:
            means_all = wish.doc.has_tag("every", *wish.span) or terms(wish.text) & words("emptying")
            if not means_all or (wish.points_back and not self.table_terms <= terms(wish.text)):
                raise self._unmet("omitted")
        values = {value for term in self.statement.conditions for value in term.values}
        is_shared = any(term.column in ("project", "repo") for term in self.statement.conditions)
        if is_shared and self._says_own() and values.isdisjoint(table("sql")["oneself"].split()):
            raise self._unmet("omitted")
        later = [doc for doc in self.wishes.since(wish) if doc.role == "user"]
        for doc in later:
            for cue in doc.cues_in(wish.span[0] if doc is wish.doc else 0, len(doc.folded)):
                span = cue.end, doc.clause(cue.start, cue.end)[1]
                is_elsewhere = doc is not wish.doc or cue.start >= narrowing(wish)[1]
                if is_elsewhere and cue.tags & {"excludes", "keeps", "only"} and self._left_in(doc, span):
                    raise Unmet("omitted", Mention(doc, cue.start, cue.end).quote)
        if self._unaccounted() and not self.is_looked_up:
            raise self._unmet("omitted")

    def _unaccounted(self) -> set[str]:
        return self._left_in(self.wish.doc, narrowing(self.wish))

    def _left_in(self, doc: Doc, span: tuple[int, int]) -> set[str]:
        """The words in the span that nothing in the statement answers to."""
        analysis = self.wishes.analysis
        used = {term for each in self.used for term in terms(fold(each.text))}
        others = {term for each in analysis.arguments if each.raw and each.family != "program" for term in each.wording}
        comparing = terms(" ".join(comparing_phrases()))
        known = used | others | comparing | self.table_terms | self._column_terms() | self.wishes.tool.verbs
        grammar = terms(" ".join(doc.folded[c.start : c.end] for c in doc.cues if c.tags & _GRAMMAR))
        left = content_terms(doc, span) - known - analysis.tool.terms - grammar - words("partial") - words("negations")
        left = {term for term in left - words("rising") - words("falling") - words("stored") if not akin(term, known)}
        columns = self._column_terms()
        left = {term for term in left if not any(len(term) > 2 and each.startswith(term) for each in columns)}
        # Names of tables and columns are seldom in an unspaced language, so only its figures and codes can be missed.
        return {term for term in left if not is_unspaced(term)}


def _is_switch(value: object) -> bool:
    return value is None or isinstance(value, bool) or (isinstance(value, Decimal) and value in (0, 1))


def _is_key(column: str) -> bool:
    return re.search(table("sql")["keys"], column) is not None


def _plain(value: object) -> object:
    return float(value) if isinstance(value, Decimal) else value.days if isinstance(value, Ago) else value
