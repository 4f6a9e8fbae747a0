"""The `Gate`: what an application holds and calls."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, MutableMapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from askgate.errors import InputError
from askgate.gate import Settings, Verdict
from askgate.gate.settings import read_settings
from askgate.gate.verdict import Judgement
from askgate.inputs.audience import Access, Scope
from askgate.inputs.content import without_thinking
from askgate.inputs.host_hints import HintSource, HostHints, read_host_hints
from askgate.inputs.messages import read_messages
from askgate.inputs.names import read_name, read_optional_name
from askgate.inputs.tools import Tool
from askgate.languages.folders import check_unchanged
from askgate.memory.memory import Memory
from askgate.modules.jobs import Steps, acomplete, acomplete_in_threads, blocking, complete
from askgate.modules.lookups.lookup import Lookup, read_lookups
from askgate.modules.pipeline import Stages
from askgate.modules.readers.choosing import choose_reader
from askgate.modules.request import Request, read_request
from askgate.modules.state import Clauses
from askgate.modules.thread_context import NOTHING_RECALLED, Answer
from askgate.telemetry import traced

if TYPE_CHECKING:
    import dspy

    from askgate.memory.calls.cancelling import Finished
    from askgate.memory.thread import Thread
    from askgate.modules.dspy_pipeline import Pipeline
    from askgate.modules.policy_evaluation import Policy
    from askgate.modules.programs import ProgramSource
    from askgate.policy import Pack


class Gate:
    """Checks an agent's tool calls against what was really said. One gate is safe to share between threads.

    Args:
        reader: what reads the slots that code cannot settle: "none", "local", "local:FOLDER", a LiteLLM model name
            or a `dspy.LM`.
        settings: the weights and thresholds, or the path of a file that holds them.
        program: compiled prompts for a language-model reader: what `compile_program` gave, or its file's path.
        policy: the rules to judge by: the path of a pack, or the pack as a mapping.
        store: where threads, preferences and the journal are kept: an SQLite or PostgreSQL URL, or a file's path. By
            default they stay in this process.
        lookups: read-only functions that the gate may call for facts that it lacks.
        trusted_tools: the names of tools whose prose counts as evidence.
        hints: yours for tools by name or glob, such as `{"tools": {"pay": {"mode": "shadow"}}}`, or a YAML file's path.
        trace_text: put arguments, questions and the card into OpenTelemetry spans.
        timeout: the seconds that one model call may take. By default the `dspy.LM`'s own time-out, or else 60.
    """

    def __init__(
        self,
        reader: "str | dspy.BaseLM" = "none",
        *,
        settings: Settings | Mapping[str, Any] | str | PathLike[str] | None = None,
        program: "ProgramSource | None" = None,
        policy: "Pack | Mapping[str, Any] | str | PathLike[str] | None" = None,
        store: str | PathLike[str] | None = None,
        lookups: Iterable[Lookup] = (),
        trusted_tools: Collection[str] = (),
        timeout: float | None = None,
        trace_text: bool = False,
        hints: HintSource = None,
    ) -> None:
        check_unchanged()
        self._stages = Stages(
            choose_reader(reader, timeout),
            read_settings(settings),
            _read_names(trusted_tools),
            None if policy is None else _read_policy(policy),
            read_lookups(lookups),
            hints=read_host_hints(hints),
        )
        if self._stages.reader is not None:
            self._stages = self.pipeline
        if program is not None:
            from askgate.modules.programs import load_program

            load_program(self._stages.reader, program)
        self._memory = Memory(store)
        self._traced = partial(traced, with_text=trace_text)

    @property
    def pipeline(self) -> "Pipeline":
        """The DSPy program whose stages every check runs. A gate without a reader loads DSPy only for this."""
        from askgate.modules.dspy_pipeline import Pipeline

        if not isinstance(self._stages, Pipeline):
            self._stages = Pipeline(**vars(self._stages))
        return self._stages

    @pipeline.setter
    def pipeline(self, pipeline: "Pipeline") -> None:
        self._stages = pipeline

    @property
    def settings(self) -> Settings:
        return self._stages.settings

    @property
    def policy(self) -> "Pack | None":
        return self._stages.policy.pack if self._stages.policy else None

    def check(
        self,
        messages: object,
        tool: object = None,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        scope: Scope = None,
        access: Access = None,
        thread: str | None = None,
        user: str | None = None,
        call_id: str | None = None,
    ) -> Verdict:
        """Decide whether a call may run, and what to ask if not.

        Args:
            messages: the conversation so far, in any supported format.
            tool: the tool's schema, or a typed function. Without it the request is open, which needs a reader.
            arguments: the call that the agent proposes. Without them, they are filled from the conversation.
            now: what "tomorrow" and "in an hour" count from: a date, or a time with the user's zone. By default
                the system prompt's, or else the clock's.
            facts: what the application knows to be true, such as the signed-in user's account.
            scope: where the request is made, such as `{"region": "north"}`. Clauses for other scopes do not count.
            access: the caller's roles. Clauses restricted to other roles do not count.
            thread: the conversation's name. With it, the gate remembers evidence, answers and rounds.
            user: who is calling: the thread's owner, whose preferences count, and the `user` of lookups.
            call_id: the framework's id for the call. In a thread, checking it again replays or replaces its verdict.

        Raises:
            InputError: for input that cannot be read. A reader's failure is a warning on the verdict instead.
        """
        request = read_request(messages, tool, arguments, now, facts, scope, access, user, call_id)
        with self._untraced():
            return complete(self._checking(request, thread))

    async def acheck(
        self,
        messages: object,
        tool: object = None,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        scope: Scope = None,
        access: Access = None,
        thread: str | None = None,
        user: str | None = None,
        call_id: str | None = None,
    ) -> Verdict:
        """`check`, without blocking the event loop."""

        def steps() -> Steps[Verdict]:
            request = read_request(messages, tool, arguments, now, facts, scope, access, user, call_id)
            return (yield from self._checking(request, thread))

        with self._untraced():
            return await acomplete_in_threads(steps())

    def answer(self, verdict_id: str, answers: Mapping[str, Any], *, user: str | None = None) -> Verdict:
        """Take the user's answers from a form, by slot, and check the call again with them in its arguments.

        Args:
            user: who is answering. If given, it must be the `user` of the check.

        Raises:
            UnknownVerdict: for a strange id.
            InputError: for another user's verdict, a slot that it lacks, or a call that has since changed or run.
        """
        with self._untraced():
            return complete(self._answering(verdict_id, answers, user))

    async def aanswer(self, verdict_id: str, answers: Mapping[str, Any], *, user: str | None = None) -> Verdict:
        """`answer`, without blocking the event loop."""
        with self._untraced():
            return await acomplete_in_threads(self._answering(verdict_id, answers, user))

    def run(self, verdict_id: str, function: Callable[..., Any]) -> Any:
        """Call `function(**arguments)` at most once. A repeat gives the stored result, as JSON data.

        Raises:
            NotCleared: unless the verdict is cleared and still holds.
            UnknownVerdict: for a strange id.
            OutcomeUnknown: if the call was started and has no result, until `record` says what happened.
        """
        if inspect.iscoroutinefunction(function):
            raise InputError("The function is async. Use `await gate.arun(...)`.")
        return complete(self._running(verdict_id, function))

    async def arun(self, verdict_id: str, function: Callable[..., Any]) -> Any:
        """`run`, for an async function, or for a plain one in a thread."""
        return await acomplete(self._running(verdict_id, function))

    def record(self, verdict_id: str, *, happened: bool, result: Any = None, note: str = "") -> None:
        """Say how a handoff, or a run without a result, ended. A run that has not `happened` may be tried again."""
        from askgate.memory.calls.journal import Journal

        if not (isinstance(happened, bool) and isinstance(note, str)):
            raise InputError("record takes happened=True or happened=False, and text as its note.")
        Journal(self._memory.holding(verdict_id)).record(verdict_id, happened, result, note)

    def judge(
        self,
        messages: object,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        scope: Scope = None,
        access: Access = None,
        thread: str | None = None,
        user: str | None = None,
        clauses: Clauses = "retrieved",
    ) -> Judgement:
        """Decide whether the policy allows what the user asks for. The keywords are those of `check`.

        Args:
            clauses: which prose clauses a reader is shown. The others are for comparing set-ups.

        Raises:
            InputError: for input that cannot be read, or a gate without a policy.
        """
        steps = self._judging(
            read_request(messages, None, None, now, facts, scope, access, user, None), thread, clauses
        )
        with self._untraced():
            return complete(steps)

    async def ajudge(
        self,
        messages: object,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        scope: Scope = None,
        access: Access = None,
        thread: str | None = None,
        user: str | None = None,
        clauses: Clauses = "retrieved",
    ) -> Judgement:
        """`judge`, without blocking the event loop."""

        def steps() -> Steps[Judgement]:
            request = read_request(messages, None, None, now, facts, scope, access, user, None)
            return (yield from self._judging(request, thread, clauses))

        with self._untraced():
            return await acomplete_in_threads(steps())

    def check_reply(self, messages: object, text: str) -> list[str]:
        """The words in an agent's reply that say something was done which no successful call bears out.

        Args:
            messages: the conversation so far, with its calls and their results.
            text: the reply, before the user sees it.
        """
        from askgate.evidence.completion import unbacked_claims

        if not isinstance(text, str):
            raise InputError(f"text is a {type(text).__name__}. Pass the words of the agent's reply, as a string.")
        return unbacked_claims(without_thinking(text), read_messages(messages))

    def thread(self, name: str, user: str | None = None) -> "Thread":
        """A conversation's state and history. `user` must be the one that it belongs to."""
        from askgate.memory.thread import Thread

        return Thread(self._memory.open(), read_name("thread", name), read_optional_name("user", user))

    def preferences(self, user: str) -> MutableMapping[str, Any]:
        """A user's trusted defaults, by the argument's name, or by "tool.name" for one tool alone."""
        from askgate.memory.preferences import Preferences

        return Preferences(self._memory.open(), read_name("user", user))

    def forget(self, user: str) -> None:
        """Remove all of a user's threads, verdicts and preferences."""
        self._memory.forget(read_name("user", user))

    def expire(self, older_than: timedelta) -> int:
        """Remove the threads that have not been used for this long. Gives their number."""
        return self._memory.expire(older_than)

    def close(self) -> None:
        """Close the store's connections."""
        self._memory.close()

    def _detached(self) -> Self:
        """A copy with an empty memory of its own."""
        detached = copy(self)
        detached._memory = type(self._memory)(None)
        return detached

    @property
    def _hints(self) -> HostHints:
        return self._stages.hints

    def _with_hints(self, hints: HostHints) -> Self:
        """A copy with the same memory, whose hints are overlaid with these."""
        hinted = copy(self)
        hinted._stages = copy(self._stages)
        hinted._stages.hints = self._hints | hints
        return hinted

    def _hinted(self, tool: Tool) -> Tool:
        return self._stages.hints.applied(tool)

    def _checking(self, request: Request, thread: str | None) -> Steps[Verdict]:
        request.tool = request.tool and self._hinted(request.tool)
        return self._traced(self._memory.check(self._stages, read_optional_name("thread", thread), request), request)

    def _answers(self, verdict_id: str) -> list[Answer]:
        from askgate.memory.calls.checking import ThreadChecker

        return ThreadChecker(self._stages, self._memory.holding(verdict_id)).answers_behind(verdict_id)

    def _check_owner(self, verdict_id: str, user: object, thread: object = None) -> None:
        from askgate.memory.calls.ownership import check_owner

        names = read_optional_name("user", user), read_optional_name("thread", thread)
        check_owner(self._memory.holding(verdict_id), verdict_id, *names)

    def _answering(self, verdict_id: str, answers: object, user: str | None) -> Steps[Verdict]:
        from askgate.memory.calls.checking import ThreadChecker

        if user is not None:
            yield from blocking(partial(self._check_owner, verdict_id, user))
        database = yield from blocking(partial(self._memory.holding, verdict_id))
        return (yield from self._traced(ThreadChecker(self._stages, database).answer(verdict_id, answers), None))

    def _running(self, verdict_id: str, function: Callable[..., Any]) -> Steps[Any]:
        from askgate.memory.calls.journal import Journal

        if not callable(function):
            raise InputError(f"function is a {type(function).__name__}. Pass the tool's function.")
        database = yield from blocking(partial(self._memory.holding, verdict_id))
        return (yield from Journal(database, self.settings.verdict_lifetime).run(verdict_id, function))

    def _claim(self, verdict_id: str) -> "dict[str, Any] | Finished":
        from askgate.memory.calls.journal import Journal

        return Journal(self._memory.holding(verdict_id), self.settings.verdict_lifetime).hand_out(verdict_id)

    def _judging(self, request: Request, thread: str | None, clauses: Clauses) -> Steps[Judgement]:
        messages, recalled = request.messages, NOTHING_RECALLED
        if thread is not None:
            from askgate.memory.calls.checking import ThreadChecker

            checker = ThreadChecker(self._stages, (yield from blocking(self._memory.open)))
            messages, recalled = yield from checker.history(read_name("thread", thread), request)
        return (yield from self._stages.judging(replace(request, messages=messages), recalled, clauses))

    def _untraced(self) -> AbstractContextManager[object]:
        """DSPy's trace keeps users' text. Optimisers need it, so it is switched off here and not in the pipeline."""
        if self._stages.reader is None:
            return nullcontext()
        import dspy

        context: AbstractContextManager[object] = dspy.context(trace=None)
        return context


def _read_policy(policy: "Pack | Mapping[str, Any] | str | PathLike[str]") -> "Policy":
    from askgate.modules.policy_evaluation import Policy
    from askgate.policy import load_pack

    return Policy(load_pack(policy))


def _read_names(tools: object) -> list[str]:
    if isinstance(tools, Iterable) and not isinstance(tools, str):
        names = list(tools)
        if all(isinstance(name, str) for name in names):
            return names
    raise InputError('trusted_tools must be a list of tool names, such as ["get_order"].')
