"""The two questions that a check may put to a reader, each with code's check of the answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import dspy

from askgate.evidence.finding import Finding
from askgate.gate import Settings
from askgate.modules.annotation import accept_annotations
from askgate.modules.briefing import signature_inputs, to_extract
from askgate.modules.case import Case
from askgate.modules.extraction import accept_facts
from askgate.modules.open_request import accept_details
from askgate.modules.reader import Reader
from askgate.modules.rechecks import after_rechecks


@dataclass(slots=True)
class Step:
    module: dspy.Module
    inputs: dict[str, Any]
    accept: Callable[[dspy.Prediction], Case]


class Consultation:
    """Says what to ask next and leaves the asking to its caller, so that `check` and `acheck` cannot drift apart."""

    def __init__(self, reader: Reader, case: Case, settings: Settings) -> None:
        self.reader = reader
        self.case = after_rechecks(case)
        self.irreversible = case.tool is not None and case.tool.irreversible
        self.review = self.irreversible and settings.review_irreversible

    def steps(self) -> Iterator[Step]:
        """Each is made from `self.case` as it stands, so store a step's accepted case before taking the next."""
        if self.case.tool is None:
            inputs = self._inputs([])
            yield Step(self.reader.annotate, inputs, lambda answer: accept_details(self.case, answer.annotations))
            return
        if wanted := to_extract(self.case, is_free=self.reader.is_free):
            inputs = self._inputs(wanted)
            self.case = replace(self.case, was_extracted=True)
            yield Step(self.reader.extract, inputs, lambda answer: accept_facts(self.case, wanted, answer.facts))
        paths = self.reader.to_annotate(self.case)
        if paths or self.review:
            asked = [f for f in self.case.findings if f.field.path in paths or (self.review and f.doubt is None)]
            yield Step(
                self.reader.annotate,
                self._inputs(asked, action=self.irreversible),
                lambda answer: accept_annotations(self.case, asked, self.irreversible, answer.annotations),
            )

    def _inputs(self, findings: list[Finding], *, action: bool = False) -> dict[str, Any]:
        return signature_inputs(self.case, findings, action=action) | self.reader.beside_inputs(self.case)
