"""What a pack's expressions see of a check, and what the agent is told to fetch."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from askgate.evidence.conversation import Conversation
from askgate.evidence.identified import identified_record
from askgate.evidence.records import data_of, is_error
from askgate.gate.notes import MUST_FETCH, as_json
from askgate.gate.slots import RECORDS_PATH
from askgate.gate.wording import printable, shorten
from askgate.inputs.messages import NOTE_MARK, Message
from askgate.inputs.returned import to_data
from askgate.modules.conclusion import as_it_would_run
from askgate.modules.earlier_calls import earlier_calls
from askgate.modules.lookups.runner import LookupRunner
from askgate.modules.request import Request
from askgate.modules.state import CheckState
from askgate.policy import Pack
from askgate.policy.computing import Computed, compute_facts
from askgate.policy.expressions import Input
from askgate.text.doc import Doc


class RecordView:
    """The variables of a pack's expressions, each worked out on first use. Make a new one after a lookup."""

    def __init__(self, pack: Pack, state: CheckState, request: Request, runner: LookupRunner) -> None:
        self.pack = pack
        self.state = state
        self.request = request
        self.runner = runner

    @cached_property
    def computed(self) -> Computed:
        conversation, tool, wanted = self.state.conversation, self.state.tool, self.pack.reads("facts")
        given = {**conversation.facts, **{name: found.value for name, found in self.runner.found.items()}}
        facts = {name: to_data(value) for name, value in given.items() if name in wanted or None in wanted}
        variable = self.__getattribute__
        return compute_facts(self.pack, tool.name if tool else None, variable, facts, _now(conversation))

    @cached_property
    def args(self) -> Mapping[str, Any]:
        """With the defaults that the tool would apply."""
        fields = (each.field for each in self.state.findings if len(each.field.keys) == 1)
        defaults = {str(field.keys[0]): field.default for field in fields if field.default is not None}
        return defaults | dict(to_data(as_it_would_run(self.state)))

    @cached_property
    def records(self) -> dict[str, Any]:
        wanted, trusted = self.pack.reads("records"), self.state.conversation.trusted_tools
        trusted = {*trusted, *(call.name for each in self.runner.results if (call := each.answers))}
        names = (name for name in self.args if name in wanted or None in wanted)
        found = {name: identified_record(name, self.args[name], self._docs, trusted) for name in names}
        return {name: record for name, record in found.items() if record is not None}

    @cached_property
    def results(self) -> dict[str, list[Any]]:
        wanted, by_tool = self.pack.reads("results"), dict[str, list[Any]]()
        for doc in self._docs:
            if (call := doc.message.answers) and (call.name in wanted or None in wanted) and not is_error(doc):
                by_tool.setdefault(call.name, []).append(_parsed(doc))
        return by_tool

    @cached_property
    def calls(self) -> list[dict[str, Any]]:
        return earlier_calls(self.state.conversation, self.request, self.state.recalled.checked)

    def needs(self, missing: Iterable[str]) -> list[Input]:
        return list(dict.fromkeys(need for name in missing for need in self.computed.needs.get(name, ())))

    def to_fetch(self, missing: Iterable[str]) -> list[str]:
        """Nothing once the agent has been told all of it, or the user has been asked: then a person takes over."""
        if self.state.tool is None or any(each.answer.path == RECORDS_PATH for each in self.state.recalled.answers):
            return []
        wanted = self.state.secrets.mask([self._describe(need) for need in self.needs(missing)])
        return wanted if _is_news(wanted, self.request.messages) else []

    def _describe(self, need: Input) -> str:
        name = printable(str(need.key))
        if need.variable == "results":
            return f"a result of {name} that covers this call"
        return f"the full record for {name} {shorten(as_json(self.args[str(need.key)]))}"

    @cached_property
    def _docs(self) -> list[Doc]:
        conversation = self.state.conversation
        looked_up = [Doc(each, len(conversation.docs), conversation.today) for each in self.runner.results]
        return [*conversation.results, *looked_up]


def _parsed(result: Doc) -> Any:
    """A single word, such as an id, is text and no listing."""
    data, text = data_of(result), result.text.strip()
    is_word = isinstance(data, dict | list) and not text.startswith(("{", "[")) and len(text.split(maxsplit=1)) == 1
    return text if is_word else data


def _now(conversation: Conversation) -> datetime:
    if conversation.now:
        return conversation.now
    is_today = conversation.today == date.today()
    return datetime.now().astimezone() if is_today else datetime.combine(conversation.today, time())


def _is_news(wanted: Sequence[str], messages: Sequence[Message]) -> bool:
    """Whether any of it stands in no note since the user last spoke."""
    for message in reversed(messages):
        if note := message.text.partition(NOTE_MARK + MUST_FETCH)[2]:
            # Some frameworks keep a result as JSON.
            wanted = [each for each in wanted if each not in note and json.dumps(each)[1:-1] not in note]
        elif message.role == "user":
            break
    return bool(wanted)
