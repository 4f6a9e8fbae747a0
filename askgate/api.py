"""The `Gate`: what an application holds and calls."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from askgate.errors import InputError
from askgate.gate import Settings, Verdict
from askgate.modules.jobs import acomplete, complete
from askgate.modules.lookups.lookup import Lookup
from askgate.policy import Judgement, Pack, load_pack
from askgate.policy.filtering import Access, Scope

if TYPE_CHECKING:
    import dspy


class Gate:
    """Checks an agent's tool calls against what was really said. One gate is safe to share between threads.

    Args:
        reader: what reads the slots that code cannot settle: "none", "local", "local:FOLDER", a LiteLLM model name
            or a `dspy.LM`.
        settings: the weights and thresholds, or the path of a file that holds them.
        policy: the rules to judge by: the path of a pack, or the pack as a mapping.
        lookups: read-only functions that the gate may call for facts that it lacks.
        trusted_tools: the names of tools whose prose counts as evidence.
        timeout: the seconds that one model call may take. By default the `dspy.LM`'s own time-out, or else 60.
    """

    def __init__(
        self,
        reader: "str | dspy.BaseLM" = "none",
        *,
        settings: Settings | Mapping[str, Any] | str | PathLike[str] | None = None,
        policy: Pack | Mapping[str, Any] | str | PathLike[str] | None = None,
        lookups: Iterable[Lookup] = (),
        trusted_tools: Collection[str] = (),
        timeout: float | None = None,
    ) -> None:
        # Imported late, so that `import askgate` and `decide` do not wait for DSPy.
        from askgate.modules.judging import Policy
        from askgate.modules.pipeline import Pipeline
        from askgate.modules.reader import choose_reader

        self.pipeline = Pipeline(
            choose_reader(reader, timeout),
            _read_settings(settings),
            _read_names(trusted_tools),
            None if policy is None else Policy(load_pack(policy)),
            _read_lookups(lookups),
        )

    @property
    def settings(self) -> Settings:
        return self.pipeline.settings

    @property
    def policy(self) -> Pack | None:
        return self.pipeline.policy.pack if self.pipeline.policy else None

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
        user: str | None = None,
    ) -> Verdict:
        """Decide whether a call may run, and what to ask if not.

        Args:
            messages: the conversation so far, in any supported format.
            tool: the tool's schema, or a typed function. Without it the request is open, which needs a reader.
            arguments: the call that the agent proposes. Without them, they are filled from the conversation.
            now: the date or time that "tomorrow" counts from. By default the system prompt's, or else today.
            facts: what the application knows to be true, such as the signed-in user's account.
            scope: where the request is made, such as `{"region": "north"}`. Clauses for other scopes do not count.
            access: the caller's roles. Clauses restricted to other roles do not count.
            user: who is calling, for lookups that take a `user`.

        Raises:
            InputError: for input that cannot be read. A reader's failure is a warning on the verdict instead.
        """
        if self.pipeline.reader is None:
            # No predictor will run, and DSPy's bookkeeping is a twentieth of such a check.
            steps = self.pipeline.checking(
                messages, tool, arguments, now=now, facts=facts, scope=scope, access=access, user=user
            )
            return complete(steps)
        with self._untraced():
            verdict: Verdict = self.pipeline(
                messages, tool, arguments, now=now, facts=facts, scope=scope, access=access, user=user
            ).verdict
        return verdict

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
        user: str | None = None,
    ) -> Verdict:
        """`check`, without blocking the event loop while a model reads."""
        with self._untraced():
            answer = await self.pipeline.acall(
                messages, tool, arguments, now=now, facts=facts, scope=scope, access=access, user=user
            )
        verdict: Verdict = answer.verdict
        return verdict

    def judge(
        self,
        messages: object,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        scope: Scope = None,
        access: Access = None,
        user: str | None = None,
        clauses: Literal["retrieved", "all", "none"] = "retrieved",
    ) -> Judgement:
        """Decide whether the policy allows what the user asks for. The keywords are those of `check`.

        Args:
            clauses: which prose clauses a reader is shown. The others are for comparing set-ups.

        Raises:
            InputError: for input that cannot be read, or a gate without a policy.
        """
        steps = self.pipeline.judging(
            messages, now=now, facts=facts, scope=scope, access=access, user=user, clauses=clauses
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
        user: str | None = None,
        clauses: Literal["retrieved", "all", "none"] = "retrieved",
    ) -> Judgement:
        """`judge`, without blocking the event loop while a model reads or a lookup runs."""
        steps = self.pipeline.judging(
            messages, now=now, facts=facts, scope=scope, access=access, user=user, clauses=clauses
        )
        with self._untraced():
            return await acomplete(steps)

    def _untraced(self) -> AbstractContextManager[object]:
        """DSPy's trace keeps users' text. Optimisers need it, so it is switched off here and not in the pipeline."""
        if self.pipeline.reader is None:
            return nullcontext()
        import dspy

        context: AbstractContextManager[object] = dspy.context(trace=None)
        return context


def _read_settings(settings: object) -> Settings:
    if settings is None:
        return Settings()
    if isinstance(settings, Settings):
        return settings
    if isinstance(settings, Mapping):
        return Settings(**settings)
    if isinstance(settings, str | PathLike):
        return Settings.load(settings)
    raise InputError(f"settings is of type {type(settings).__name__}. Pass Settings(...) or a settings file's path.")


def _read_lookups(lookups: object) -> list[Lookup]:
    if isinstance(lookups, Iterable):
        given = list(lookups)
        if all(isinstance(lookup, Lookup) for lookup in given):
            return given
    raise InputError('lookups must be a list such as [Lookup(get_invoice, provides=["due_on"])].')


def _read_names(tools: object) -> list[str]:
    if isinstance(tools, Iterable) and not isinstance(tools, str):
        names = list(tools)
        if all(isinstance(name, str) for name in names):
            return names
    raise InputError('trusted_tools must be a list of tool names, such as ["get_order"].')
