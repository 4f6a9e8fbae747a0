"""What every adapter does, in code that knows no framework."""

import inspect
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from askgate.api import Gate
from askgate.errors import AskgateError, InputError, NotCleared, OutcomeUnknown
from askgate.evidence.recognizers.programs import as_called
from askgate.gate import Verdict
from askgate.inputs.fields import list_fields
from askgate.inputs.hints import Mode
from askgate.inputs.messages import Message, read_messages
from askgate.inputs.plain import getter
from askgate.inputs.tools import Tool, read_arguments, read_tool
from askgate.integrations import notes
from askgate.integrations.pause import Pause, deal, pause_for
from askgate.integrations.turn import Call, Decision, Outcome, Review, ToolFailed, as_data
from askgate.memory.calls.forms import Words
from askgate.modules.jobs import Job, Steps, acomplete, blocking, calling, complete

Ask = Callable[[Pause], Any]
OnVerdict = Callable[[Verdict], object]
Context = Mapping[str, Any] | Callable[[Any], Mapping[str, Any]] | None

_KEYWORDS = ("thread", "user", "now", "facts", "scope", "access")
_log = logging.getLogger("askgate")
_UNKNOWN = "This call was started before and its outcome is unknown. Do not try it again; a person must check."


def require_thread(context: Mapping[str, Any]) -> None:
    if context.get("thread") is None:
        raise InputError("A guard needs the conversation's name. Pass thread=.")


@contextmanager
def _logged(failure: str) -> Iterator[None]:
    """Logs an error instead of raising it. Only its type, since its text may quote the user."""
    try:
        yield
    except Exception as error:
        _log.warning("%s in shadow mode (%s). The agent goes on.", failure, type(error).__name__)


class Guard:
    """Takes an agent's calls through a gate, a turn at a time. All that it must remember is in the gate's store.

    `reviewing`, `answering`, `running`, `readable`, `tolerating`, `keywords`, `enforces`, `match_hints` and
    `lets_server_ask` are for askgate's own adapters, and may change in any release.

    Args:
        gate: by default `Gate()`.
        shadow: check and record every call, but run it as the agent proposed it. A tool's `mode` hint outranks this.
        on_verdict: is given each new verdict. It may be async.
        reply_retries: how often in a turn a reply that claims what no call bears out is sent back to the agent.
    """

    def __init__(
        self,
        gate: Gate | None = None,
        *,
        shadow: bool = False,
        on_verdict: OnVerdict | None = None,
        reply_retries: int = 0,
    ) -> None:
        if not isinstance(gate, Gate | None):
            raise InputError(f"gate is a {type(gate).__name__}. Pass a Gate, or leave it out.")
        if not isinstance(reply_retries, int) or reply_retries < 0:
            raise InputError(f"reply_retries is {reply_retries!r:.40}. Give a whole number, or 0 to check no reply.")
        self.checks_replies = reply_retries > 0 and not shadow
        self._reply_retries = reply_retries
        self.gate = gate or Gate()
        self.shadow = shadow and not self.gate._hints.has_mode("enforce")  # nothing at all is held
        self._default_mode: Mode = "shadow" if shadow else "enforce"
        self._has_matched_hints = False
        self._on_verdict = on_verdict
        self._reported: deque[str] = deque(maxlen=256)
        self._asks_user: dict[str, bool] = {}  # the hints of the tools seen so far, since a check sees only its own

    def review(
        self, messages: object, calls: Iterable[Call], *, thread: str, ask: Ask | None = None, **context: Any
    ) -> Review:
        """Check a turn's calls. Reviewing them again is free, and takes in any answers.

        `context` holds further keywords of `Gate.check`. With `ask`, each pause is put to that function, which
        returns the reply, until none is left.
        """
        return complete(self.reviewing(messages, calls, ask, {**context, "thread": thread}))

    async def areview(
        self, messages: object, calls: Iterable[Call], *, thread: str, ask: Ask | None = None, **context: Any
    ) -> Review:
        """`review`, without blocking the event loop. `ask` may be async."""
        return await acomplete(self.reviewing(messages, calls, ask, {**context, "thread": thread}))

    def answer(
        self, pause: Pause | Mapping[str, Any], reply: object, *, thread: str | None = None, user: str | None = None
    ) -> None:
        """Store the user's reply: answers by question id, or their words, or None if they gave none. Then review.

        Given a `thread` or a `user`, it raises `InputError` for a pause that is not theirs, and stores nothing.
        """
        complete(self.answering(pause, reply, {"thread": thread, "user": user}))

    async def aanswer(
        self, pause: Pause | Mapping[str, Any], reply: object, *, thread: str | None = None, user: str | None = None
    ) -> None:
        """`answer`, without blocking the event loop."""
        await acomplete(self.answering(pause, reply, {"thread": thread, "user": user}))

    def run(self, decision: Decision, function: Callable[..., Any]) -> Outcome:
        """Call `function(**arguments)` if the decision allows it, at most once."""
        return complete(self.running(decision, function))

    async def arun(self, decision: Decision, function: Callable[..., Any]) -> Outcome:
        """`run`, for an async function, or for a plain one in a thread."""
        return await acomplete(self.running(decision, function))

    def reply_note(self, messages: object, *, sent: int | None = None) -> str | None:
        """What to give the agent in place of showing the reply that `messages` end in. None if it may be shown.

        `sent` is how many replies have gone back in this turn. By default their notes are counted in `messages`.
        """
        said = read_messages(messages) if self.checks_replies else []
        reply = list(takewhile(lambda each: each.role == "assistant" and not each.calls, reversed(said)))[::-1]
        claims = self.gate.check_reply(said, "\n".join(each.text for each in reply)) if reply else []
        if claims and (notes.times_sent_back(said) if sent is None else sent) >= self._reply_retries:
            _log.warning("A reply still claims what no call bears out. Its retries are spent, so it goes to the user.")
            return None
        return notes.sent_back(claims) if claims else None

    def reviewing(
        self, messages: object, calls: Iterable[Call], ask: Ask | None, context: Mapping[str, Any]
    ) -> Steps[Review]:
        """The steps of `review`. For askgate's own adapters only."""
        proposed, messages = list(calls), list(messages) if isinstance(messages, Iterator) else messages
        modes = [self._mode_of(call) for call in proposed]
        shadowed, enforced = (
            [call for call, mode in zip(proposed, modes, strict=True) if mode == each] for each in ("shadow", "enforce")
        )
        if shadowed:
            yield from self._observe(messages, shadowed, context)
        free = {call.id: Decision.as_proposed(call) for call in proposed}
        if not enforced and (proposed or self.shadow):
            return Review(decisions=free)
        require_thread(context)
        said = yield from blocking(partial(read_messages, messages))
        if len({call.id for call in proposed}) < len(proposed):
            raise InputError("Two calls of one turn have the same id, so an answer could not tell them apart.")
        while True:
            review = yield from self._review(said, enforced, context)
            if review.pause is None or ask is None:
                return Review(decisions=free | review.decisions, pause=review.pause)
            try:
                reply = yield calling(partial(ask, review.pause))
            except TimeoutError:
                reply = None
            yield from self.answering(review.pause, reply, context)

    def answering(self, pause: Pause | Mapping[str, Any], reply: object, context: Mapping[str, Any]) -> Steps[None]:
        """The steps of `answer`. For askgate's own adapters only."""
        pause, user, thread = Pause.model_validate(pause), context.get("user"), context.get("thread")
        if user is not None or thread is not None:
            for verdict_id in pause.verdicts.values():  # all of them, before any answer is stored
                yield from blocking(partial(self.gate._check_owner, verdict_id, user, thread))
        shares, has_moved = deal(pause, reply), False
        for verdict_id, share in shares.items():
            has_moved |= (yield self._job("answer", verdict_id, share)).id != verdict_id
        # A form that settles nothing would otherwise be put to the user again for ever.
        for verdict_id in () if has_moved else shares:
            yield self._job("answer", verdict_id, Words(""))

    def running(self, decision: Decision, function: Callable[..., Any]) -> Steps[Outcome]:
        """The steps of `run`. For askgate's own adapters only."""
        if decision.next != "run":
            return Outcome(False, note=decision.note)
        if decision.verdict_id is None:
            if not isinstance(decision.proposed, dict):
                return Outcome(False, note=notes.MALFORMED)
            try:
                return Outcome(True, (yield calling(partial(function, **deepcopy(decision.proposed)))))
            except ToolFailed as failure:
                return Outcome(True, failure.result)
        try:
            return Outcome(True, (yield self._job("run", decision.verdict_id, function)), decision.note)
        except NotCleared as error:
            return Outcome(False, note=f"Not run. {error}")
        except OutcomeUnknown:
            return Outcome(False, note=_UNKNOWN)
        except Exception as error:
            # A call that changes nothing can safely be tried again by the framework.
            if not (decision.irreversible or isinstance(error, AskgateError)):
                yield from blocking(partial(self.gate.record, decision.verdict_id, happened=False))
            if isinstance(error, ToolFailed):
                return Outcome(True, error.result, decision.note)
            raise

    def readable(self, read: Callable[[Any], Any], given: object) -> Any:
        """`read(given)`. In shadow mode what cannot be read is left as given, for its check to fail on and log."""
        with self.tolerating("An input could not be read"):
            return read(given)
        return given

    def tolerating(self, failure: str) -> AbstractContextManager[None]:
        """In shadow mode, logs an error instead of raising it."""
        return _logged(failure) if self.shadow else nullcontext()

    def enforces(self, name: str) -> bool:
        """Whether a call of this tool can be held."""
        return (self.gate._hints.mode(name) or self._default_mode) == "enforce"

    def match_hints(self, tools: Iterable[object]) -> None:
        """Logs the hints that fit none of the agent's tools, the first time that it is given them."""
        if self._has_matched_hints or not self.gate._hints.tools:
            return
        self._has_matched_hints = True
        with suppress(AskgateError):  # a faulty tool is reported when it is called
            for warning in self.gate._hints.unmatched({each.name: each for each in map(read_tool, tools)}):
                _log.warning("%s", warning)

    def keywords(self, context: Context, runtime: object, /, **defaults: Any) -> dict[str, Any]:
        """An adapter's `context`, as keywords of `Gate.check`. A function is given the framework's `runtime`."""
        with self.tolerating("The context could not be read"):
            given = context(runtime) if callable(context) else context or {}
            if not isinstance(given, Mapping) or not set(given) <= set(_KEYWORDS):
                raise InputError(f"context must give a mapping with any of the keys {', '.join(_KEYWORDS)}.")
            return {**defaults, **given}
        return {"thread": None}  # the defaults might name another user's

    def lets_server_ask(self, name: str, hint: bool | None = None) -> bool:
        """Whether the host has marked this tool of an MCP server's as one that asks the user."""
        return self.gate._hints.asks_user(name, hint, is_remote=True)

    def _mode_of(self, call: Call) -> Mode:
        try:
            tool = self.gate._hinted(read_tool(call.tool))
        except Exception:  # its check meets the same error, and raises or logs it
            name = getattr(call.tool, "__name__", None) or getter(call.tool)("name")
            return self.gate._hints.mode(str(name)) or self._default_mode
        if tool.asks_user is not None:
            self._asks_user[tool.name] = tool.asks_user
        return tool.mode or self._default_mode

    def _review(self, said: list[Message], calls: list[Call], context: Mapping[str, Any]) -> Steps[Review]:
        decisions, waiting = {}, []
        said = [self._marked(each) for each in said] if self._asks_user else said
        for call in calls:
            decide = partial(Decision, call_id=call.id, proposed=as_data(call.arguments))
            tool = self.gate._hinted(read_tool(call.tool))
            try:
                arguments = read_arguments(call.arguments)
            except InputError as error:
                decisions[call.id] = decide(next="tell", note=f"Not run: {error}")
                continue
            verdict = yield from self._check(said, call.id, tool, arguments, context)
            decision = yield from self._decide(said, tool, arguments, verdict)
            irreversible = as_called(tool, verdict.arguments).irreversible
            decisions[call.id] = decide(verdict_id=verdict.id, irreversible=irreversible, **decision)
            if decision["next"] == "wait":
                waiting.append((call.id, tool.name, verdict))
        return Review(decisions=decisions, pause=pause_for(waiting) if waiting else None)

    def _marked(self, message: Message) -> Message:
        call = message.answers if isinstance(message, Message) and message.asks_user is None else None
        return replace(message, asks_user=self._asks_user.get(call.name)) if call and not call.is_remote else message

    def _decide(
        self, said: list[Message], tool: Tool, arguments: dict[str, Any], verdict: Verdict
    ) -> Steps[dict[str, Any]]:
        answers = yield from blocking(partial(self.gate._answers, verdict.id))
        if verdict.cleared:
            lines = [*verdict.card.guessed, *verdict.card.unsure]
            assumed = [line.text for line in lines if verdict.action == "assume" or line.source == "preference"]
            return {
                "next": "run",
                "arguments": verdict.arguments,
                "note": notes.beside_result(verdict, answers, assumed, arguments),
                "assumptions": assumed,
            }
        if verdict.action == "ask" and any(field.is_forbidden for field in list_fields(tool, arguments)):
            return {"next": "tell", "note": notes.told(verdict, answers)}  # no answer of the user's could mend it
        if verdict.judgement and verdict.judgement.to_fetch:
            return {"next": "tell", "note": notes.told(verdict, answers)}
        last = next((each for each in reversed(answers) if each.kind != "rejected"), None)
        if verdict.action == "ask" and last and last.kind == "reply" and not last.path:
            return {"next": "tell", "note": notes.unanswered(verdict, answers)}
        # Once the user has been asked about this very call, its next round is theirs too.
        if verdict.action != "ask" or (not answers and notes.agent_goes_first(said, tool, arguments, verdict)):
            return {"next": "tell", "note": notes.told(verdict, answers)}
        return {"next": "wait", "note": notes.unanswered(verdict, [])}

    def _observe(self, messages: object, calls: list[Call], context: Mapping[str, Any]) -> Steps[None]:
        with _logged("A turn could not be checked"):
            require_thread(context)
            said = [self._marked(each) for each in (yield from blocking(partial(read_messages, messages)))]
            for call in calls:
                with _logged("A call could not be checked"):
                    yield from self._check(said, call.id, call.tool, call.arguments, context)

    def _check(
        self, said: object, id: str, tool: object, arguments: object, context: Mapping[str, Any]
    ) -> Steps[Verdict]:
        verdict: Verdict = yield self._job("check", said, tool, arguments, call_id=id, **context)
        if self._on_verdict and verdict.id not in self._reported:
            self._reported.append(verdict.id)
            with self.tolerating("on_verdict failed"):
                if inspect.isawaitable(result := self._on_verdict(verdict)):
                    yield calling(lambda: result)
        return verdict

    def _job(self, method: str, *arguments: Any, **keywords: Any) -> Job:
        run, arun = (partial(getattr(self.gate, name), *arguments, **keywords) for name in (method, f"a{method}"))
        return Job(run, arun)
