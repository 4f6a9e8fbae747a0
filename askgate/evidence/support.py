"""What the evidence says about each field of a call: proofs first, and then the scorer's judgement."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from askgate.evidence.action import weigh_action
from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.budget import BudgetSpent
from askgate.evidence.conversation import Conversation
from askgate.evidence.discretion import is_own_work, may_come_from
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
from askgate.evidence.grounding import fact_for
from askgate.evidence.instants import is_zone
from askgate.evidence.maps import weigh_empty_filter, weigh_entry
from askgate.evidence.omissions import weigh_absence
from askgate.evidence.other_languages import unread_action
from askgate.evidence.proofs import Proof, failed_proof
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
from askgate.evidence.weighing.composed import weigh_composed
from askgate.evidence.weighing.flags import weigh_flag
from askgate.evidence.weighing.money import add_other_currencies
from askgate.evidence.weighing.repeats import add_repeats
from askgate.evidence.weighing.schedules import omitted_schedule
from askgate.evidence.weighing.zones import weigh_zone
from askgate.inputs.constraints import find_problem, same
from askgate.inputs.fields import Field, list_fields, with_value
from askgate.inputs.hints import Doubt
from askgate.inputs.tools import Tool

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
        add_repeats(analysis, supports)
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
            return weigh_flag(analysis, argument)
        if argument.type == "blank" and (everything := weigh_empty_filter(analysis, argument)):
            return everything
        if is_zone(argument) and (zoned := weigh_zone(analysis, argument)):
            return zoned
        if argument.raw is None or argument.type == "blank":
            return omitted_schedule(analysis, argument) or weigh_absence(analysis, argument)
        is_default = (
            field.default is not None and same(argument.raw, field.default) and may_come_from(argument, "default")
        )
        weigher = WEIGHERS.get(argument.type)
        if weigher and not is_default and (found := weigher(analysis, argument, self._best)):
            return found
        if argument.type == "prose":
            return (
                Support({"own_work": 1}, "default")
                if is_default
                else weigh_composed(analysis, argument, self._with_parts)
            )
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
            if support.source and not may_come_from(argument, support.source):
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
            if is_own_work(analysis, argument):
                yield add_overruling(analysis, argument, Support({"own_work": 1}))

    def _with_parts(self, argument: Argument, support: Support) -> Support | Proof:
        doubted = None
        for part in self.analysis.parts.get(argument, ()):
            found = self._best(part)
            if not isinstance(found, Proof):
                doubted = doubted or (None if self._passes(found) else found)  # a later part may yet fail a proof
            elif (
                part.type != "time"
                or part.value not in WHOLE_DAY
                or part.is_claim
                or stated_values(self.analysis, part, sure=False)
            ):
                return _without_suggestion(found)
        return _without_suggestion(doubted) if doubted else support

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
