"""What the evidence says about each field of a call: proofs first, and then the scorer's judgement."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from askgate.evidence.action import weigh_action
from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import TRUTH, Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.budget import BudgetSpent
from askgate.evidence.conversation import Conversation
from askgate.evidence.features import (
    Support,
    add_overruling,
    add_swap,
    from_answer,
    from_proposal,
    from_sum,
    from_words,
)
from askgate.evidence.finding import ActionFinding, Candidate, Finding
from askgate.evidence.grounding import cells_holding, fact_for, grounding_cells, in_facts
from askgate.evidence.instants import is_zone
from askgate.evidence.maps import weigh_empty_filter, weigh_entry
from askgate.evidence.omissions import weigh_absence
from askgate.evidence.other_languages import unread_action
from askgate.evidence.proofs import Proof, failed_proof
from askgate.evidence.recognizers.composed import placeholder_in
from askgate.evidence.recognizers.moments import WHOLE_DAY
from askgate.evidence.record_features import (
    add_later_focus,
    add_staleness,
    add_strayed_lists,
    fits_a_sibling_better,
    from_host,
    from_record,
    from_trusted_prose,
    is_judged_by_record,
)
from askgate.evidence.scorer import FEATURES, NO_SUPPORT, Thresholds, shipped_scorer
from askgate.evidence.tracking.corrections import ignored_correction
from askgate.evidence.weighing import WEIGHERS
from askgate.evidence.weighing.money import add_other_currencies
from askgate.evidence.weighing.rewrites import lost_line
from askgate.evidence.weighing.schedules import omitted_schedule
from askgate.evidence.weighing.zones import weigh_zone
from askgate.inputs.constraints import find_problem, same
from askgate.inputs.fields import Field, list_fields, with_value
from askgate.inputs.hints import Doubt
from askgate.inputs.tools import Tool
from askgate.text.folding import fold
from askgate.text.terms import group, terms, unpack_name

UNREAD = "unread"  # the rule where the work budget ran out

_SURE = 0.85  # no other line of evidence is sought past this, and nothing is suggested below it
_MOST_SUGGESTIONS = 5
# What may be suggested. A value that is merely newer may be another request's.
_SUGGESTING = frozenset(
    {"corrected", "swapped", "operand", "overruled", "omitted", "better_rival", "other_record", NO_SUPPORT}
)


class Examination(NamedTuple):
    findings: list[Finding]
    action: ActionFinding


def examine(
    conversation: Conversation, tool: Tool, arguments: dict[str, Any], *, for_reader: bool = False
) -> list[Finding]:
    """One finding for each field that the call has or could have."""
    return examine_call(conversation, tool, arguments, for_reader=for_reader).findings


def examine_call(
    conversation: Conversation, tool: Tool, arguments: dict[str, Any], *, for_reader: bool = False
) -> Examination:
    """The findings, and whether the action was asked for. `for_reader` adds the rivals of settled values too."""
    fields = list_fields(tool, arguments)
    try:
        examiner = _Examiner(CallAnalysis(conversation, tool, fields, for_reader=for_reader))
        findings = examiner.findings()
        action = examiner.action()
        if conversation.is_foreign:
            findings = [replace(each, suggested=None) for each in findings]
            action = unread_action(conversation, tool, findings, action)
        _keep_sure_suggestions(conversation, tool, arguments, findings)
    except BudgetSpent:
        return Examination([_unread(field) for field in fields], ActionFinding())
    return Examination(findings, action)


class _Examiner:
    def __init__(self, analysis: CallAnalysis) -> None:
        self.analysis = analysis
        thresholds = analysis.conversation.thresholds or Thresholds(shipped_scorer())
        self.scorer = thresholds.scorer
        self.threshold = thresholds.irreversible if analysis.definition.irreversible else thresholds.reversible

    def findings(self) -> list[Finding]:
        analysis = self.analysis
        # What is absent comes last, since only then is it known which words the call accounts for.
        weighed = {each: self._weigh(each) for each in sorted(analysis.arguments, key=lambda each: each.raw is None)}
        supports = {each: found for each, found in weighed.items() if isinstance(found, Support)}
        for argument, support in supports.items():  # only now is it known where each record was described
            if support.source == "tool" and (mention := analysis.memo.get(("described", argument))):
                add_swap(analysis, argument, support, mention)
        self._add_repeats(supports)
        add_strayed_lists(analysis, supports)
        add_other_currencies(analysis, supports)
        if analysis.tool.changes_things and all(self._passes(each) for each in supports.values()):
            by_user = {each: found.mention for each, found in supports.items() if found.source == "user"}
            since = max(
                (found.at for found in supports.values() if found.source == "user" or found.mention), default=-1
            )
            for argument, doc in ignored_correction(analysis, by_user, since).items() if by_user else ():
                supports[argument].against("retracted", 1, None, doc.quote)
        return [self._finding(argument, weighed[argument]) for argument in analysis.arguments]

    def action(self) -> ActionFinding:
        against, doc = weigh_action(self.analysis)
        if doc is None:
            return ActionFinding()
        features = {"asked_for": 1.0, against: 1.0} if against else {"asked_for": 1.0}
        confidence = self.scorer.confidence(features)
        if confidence >= self.threshold:
            return ActionFinding(None, confidence, "asked_for", None, features)
        return ActionFinding("unsupported", confidence, against or NO_SUPPORT, doc.quote, features)

    def _passes(self, support: Support) -> bool:
        return self.scorer.confidence(support.features) >= self.threshold

    def _weigh(self, argument: Argument) -> Support | Proof:
        found = self._weigh_value(argument)
        if not argument.field.free_keys or argument.raw is None:
            return found
        lines = weigh_entry(self.analysis, argument, found, self._best)
        return next((each for each in lines if isinstance(each, Proof) or not self._passes(each)), lines[0])

    def _weigh_value(self, argument: Argument) -> Support | Proof:
        analysis, field = self.analysis, argument.field
        if field.problem:
            return Proof("schema", "invalid")
        if argument.type == "flag":
            return self._weigh_flag(argument)
        if argument.type == "blank" and (everything := weigh_empty_filter(analysis, argument)):
            return everything
        if is_zone(argument) and (zoned := weigh_zone(analysis, argument)):
            return zoned
        if argument.raw is None or argument.type == "blank":
            return omitted_schedule(analysis, argument) or weigh_absence(analysis, argument)
        is_default = field.default is not None and same(argument.raw, field.default) and _counts(argument, "default")
        weigher = WEIGHERS.get(argument.type)
        if weigher and not is_default and (found := weigher(analysis, argument, self._best)):
            return found
        if argument.type == "prose":
            return Support({"own_work": 1}, "default") if is_default else self._weigh_composed(argument)
        best = self._best(argument)
        if isinstance(best, Support) and self._passes(best):
            return self._with_parts(argument, best)
        if is_default and (isinstance(best, Proof) or self._doubt(best) in ("unsupported", "ambiguous")):
            return add_overruling(analysis, argument, Support({"from_host": 1}, "default"))
        return best

    def _best(self, argument: Argument) -> Support | Proof:
        best: tuple[float, Support] | None = None
        is_barred = False
        for support in self._lines(argument):
            if support.source and not _counts(argument, support.source):
                is_barred = True
                continue
            confidence = self.scorer.confidence(support.features)
            # A line that merely lacks support does not hide what the user has said against the value.
            if best and confidence < self.threshold and self._doubt(best[1]) in ("superseded", "conflicting"):
                continue
            if (
                best is None
                or confidence > best[0]
                or (best[0] < self.threshold and self._doubt(support) in ("superseded", "conflicting"))
            ):
                best = confidence, support
            if confidence >= _SURE:
                break
        found = best[1] if best else None
        return (
            failed_proof(self.analysis, argument, found, is_barred=is_barred)
            or found
            or _unsupported(self.analysis, argument)
        )

    def _lines(self, argument: Argument) -> Iterator[Support]:
        analysis, objection = self.analysis, None
        for support in from_words(analysis, argument):
            if "paraphrased" in support.features and fits_a_sibling_better(analysis, argument, support):
                continue
            add_later_focus(analysis, argument, support)
            objection = objection or (
                support if self._doubt(support) in ("superseded", "conflicting") and not self._passes(support) else None
            )
            yield support
        has_siblings = is_judged_by_record(analysis, argument)
        for support in () if has_siblings and not objection else from_proposal(analysis, argument):
            if objection is None or ("accepted" in support.features and support.at > objection.at):
                add_later_focus(analysis, argument, support)
                add_staleness(analysis, argument, support)
                yield support
        yield from from_sum(analysis, argument)
        if objection is None:  # the user outranks the host and the tools
            yield from from_record(analysis, argument)
            yield from from_host(analysis, argument)
            yield from from_trusted_prose(analysis, argument)
            yield from from_answer(analysis, argument)
            if _is_own_work(analysis, argument):
                yield add_overruling(analysis, argument, Support({"own_work": 1}))

    def _with_parts(self, argument: Argument, support: Support) -> Support | Proof:
        for part in self.analysis.parts.get(argument, ()):
            found = self._best(part)
            if isinstance(found, Proof) or not self._passes(found):
                is_unsaid = isinstance(found, Proof) and not stated_values(self.analysis, part, sure=False)
                if not (is_unsaid and part.type == "time" and part.value in WHOLE_DAY and not part.is_claim):
                    return _without_suggestion(found)
        return support

    def _weigh_composed(self, argument: Argument) -> Support | Proof:
        analysis, user = self.analysis, self.analysis.conversation.user
        if analysis.tool.hands_over and argument.field.hints.sources is None:
            return Support({"own_work": 1.3})
        gap = placeholder_in(argument)
        if gap and not any(fold(gap) in doc.folded for doc in (*user, *analysis.conversation.results)):
            return Proof("placeholder", objection=gap)
        if lost := lost_line(analysis, argument):
            support = Support({"own_work": 1})
            support.against("dropped_item", 1, None, lost)
            return support
        for doc in user[-1:] if _counts(argument, "user") else ():
            if (found := analysis.mentions(argument, doc)) and not doc.corrects():
                return Support({"said": 1}, "user", found[-1].text, at=doc.index)
        # The text reflects the last message that it shares words with.
        echoed = (doc.index for doc in reversed(user[-3:]) if len(user) > 1 and argument.wording & doc.terms)
        return self._with_parts(argument, Support({"own_work": 1.3}, at=next(echoed, -1)))

    def _weigh_flag(self, argument: Argument) -> Support | Proof:
        analysis, field = self.analysis, argument.field
        default = TRUTH.get(str(field.default).lower())
        said = analysis.flag(argument) if _counts(argument, "user") else None
        if said and said.value == argument.value:
            return Support({"said": 1}, "user", said.quote, at=said.doc.index)
        is_absent = argument.raw is None
        runs_as = bool(default) if is_absent else argument.value  # left out and without a default, a switch is off
        is_agents_choice = not is_absent and argument.value != bool(default)
        is_plainly_unmet = (
            analysis.tool.changes_things
            and is_absent
            and said is not None
            and said.doc is analysis.conversation.user[-1]
            and (said.value != runs_as or default is None)
        )
        left_to_chance = is_absent and default is None and analysis.tool.changes_things
        if (
            said
            and (said.value != runs_as or left_to_chance)
            and (is_agents_choice or not said.loose or is_plainly_unmet)
        ):
            support = Support({"left_out": 1} if is_absent else {})
            support.against_mention("omitted" if is_absent else "overruled", 1, argument, said)
            return support
        if is_absent:
            return Proof("missing", "missing") if field.required and default is None else Support({"left_out": 1})
        if _counts(argument, "fact") and (fact := in_facts(analysis, argument)):
            return Support({"from_host": 1}, "fact", fact.path)
        if _counts(argument, "tool") and (cells := grounding_cells(analysis, argument)):
            return Support({"in_record": 1, "only_record": 1}, "tool", cells[-1].key)
        if argument.value is default and _counts(argument, "default"):
            return Support({"from_host": 1}, "default")
        if field.hints.sources is not None and "user" not in field.hints.sources:
            return Proof("sources")
        is_free = not (is_agents_choice or field.required) or _is_own_work(analysis, argument)
        return Support({"own_work": 1} if is_free else {})

    def _add_repeats(self, supports: dict[Argument, Support]) -> None:
        """An item that a list has more often than the evidence does."""
        items: dict[tuple[Any, ...], list[Argument]] = {}
        for argument in supports if self.analysis.tool.changes_things else ():
            if argument.item and argument.raw is not None:
                items.setdefault(argument.item, []).append(argument)
        seen: Counter[tuple[Any, ...]] = Counter()
        for item, leaves in items.items():
            seen[key := (item[:-1], *((each.column, each.text) for each in leaves))] += 1
            if seen[key] > 1 and (texts := [each for each in leaves if each.family == "text"]):
                first = texts[0]
                in_results = Counter(cell.record.doc for cell in cells_holding(self.analysis, first))
                asks_for_more = any(
                    "double" in said.doc.tags
                    or any(q.values[0] == seen[key] for q in said.doc.quantities if q.kind == "number")
                    for said in first.said
                )
                if seen[key] > max(len(first.said), *in_results.values(), 1) and not asks_for_more:
                    supports[first].against("repeated_item", 1)

    def _doubt(self, support: Support) -> str:
        rule = self.scorer.strongest(support.features, against=True)
        return FEATURES[rule].doubt if rule in FEATURES else "unsupported"

    def _finding(self, argument: Argument, found: Support | Proof) -> Finding:
        finding = Finding(argument.field, argument.raw, composed=argument.type == "prose", exact=argument.is_exact)
        if isinstance(found, Proof):
            finding.value = None if argument.type == "blank" else argument.raw
            finding.doubt, finding.rule, finding.suggested = found.doubt, found.name, found.suggested
            finding.confidence, finding.failed_proof = 0.0, found.doubt != "missing"
            finding.findable, finding.objection = found.findable, found.objection
            return finding
        finding.confidence = confidence = self.scorer.confidence(found.features)
        finding.features, finding.candidates = found.features, found.candidates
        if argument.type == "blank" and found.source is None and not found.quote:
            finding.value = None
        if confidence >= self.threshold:
            finding.source, finding.quote = found.source, found.quote
            finding.rule = self.scorer.strongest(found.features, against=False)
            finding.accepted_at = found.at if "accepted" in found.features else None
            finding.contested = self.analysis.for_reader and self._is_contested(argument, found)
            return finding
        finding.rule = rule = self.scorer.strongest(found.features, against=True)
        finding.doubt = FEATURES[rule].doubt if rule in FEATURES else "unsupported"
        rival, finding.objection = found.rivals.get(rule, (None, None))
        finding.suggested = rival if rule in _SUGGESTING else None
        finding.options = found.options if finding.doubt == "ambiguous" else ()
        if rival is not None and not found.candidates:
            finding.candidates = tuple(Candidate(each) for each in (argument.raw, rival) if each is not None)
        return finding

    def _is_contested(self, argument: Argument, support: Support) -> bool:
        """Whether another value stands so near that code may have picked the wrong one."""
        analysis, mention = self.analysis, support.mention
        if self.scorer.strongest(support.features, against=True) != NO_SUPPORT:
            return True
        if mention is None or argument.in_list or support.source != "user":
            return False
        docs = (mention.doc, *analysis.conversation.replies_to(mention.doc))
        if any(analysis.fit(argument, rival) >= 0 for doc in docs for rival in analysis.affirmed_rivals(argument, doc)):
            return True
        opposite = (peer for peer in analysis.peers(argument) if {peer.spec.role, argument.spec.role} == {"from", "to"})
        return any(p.said and analysis.fit(argument, mention) <= 0 >= analysis.fit(p, p.said[-1]) for p in opposite)


def _is_own_work(analysis: CallAnalysis, argument: Argument) -> bool:
    """Whether the value is the agent's to choose: a setting, or a read's range or optional filter."""
    spec, field = argument.spec, argument.field
    if spec.head in group("columns") and field.hints.sources is None and argument.text in fold(field.description):
        return True  # which field to set is the agent's reading of the new value, which has its own check
    if (
        field.hints.sources is not None
        or field.hints.severity is not None
        or (argument.family == "text" and argument.is_exact)
    ):
        return False
    if analysis.tool.changes_things and argument.type == "label" and spec.name_terms & group("classifies"):
        return True  # the user tells what happened, and the agent files it under a heading
    entries = group("entries") & analysis.tool.name_terms
    if (
        analysis.tool.creates
        and entries
        and entries <= spec.name_terms
        and terms(unpack_name(field.name)) & group("headings")
    ):
        return True  # as is the type of an event
    if analysis.tool.changes_things:
        return (
            spec.is_setting
            and not field.required
            and argument.type == "number"
            and spec.dimension != "money"
            and not argument.tool.is_known_change
        )
    if argument.type in ("date", "time"):
        return (
            spec.is_window
            or argument.clock is not None
            or (argument.type == "time" and argument.raw != argument.value and len(argument.text) > 10)
        )
    return spec.is_setting or (not field.required and argument.type != "number" and analysis.definition.irreversible)


def _unsupported(analysis: CallAnalysis, argument: Argument) -> Support:
    support = Support({})
    stated = [] if argument.in_list or argument.is_claim else stated_values(analysis, argument, sure=False)
    if stated:
        support.rivals[NO_SUPPORT] = argument.written(stated[0].value), stated[0].quote
    elif fact := fact_for(analysis, argument):
        support.rivals[NO_SUPPORT] = fact.value, None
    return support


def _without_suggestion(found: Support | Proof) -> Support | Proof:
    if isinstance(found, Proof):
        return found._replace(suggested=None, findable=False)
    found.rivals = {name: (None, words) for name, (_, words) in found.rivals.items()}
    found.options, found.candidates = (), ()
    return found


def _keep_sure_suggestions(
    conversation: Conversation, tool: Tool, arguments: dict[str, Any], findings: list[Finding]
) -> None:
    """A rival is suggested only if the scorer would be nearly sure of it in the call's place."""
    suggesting = [each for each in findings if each.suggested is not None]
    if not suggesting:
        return
    for finding in suggesting[:_MOST_SUGGESTIONS]:
        arguments = with_value(arguments, finding.field.keys, finding.suggested)
    analysis = CallAnalysis(conversation, tool, list_fields(tool, arguments))
    trial = {each.field.keys: each for each in _Examiner(analysis).findings()}
    for finding in suggesting:
        keys = finding.field.keys
        then = trial.get(keys) or trial.get((*keys, 0))
        is_sure = then and then.value != finding.value and (then.confidence or 0) >= _SURE and then.source
        if not is_sure or find_problem(finding.suggested, finding.field.schema):
            finding.suggested = None


def _unread(field: Field) -> Finding:
    if field.problem:
        return Finding(field, field.value, doubt="invalid", confidence=0.0, rule="schema", failed_proof=True)
    doubt: Doubt = "unsupported" if field.present else "missing"
    return Finding(field, field.value, doubt=doubt, confidence=0.0, rule=UNREAD, failed_proof=field.present)


def _counts(argument: Argument, source: str) -> bool:
    allowed = argument.field.hints.sources
    return allowed is None or source in allowed
