"""The three signatures, answered by small models that do not write text."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

import dspy

from askgate.errors import InputError
from askgate.evidence.finding import Finding
from askgate.modules.cache import Cached, cached
from askgate.modules.local import calls, open_requests, requests, rules
from askgate.modules.local.heads import Head, load_heads, unknown_features
from askgate.modules.local.models import Models
from askgate.modules.open_judgements import lacks_only_support
from askgate.modules.reader import Reader
from askgate.modules.state import CheckState, Meter
from askgate.policy.retrieval import Embed
from askgate.signatures import AnnotateSlots, ClauseBrief, ExtractFacts, JudgeRule, SlotBrief

JOBS = {"calls": calls, "requests": requests, "open_requests": open_requests, "rules": rules}


class LocalReader(Reader):
    """`folder` may hold copies of the models, heads that `askgate fit` wrote, or both."""

    is_free = True
    infers_facts = False
    settles_action = False

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        has_models = folder is not None and Models.are_in(folder)
        if folder and not has_models and not any((folder / f"{job}.json").exists() for job in JOBS):
            raise InputError(f'{folder} holds neither models nor fitted heads. Check the path, or use reader="local".')
        self.models = Models(folder if has_models else None)
        heads = {job: load_heads(job, folder) for job in JOBS}
        self.extract, self.annotate, self.judge = (each(self.models, heads) for each in (_Extract, _Annotate, _Judge))
        self.warnings = tuple(
            f"The fitted heads in {job}.json weigh features that askgate does not compute, which count as zero: "
            f"{', '.join(unknown)}. Fit them again with `askgate fit`."
            for job in JOBS
            if folder and (unknown := unknown_features(job, heads[job]))
        )

    def may_settle(self, finding: Finding) -> bool:
        """Small models can tell that words mean a value, but cannot overrule what code found against it."""
        return lacks_only_support(finding)

    def to_annotate(self, state: CheckState) -> set[str]:
        return set() if state.filling else calls.select(state)

    def beside_inputs(self, state: CheckState) -> dict[str, Any]:
        return {"state": state}

    def embedder(self) -> Embed:
        return self.models.embed

    @contextmanager
    def metered(self, meter: Meter) -> Iterator[None]:
        meter.model_calls += 1
        meter.costs.append(0.0)
        yield


@cached.register
def _with_cached_models(reader: LocalReader) -> Reader:
    """The heads are asked anew, since their answers move with `reader_threshold`."""
    twin, models = copy(reader), copy(reader.models)
    for name in ("embed", "entail", "answer"):
        setattr(models, name, Cached(getattr(reader.models, name)))
    twin.extract, twin.annotate, twin.judge = map(copy, (reader.extract, reader.annotate, reader.judge))
    twin.models = twin.extract.models = twin.annotate.models = twin.judge.models = models
    return twin


class _LocalModule(dspy.Module):  # type: ignore[misc]
    """Takes its signature's inputs, and code's reading of them as `state`, which it would otherwise have to redo."""

    def __init__(self, models: Models, heads: dict[str, dict[str, Head]]) -> None:
        super().__init__()
        self.models = models
        self.heads = heads  # by job

    async def aforward(self, **inputs: Any) -> dspy.Prediction:
        return await asyncio.to_thread(self.forward, **inputs)


class _Extract(_LocalModule):
    signature = ExtractFacts

    def forward(self, *, slots: list[SlotBrief], state: CheckState, **_: Any) -> dspy.Prediction:
        paths = [slot.path for slot in slots]
        return dspy.Prediction(facts=requests.extract(state, paths, self.models, self.heads["requests"]))


class _Annotate(_LocalModule):
    signature = AnnotateSlots

    def forward(self, *, slots: list[SlotBrief], state: CheckState, **_: Any) -> dspy.Prediction:
        if state.tool is None:
            return dspy.Prediction(annotations=open_requests.annotate(state, self.models, self.heads["open_requests"]))
        paths = [slot.path for slot in slots]
        return dspy.Prediction(annotations=calls.annotate(state, paths, self.models, self.heads["calls"]))


class _Judge(_LocalModule):
    signature = JudgeRule

    def forward(
        self, *, known: dict[str, Any], clauses: list[ClauseBrief], state: CheckState, **_: Any
    ) -> dspy.Prediction:
        answer = rules.judge(state.conversation, known["facts"], clauses, self.models, self.heads["rules"])
        return dspy.Prediction(decision=answer.decision, citations=answer.citations, unknown=answer.unknown)
