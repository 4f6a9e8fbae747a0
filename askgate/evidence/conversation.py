"""Everything that may count as evidence in one check."""

from bisect import bisect_right
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from typing import Any, Self
from zoneinfo import ZoneInfo

from askgate.errors import InputError
from askgate.evidence.scorer import Thresholds
from askgate.inputs.masking import NO_SECRETS
from askgate.inputs.messages import Message, read_messages, without_note
from askgate.languages import DEFAULT_LANGUAGE, detect_language, load
from askgate.languages.folders import added
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.identification import is_readable
from askgate.text.lazy import lazy
from askgate.text.pasted import split_pasted
from askgate.text.quantities import today_in
from askgate.text.shared_docs import read_docs

_SPEAKERS = ("user", "assistant", "tool", "system")
_LANGUAGE_SAMPLE = 300  # characters from each of the user's last three messages
_RECENT_MESSAGES = 6
_MOST_TYPES = 5


class Conversation:
    def __init__(
        self,
        messages: Sequence[Message],
        *,
        now: date,
        facts: Mapping[str, Any] | None = None,
        trusted_tools: Collection[str] = (),
        dated: bool = True,
        thresholds: Thresholds | None = None,
    ) -> None:
        self.messages = list(map(without_note, messages))
        self.today = now.date() if isinstance(now, datetime) else now
        self.now = now if isinstance(now, datetime) else None  # where the host gave the time of day too
        self.dated = dated  # false when `now` is only the clock's
        self.thresholds = thresholds  # none: the shipped scorer, at the default settings
        self.facts = facts or {}
        self.secrets = NO_SECRETS  # to mask in whatever is shown of it
        self.trusted_tools = trusted_tools
        self.docs = read_docs(self.messages, self.today, dated)
        self.memo: dict[Hashable, Any] = {}  # what later stages have worked out, whatever the call
        self.user, self.assistant, self.results, self.system = map(self._by_role, _SPEAKERS)
        self.pasted: list[Doc] = []  # what `own_words` has taken out of the user's messages

    @classmethod
    def open(
        cls,
        raw: object,
        *,
        now: date | str | None = None,
        facts: Mapping[str, Any] | None = None,
        trusted_tools: Collection[str] = (),
    ) -> Self:
        return cls.of(read_messages(raw), read_now(now) or read_day(now), read_facts(facts), trusted_tools)

    @classmethod
    def of(
        cls,
        messages: Sequence[Message],
        now: date | None,
        facts: Mapping[str, Any] | None,
        trusted_tools: Collection[str],
        thresholds: Thresholds | None = None,
    ) -> Self:
        """Today is `now`, else the system prompt's date, else the clock's."""
        today = now or day_in_system_prompt(messages)
        return cls(
            messages,
            now=today or date.today(),
            facts=facts,
            trusted_tools=trusted_tools,
            dated=today is not None,
            thresholds=thresholds,
        )

    def with_messages(self, messages: Sequence[Message]) -> Self:
        return type(self)(
            messages,
            now=self.now or self.today,
            facts=self.facts,
            trusted_tools=self.trusted_tools,
            dated=self.dated,
            thresholds=self.thresholds,
        )

    @property
    def own_words(self) -> Self:
        """The conversation without what the user pasted, which neither asks for a change nor corrects one."""
        return self._without_pasted or self

    @lazy
    def _without_pasted(self) -> Self | None:
        parted = {doc: parts for doc in self.user if (parts := split_pasted(doc.text))[1]}
        if self.pasted or not parted:
            return None
        own = self.with_messages(
            [replace(doc.message, text=parted[doc][0]) if doc in parted else doc.message for doc in self.docs]
        )
        own.pasted = [doc.with_text(text) for doc, (_, text) in parted.items()]
        return own

    @lazy
    def language(self) -> str:
        """The one that questions are put in."""
        if self.is_foreign or added():
            latest = next((doc.language for doc in reversed(self._recent) if doc.language), DEFAULT_LANGUAGE)
            return latest if latest in load("wording") else DEFAULT_LANGUAGE
        sample = " ".join(doc.text[:_LANGUAGE_SAMPLE] for doc in self.user[-3:])
        return DEFAULT_LANGUAGE if sample.isascii() else detect_language(sample)

    @lazy
    def is_foreign(self) -> bool:
        """Whether the user has lately written in a language whose cues code does not know."""
        return not all(is_readable(doc.language) for doc in self._recent)

    @lazy
    def _recent(self) -> list[Doc]:
        """The user's last messages that are in some language. A run of "ok" hides none of them."""
        return [*islice((doc for doc in reversed(self.user) if doc.language), _RECENT_MESSAGES)][::-1]

    @lazy
    def unread_types(self) -> list[str]:
        return sorted({each.unread for each in self.messages if each.unread})[:_MOST_TYPES]

    @lazy
    def misses_words(self) -> bool:
        """Whether something that the user lately sent could not be read. It may have been a correction."""
        sent = [each for each in self.messages if each.role == "user" and (each.text or each.unread)]
        return any(each.unread for each in sent[-_RECENT_MESSAGES:])

    def is_unread_after(self, index: int) -> bool:
        """Whether the user has sent something unreadable since the message at `index`."""
        return self.misses_words and any(each.unread and each.role == "user" for each in self.messages[index + 1 :])

    @lazy
    def user_terms(self) -> set[str]:
        return set().union(*(doc.terms for doc in self.user))

    def _by_role(self, role: str) -> list[Doc]:
        return [doc for doc in self.docs if doc.role == role and doc.text]

    def replies_to(self, doc: Doc, most: int | None = None) -> list[Doc]:
        """The user's next messages."""
        first = bisect_right(self.user, doc.index, key=lambda reply: reply.index)
        return self.user[first : most and first + most]

    def prompt_for(self, reply: Doc) -> Doc | None:
        """What the agent said just before the user's `reply`."""
        for index in range(reply.index - 1, -1, -1):
            doc = self.docs[index]
            if doc.role == "user":
                break
            if doc.role == "assistant" and doc.text:
                return doc
        return None


def read_facts(facts: object) -> Mapping[str, Any] | None:
    if facts is not None and not isinstance(facts, Mapping):
        raise InputError(f'"facts" must map names to values, such as {{"plan": "team"}}, not {type(facts).__name__}.')
    return facts


def read_day(now: object) -> date | None:
    if now is None or isinstance(now, date):
        return now.date() if isinstance(now, datetime) else now
    return _parse(now).date()


def read_now(now: object) -> datetime | None:
    """`now` with its time of day and any zone, or None if it is only a day."""
    if now is None or isinstance(now, date):
        moment = now if isinstance(now, datetime) else None
    else:
        moment = _parse(now) if len(str(now).strip()) > len("2027-03-09") else None
    return moment if moment and date.min.year < moment.year < date.max.year else None


def write_now(now: datetime) -> str:
    """ISO 8601, with a zone's name in brackets as in RFC 9557."""
    key = getattr(now.tzinfo, "key", None)
    return f"{now.isoformat()}[{key}]" if key else now.isoformat()


def _parse(now: object) -> datetime:
    stamp, _, key = str(now).strip().removesuffix("]").partition("[")
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:
        raise InputError(f'"now" is {now!r}, which is not an ISO date. Write it like "2027-03-09".') from None
    try:
        zone = ZoneInfo(key) if key else moment.tzinfo
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (KeyError, ValueError, OSError, OverflowError):
        raise InputError(f'"now" names the zone {key!r}, which is unknown. Write it like "Europe/Berlin".') from None


def day_in_system_prompt(messages: Sequence[Message]) -> date | None:
    days = (today_in(fold(message.text)) for message in reversed(messages) if message.role == "system")
    return next(filter(None, days), None)
