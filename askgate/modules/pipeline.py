"""The one program behind `check` and `judge`: evidence, lookups and a reader for what is left, the policy, the gate."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, get_args

import dspy

from askgate.errors import InputError
from askgate.evidence.consent import called_off, is_only_thanks
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling import fill
from askgate.evidence.support import examine
from askgate.gate import Settings, Verdict
from askgate.gate.rules import BUDGET
from askgate.inputs.messages import Message
from askgate.inputs.tools import Tool, read_call
from askgate.modules.answered import with_answers_weighed, with_answers_written
from askgate.modules.conclusion import conclude
from askgate.modules.facts.arguments import against_facts
from askgate.modules.jobs import Steps, acomplete, complete, prediction
from askgate.modules.lookups.lookup import Lookup
from askgate.modules.lookups.runner import LookupRunner
from askgate.modules.lookups.settling import look_up_arguments
from askgate.modules.objection import handoff_for
from askgate.modules.policy_evaluation import Policy, PolicyEvaluation
from askgate.modules.preferred import with_preferences
from askgate.modules.reader import Reader, describe_failure
from askgate.modules.slots import REQUEST_PATH
from askgate.modules.state import CheckState, Clauses, Meter
from askgate.modules.thread_context import NOTHING_RECALLED, ThreadContext
from askgate.modules.threshold_shift import ThresholdShift
from askgate.policy import Judgement
from askgate.policy.filtering import Access, Scope

_NEEDS_READER = 'An open request needs a reader. Use reader="local" or a language model, or pass a tool.'


class Pipeline(dspy.Module):  # type: ignore[misc]
    """Takes the arguments of `Gate.check` and predicts `verdict`. It keeps nothing from one call to the next."""

    def __init__(
        self,
        reader: Reader | None,
        settings: Settings,
        trusted_tools: Collection[str] = (),
        policy: Policy | None = None,
        lookups: Sequence[Lookup] = (),
    ) -> None:
        super().__init__()
        self.reader = reader
        self.settings = settings
        self.trusted_tools = frozenset(trusted_tools)
        self.policy = policy
        self.lookups = tuple(lookups)

    def forward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        return dspy.Prediction(verdict=complete(self.checking(messages, tool, arguments, **context)))

    async def aforward(self, messages: object, tool: object = None, arguments: object = None, **context: Any) -> Any:
        return dspy.Prediction(verdict=await acomplete(self.checking(messages, tool, arguments, **context)))

    def checking(
        self,
        messages: object,
        tool: object,
        arguments: object,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        scope: Scope = None,
        access: Access = None,
        user: str | None = None,
    ) -> Steps[Verdict]:
        meter = Meter()
        state = yield from self.weighing(
            self.read_by_code(messages, tool, arguments, now, facts), meter, scope, access, user
        )
        return self.conclude(state, meter)

    def weighing(
        self, state: CheckState, meter: Meter, scope: Scope, access: Access, user: str | None
    ) -> Steps[CheckState]:
        """What lookups, the reader, preferences and the policy add to code's own case."""
        if state.refusal is not None or state.details is not None:
            return state
        runner = LookupRunner(self.lookups, user, meter)
        if self.lookups:
            state = yield from look_up_arguments(state, runner)
        if self.reader:
            state = with_answers_weighed((yield from self._consult(self.reader, state, meter)))
            state = yield from look_up_arguments(state, runner)  # the reader may have settled a lookup's input
        state = with_preferences(state)
        if not (self.policy and self.is_under_policy(state.tool)):
            return state.warned(runner.warnings)
        judgement = yield from PolicyEvaluation(self.policy, state, self.reader, runner, meter, scope, access).steps()
        judgement = _finished(judgement, runner, meter)
        state = against_facts(self.policy.pack, state, judgement.facts).warned(judgement.warnings)
        return replace(state, judgement=judgement)

    def conclude(self, state: CheckState, meter: Meter, budget: int = BUDGET) -> Verdict:
        usage = state.judgement.usage if state.judgement else meter.usage()
        return conclude(state, self.settings, self.policy.pack if self.policy else None, usage, budget)

    def is_under_policy(self, tool: Tool | None) -> bool:
        return bool(self.policy and tool and tool.name in self.policy.pack.tools)

    def judging(
        self, state: CheckState, scope: Scope, access: Access, user: str | None, clauses: Clauses
    ) -> Steps[Judgement]:
        if self.policy is None:
            raise InputError('There is no policy to judge by. Make the gate with one: Gate(policy="rules.yaml").')
        if clauses not in get_args(Clauses):
            raise InputError(f"clauses is {clauses!r}. Use one of: {', '.join(get_args(Clauses))}.")
        meter = Meter()
        runner = LookupRunner(self.lookups, user, meter)
        judgement = yield from PolicyEvaluation(self.policy, state, self.reader, runner, meter, scope, access).steps(
            clauses
        )
        judgement = _finished(judgement, runner, meter)
        return judgement.model_copy(update={"handoff": handoff_for(judgement, self.policy.pack, state)})

    def conversation_of(
        self, messages: Sequence[Message], today: date | None, facts: Mapping[str, Any] | None
    ) -> Conversation:
        return Conversation.of(messages, today, facts, self.trusted_tools)

    def read_by_code(
        self,
        messages: object,
        tool: object = None,
        arguments: object = None,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
    ) -> CheckState:
        """All that code finds by itself."""
        conversation = Conversation.open(messages, now=now, facts=facts, trusted_tools=self.trusted_tools)
        return self.examining(conversation, *read_call(tool, arguments), NOTHING_RECALLED)

    def examining(
        self, conversation: Conversation, described: Tool | None, call: dict[str, Any] | None, recalled: ThreadContext
    ) -> CheckState:
        if described is None:
            details = [slot for slot in recalled.settled if slot.path != REQUEST_PATH] or None
            warnings = () if self.reader else (_NEEDS_READER,)
            return CheckState(
                conversation,
                refusal=_stop(conversation, None, recalled),
                details=details,
                warnings=warnings,
                recalled=recalled,
            )
        filling = call is None
        if call is None:
            call = fill(conversation, described) if recalled.filled is None else dict(recalled.filled)
        if recalled.answers:
            call = with_answers_written(conversation, described, call, recalled)
        findings = examine(conversation, described, call, for_reader=self.reader is not None)
        refusal = _stop(conversation, described, recalled)
        return with_answers_weighed(
            CheckState(conversation, described, call, findings, filling, refusal, recalled=recalled)
        )

    def _consult(self, reader: Reader, state: CheckState, meter: Meter) -> Steps[CheckState]:
        # Imported late: a gate without a reader never pays for loading DSPy's signatures.
        from askgate.modules.consultation import Consultation

        state = replace(state, threshold_shift=ThresholdShift(self.settings.reader_threshold))
        consultation = Consultation(reader, state, self.settings)
        try:
            for step in consultation.steps():
                with reader.metered(meter):
                    consultation.state = step.accept((yield prediction(step.module, step.inputs)))
        except Exception as error:
            state = replace(state, was_extracted=consultation.state.was_extracted)
            return state.warned([f"The reader {describe_failure(error)}, so this verdict is from code alone."])
        return consultation.state


def _stop(conversation: Conversation, tool: Tool | None, recalled: ThreadContext) -> str | None:
    """The user's words to stop. A no to one of the gate's questions holds until they say more than thanks."""
    last = recalled.answers[-1] if recalled.answers else None
    if (
        last
        and last.answer.kind == "stop"
        and all(is_only_thanks(each) for each in conversation.user if each.index >= last.after)
    ):
        return last.answer.quote
    return called_off(conversation, tool) if tool else None


def _finished(judgement: Judgement, runner: LookupRunner, meter: Meter) -> Judgement:
    warnings = [*runner.warnings, *judgement.warnings]
    return judgement.model_copy(update={"warnings": warnings, "usage": meter.usage()})
