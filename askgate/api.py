"""The `Gate`: what an application holds and calls."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from os import PathLike
from typing import TYPE_CHECKING, Any

from askgate.errors import InputError
from askgate.gate import Settings, Verdict

if TYPE_CHECKING:
    import dspy


class Gate:
    """Checks an agent's tool calls against what was really said. One gate is safe to share between threads.

    Args:
        reader: what reads the slots that code cannot settle: "none", "local", "local:FOLDER", a LiteLLM model name or a `dspy.LM`.
        settings: the weights and thresholds, or the path of a file that holds them.
        trusted_tools: the names of tools whose prose counts as evidence.
        timeout: the seconds that one model call may take. By default the `dspy.LM`'s own time-out, or else 60.
    """

    def __init__(
        self,
        reader: "str | dspy.BaseLM" = "none",
        *,
        settings: Settings | Mapping[str, Any] | str | PathLike[str] | None = None,
        trusted_tools: Collection[str] = (),
        timeout: float | None = None,
    ) -> None:
        # Imported late, so that `import askgate` and `decide` do not wait for DSPy.
        from askgate.modules.pipeline import Pipeline
        from askgate.modules.reader import choose_reader

        self.pipeline = Pipeline(choose_reader(reader, timeout), _read_settings(settings), _read_names(trusted_tools))

    @property
    def settings(self) -> Settings:
        return self.pipeline.settings

    def check(
        self,
        messages: object,
        tool: object = None,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
    ) -> Verdict:
        """Decide whether a call may run, and what to ask if not.

        Args:
            messages: the conversation so far, in any supported format.
            tool: the tool's schema, or a typed function. Without it the request is open, which needs a reader.
            arguments: the call that the agent proposes. Without them, they are filled from the conversation.
            now: the date or time that "tomorrow" counts from. By default the system prompt's, or else today.
            facts: what the application knows to be true, such as the signed-in user's account.

        Raises:
            InputError: for input that cannot be read. A reader's failure is a warning on the verdict instead.
        """
        with self._untraced():
            verdict: Verdict = self.pipeline(messages, tool, arguments, now=now, facts=facts).verdict
        return verdict

    async def acheck(
        self,
        messages: object,
        tool: object = None,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
    ) -> Verdict:
        """`check`, without blocking the event loop while a model reads."""
        with self._untraced():
            verdict: Verdict = (await self.pipeline.acall(messages, tool, arguments, now=now, facts=facts)).verdict
        return verdict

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


def _read_names(tools: object) -> list[str]:
    if isinstance(tools, Iterable) and not isinstance(tools, str):
        names = list(tools)
        if all(isinstance(name, str) for name in names):
            return names
    raise InputError('trusted_tools must be a list of tool names, such as ["get_order"].')
