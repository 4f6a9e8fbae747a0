"""The only list of a check's stages: evidence, lookups, reader, preferences, policy, consent and the gate."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_args

from askgate.errors import InputError
from askgate.evidence.action import called_off, is_only_thanks
from askgate.evidence.conversation import Conversation
from askgate.evidence.finding import Finding
from askgate.evidence.recognizers.programs import as_called
from askgate.evidence.scorer import Scorer, Thresholds, scorer_with
from askgate.evidence.support import UNREAD, examine, examine_call
from askgate.gate import Settings, Verdict
from askgate.gate.rules import BUDGET
from askgate.gate.verdict import Judgement
from askgate.inputs.fields import list_fields
from askgate.inputs.host_hints import HostHints
from askgate.inputs.masking import Secrets
from askgate.inputs.tools import Tool
from askgate.modules.answered import with_answers_weighed, with_answers_written
from askgate.modules.asked_by_tool import with_answers_from_tools
from askgate.modules.conclusion import conclude, masked_judgement
from askgate.modules.jobs import Steps
from askgate.modules.lookups.lookup import Lookup
from askgate.modules.lookups.runner import LookupRunner
from askgate.modules.lookups.settling import look_up_arguments
from askgate.modules.objection import handoff_for
from askgate.modules.preferred import with_preferences
from askgate.modules.repeats import with_consent
from askgate.modules.request import Request, read_request
from askgate.modules.secrecy import find_secrets
from askgate.modules.slots import REQUEST_PATH
from askgate.modules.state import CheckState, Clauses, Meter
from askgate.modules.thread_context import NOTHING_RECALLED, ThreadContext
from askgate.modules.typed_secrets import TypedSecrets

if TYPE_CHECKING:
    from askgate.modules.policy_evaluation import Policy
    from askgate.modules.reader import Reader

_NEEDS_READER = 'An open request needs a reader. Use reader="local" or a language model, or pass a tool.'
_SKIPPED = "The conversation holds something of the type {!r}, which askgate cannot read and has skipped."
_UNREAD = "The conversation and the call are too large to weigh in full. Pass fewer messages, or split the call."
_OTHER_LANGUAGE = (
    "The user writes in a language that askgate has no folder for, so code checked only figures and exact text. "
    "An irreversible call needs a reader's word or the user's confirmation."
)


class Stages:
    """Takes a request and what its thread adds, and gives the verdict. It keeps nothing from one check to the next."""

    def __init__(
        self,
        reader: "Reader | None",
        settings: Settings,
        trusted_tools: Collection[str] = (),
        policy: "Policy | None" = None,
        lookups: Sequence[Lookup] = (),
        scorer: Scorer | None = None,
        hints: HostHints | None = None,
    ) -> None:
        super().__init__()
        self.reader = reader
        self.settings = settings
        self.trusted_tools = frozenset(trusted_tools)
        self.hints = hints or HostHints()
        self.policy = policy
        self.lookups = tuple(lookups)
        self.scorer = scorer or scorer_with(settings.scorer)

    def checking(self, request: Request, recalled: ThreadContext, meter: Meter) -> Steps[tuple[Verdict, CheckState]]:
        """The stages of a check, in order. Gives the verdict, and the state that it was drawn from."""
        if request.tool and request.tool.mode == "skip" and request.arguments is not None:
            state = _with_secrets(self._unexamined(request, request.tool, request.arguments), request)
            return self.conclude(state, meter, recalled.budget), state
        state = _with_secrets(self._examine(request, recalled), request)
        if self.policy:
            state.conversation.secrets |= self.policy.secrets_among(state.conversation.facts.items())
        if request.tool and request.tool.argument_hints:
            state = state.warned(list(self.hints.unmatched_arguments(request.tool)))
        if state.refusal is None and state.details is None:
            runner = LookupRunner(self.lookups, request.user, meter)
            if self.policy and self.is_under_policy(state.tool):
                state = self.policy.supporting(state)
            if self.lookups:
                state = yield from look_up_arguments(state, runner)
            if self.reader:
                from askgate.modules.consultation import consulting  # late, as it loads DSPy

                state = with_answers_weighed((yield from consulting(self.reader, state, self.settings, meter)))
                state = yield from look_up_arguments(state, runner)  # the reader may have settled a lookup's input
                state = state.warned(self.reader.warnings)
            state = with_preferences(state)
            if self.policy and self.is_under_policy(state.tool):
                state = yield from self.policy.applying(state, request, self.reader, runner)
            else:
                state = state.warned(runner.warnings)
        state = with_consent(state)
        return self.conclude(state, meter, recalled.budget), state

    def judging(
        self, request: Request, recalled: ThreadContext, clauses: Clauses, meter: Meter | None = None
    ) -> Steps[Judgement]:
        """The policy's stage alone, for a conversation with no call."""
        if self.policy is None:
            raise InputError('There is no policy to judge by. Make the gate with one: Gate(policy="rules.yaml").')
        if clauses not in get_args(Clauses):
            raise InputError(f"clauses is {clauses!r}. Use one of: {', '.join(get_args(Clauses))}.")
        request, recalled = with_answers_from_tools(request, recalled, self.hints)
        state = _with_secrets(CheckState(self._conversation(request), recalled=recalled), request)
        runner = LookupRunner(self.lookups, request.user, meter or Meter())
        judgement = yield from self.policy.judging(state, request, self.reader, runner, clauses)
        handoff = handoff_for(judgement, self.policy.pack, state)
        warnings = [*(self.reader.warnings if self.reader else ()), *judgement.warnings]
        return masked_judgement(judgement.model_copy(update={"handoff": handoff, "warnings": warnings}), state)

    def conclude(self, state: CheckState, meter: Meter, budget: int = BUDGET) -> Verdict:
        usage = state.judgement.usage if state.judgement else meter.usage()
        return conclude(state, self.settings, self.policy.pack if self.policy else None, usage, budget)

    def is_under_policy(self, tool: Tool | None) -> bool:
        return bool(self.policy and tool and tool.name in self.policy.pack.tools)

    def read_by_code(
        self, messages: object, tool: object = None, arguments: object = None, **context: Any
    ) -> CheckState:
        """The first stage alone, on the arguments of `Gate.check`."""
        request = read_request(messages, tool, arguments, **context)
        request.tool = request.tool and self.hints.applied(request.tool)
        return self._examine(request, NOTHING_RECALLED)

    def _conversation(self, request: Request) -> Conversation:
        thresholds = Thresholds(self.scorer, self.settings.accept_irreversible, self.settings.accept_reversible)
        return Conversation.of(
            request.messages, request.now or request.today, request.facts, self.trusted_tools, thresholds
        )

    def _unexamined(self, request: Request, tool: Tool, call: dict[str, Any]) -> CheckState:
        """A call of a skipped tool. Its slots have no doubt, and are there so that its secrets can be masked."""
        findings = [Finding(field, field.value, rule="skip") for field in list_fields(tool, call) if field.present]
        return CheckState(self._conversation(request), replace(tool, irreversible=False, confirm=False), call, findings)

    def _examine(self, request: Request, recalled: ThreadContext) -> CheckState:
        """All that code finds by itself, with the user's answers laid over it."""
        request, recalled = with_answers_from_tools(request, recalled, self.hints)
        conversation, described, call = self._conversation(request), request.tool, request.arguments
        if described is None:
            details = [slot for slot in recalled.settled if slot.path != REQUEST_PATH] or None
            warnings: tuple[str, ...] = () if self.reader else (_NEEDS_READER,)
            return CheckState(
                conversation,
                refusal=_stop(conversation, None, recalled),
                details=details,
                warnings=(*warnings, *recalled.warnings),
                recalled=recalled,
            )
        filling = call is None
        if call is None:
            from askgate.evidence.filling import fill  # late: most checks come with a call

            call = fill(conversation, described) if recalled.filled is None else dict(recalled.filled)
        if recalled.answers:
            call = with_answers_written(conversation, described, call, recalled)
        if not filling and self.hints.asks_user(described.name, described.asks_user, is_remote=described.is_remote):
            # Asking is how an agent settles a doubt, so only the schema binds the call.
            broken = [each for each in examine(conversation, described, call) if each.rule == "schema"]
            return CheckState(conversation, replace(described, irreversible=False), call, broken, recalled=recalled)
        described = as_called(described, call)
        if described.irreversible and conversation.misses_words:
            described = replace(described, confirm=True)
        findings, action = examine_call(conversation, described, call, for_reader=self.reader is not None)
        refusal = _stop(conversation, described, recalled)
        skipped = (_SKIPPED.format(kind) for kind in conversation.unread_types)
        warnings = (*recalled.warnings, *skipped, *([_OTHER_LANGUAGE] if conversation.is_foreign else []))
        return with_answers_weighed(
            CheckState(conversation, described, call, findings, filling, refusal, action=action, recalled=recalled)
        ).warned([*warnings, *([_UNREAD] if findings and findings[-1].rule == UNREAD else [])])


def _with_secrets(state: CheckState, request: Request) -> CheckState:
    conversation, recalled = state.conversation, state.recalled
    answers = (given.answer for given in (*recalled.answers, *recalled.elsewhere))
    fields = (finding.field for finding in state.findings)
    found = find_secrets(state.tool, fields, conversation.facts, conversation.messages, answers)
    conversation.secrets = found | Secrets(request.secrets) | TypedSecrets(state).unmistakable
    return state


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
