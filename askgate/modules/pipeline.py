"""The one program behind `check` and `judge`: evidence, lookups and a reader for what is left, the policy, the gate."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from time import perf_counter
from typing import Any, get_args

import dspy

from askgate.errors import InputError
from askgate.evidence.consent import called_off
from askgate.evidence.conversation import Conversation
from askgate.evidence.filling import fill
from askgate.evidence.support import examine
from askgate.evidence.tools import read_arguments, read_tool
from askgate.gate import Settings, Verdict
from askgate.modules.case import Case, Clauses, Meter
from askgate.modules.conclusion import conclude, conclude_judged
from askgate.modules.facts.arguments import against_facts
from askgate.modules.jobs import Steps, acomplete, complete, prediction
from askgate.modules.judging import Hearing, Policy
from askgate.modules.lookups.errands import Errands
from askgate.modules.lookups.lookup import Lookup
from askgate.modules.lookups.settling import look_up_arguments
from askgate.modules.objection import handoff_for
from askgate.modules.reader import Reader, describe_failure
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
        started, meter = perf_counter(), Meter()
        case = self.read_by_code(messages, tool, arguments, now, facts)
        if case.refusal is not None:
            return conclude(case, self.settings, meter.usage(started))
        errands = Errands(self.lookups, user, meter)
        if self.lookups:
            case = yield from look_up_arguments(case, errands)
        if self.reader:
            case = yield from self._consult(self.reader, case, meter)
            case = yield from look_up_arguments(case, errands)  # the reader may have settled a lookup's input
        if not (self.policy and case.tool and case.tool.name in self.policy.pack.tools):
            return conclude(case.warned(errands.warnings), self.settings, meter.usage(started))
        judgement = yield from Hearing(self.policy, case, self.reader, errands, meter, scope, access).steps()
        judgement = _finished(judgement, errands, meter, started)
        case = against_facts(self.policy.pack, case, judgement.facts).warned(judgement.warnings)
        return conclude_judged(case, self.settings, judgement, self.policy.pack)

    def judging(
        self,
        messages: object,
        *,
        now: date | str | None,
        facts: Mapping[str, Any] | None,
        scope: Scope,
        access: Access,
        user: str | None,
        clauses: Clauses,
    ) -> Steps[Judgement]:
        if self.policy is None:
            raise InputError('There is no policy to judge by. Make the gate with one: Gate(policy="rules.yaml").')
        if clauses not in get_args(Clauses):
            raise InputError(f"clauses is {clauses!r}. Use one of: {', '.join(get_args(Clauses))}.")
        started, meter = perf_counter(), Meter()
        case = Case(Conversation.open(messages, now=now, facts=facts, trusted_tools=self.trusted_tools))
        errands = Errands(self.lookups, user, meter)
        judgement = yield from Hearing(self.policy, case, self.reader, errands, meter, scope, access).steps(clauses)
        judgement = _finished(judgement, errands, meter, started)
        return judgement.model_copy(update={"handoff": handoff_for(judgement, self.policy.pack, case)})

    def read_by_code(
        self,
        messages: object,
        tool: object = None,
        arguments: object = None,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
    ) -> Case:
        """All that code finds by itself."""
        conversation = Conversation.open(messages, now=now, facts=facts, trusted_tools=self.trusted_tools)
        if tool is None:
            if arguments is not None:
                raise InputError("arguments were given without a tool. Pass the tool's schema or function too.")
            return Case(conversation, warnings=() if self.reader else (_NEEDS_READER,))
        described = read_tool(tool)
        call = fill(conversation, described) if arguments is None else read_arguments(arguments)
        findings = examine(conversation, described, call, for_reader=self.reader is not None)
        return Case(conversation, described, call, findings, arguments is None, called_off(conversation, described))

    def _consult(self, reader: Reader, case: Case, meter: Meter) -> Steps[Case]:
        # Imported late: a gate without a reader never pays for loading DSPy's signatures.
        from askgate.modules.consultation import Consultation

        consultation = Consultation(reader, case, self.settings)
        try:
            for step in consultation.steps():
                with reader.metered(meter):
                    consultation.case = step.accept((yield prediction(step.module, step.inputs)))
        except Exception as error:
            case = replace(case, was_extracted=consultation.case.was_extracted)
            return case.warned([f"The reader {describe_failure(error)}, so this verdict is from code alone."])
        return consultation.case


def _finished(judgement: Judgement, errands: Errands, meter: Meter, started: float) -> Judgement:
    warnings = [*errands.warnings, *judgement.warnings]
    return judgement.model_copy(update={"warnings": warnings, "usage": meter.usage(started)})
