"""The two questions that a check may put to a reader, each with code's check of the answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import dspy

from askgate.evidence.finding import Finding
from askgate.gate import ACTION_PATH, Settings
from askgate.modules.annotation import accept_annotations
from askgate.modules.extraction import accept_facts
from askgate.modules.open_request import accept_details
from askgate.modules.reader import Reader
from askgate.modules.reader_inputs import signature_inputs, to_extract
from askgate.modules.rechecks import after_rechecks
from askgate.modules.state import CheckState


@dataclass(slots=True)
class Step:
    module: dspy.Module
    inputs: dict[str, Any]
    accept: Callable[[dspy.Prediction], CheckState]


class Consultation:
    """Says what to ask next and leaves the asking to its caller, so that `check` and `acheck` cannot drift apart."""

    def __init__(self, reader: Reader, state: CheckState, settings: Settings) -> None:
        self.reader = reader
        self.state = after_rechecks(state)
        self.irreversible = state.tool is not None and state.tool.irreversible
        self.review = self.irreversible and settings.review_irreversible

    def steps(self) -> Iterator[Step]:
        """Each is made from `self.state` as it stands, so store a step's accepted state before taking the next."""
        if self.state.tool is None:
            inputs = self._inputs([])
            yield Step(self.reader.annotate, inputs, lambda answer: accept_details(self.state, answer.annotations))
            return
        if wanted := to_extract(self.state, self.reader):
            inputs = self._inputs(wanted)
            self.state = replace(self.state, was_extracted=True)
            yield Step(
                self.reader.extract, inputs, lambda answer: accept_facts(self.state, self.reader, wanted, answer.facts)
            )
        paths = self.reader.to_annotate(self.state)
        if paths or self.review:
            asked = [f for f in self.state.findings if f.field.path in paths or (self.review and f.doubt is None)]
            action = self.irreversible or ACTION_PATH in paths
            yield Step(
                self.reader.annotate,
                self._inputs(asked, action=action),
                lambda answer: accept_annotations(self.state, self.reader, asked, action, answer.annotations),
            )

    def _inputs(self, findings: list[Finding], *, action: bool = False) -> dict[str, Any]:
        return signature_inputs(self.state, findings, action=action) | self.reader.beside_inputs(self.state)
