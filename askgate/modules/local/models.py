"""The pretrained models: where they come from, and their batched use. Each loads once in a process, on first use."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from askgate.modules.reader import ReaderFailed

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
ANSWERER = "deepset/roberta-base-squad2"
_ARCHITECTURES = {
    ENCODER: "AutoModel",
    ENTAILER: "AutoModelForSequenceClassification",
    ANSWERER: "AutoModelForQuestionAnswering",
}
# The commits that the heads were fitted on. A model's main branch may move.
REVISIONS = {
    ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ENTAILER: "8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c",
    ANSWERER: "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
}
WINDOW = 384  # tokens; callers choose text that fits, and `answer` slides over what does not
_BATCH_TOKENS = 2048
_LONGEST_ANSWER = 30  # tokens

Scores = NDArray[np.float32]


@dataclass(slots=True)
class AnswerSpan:
    start: int
    end: int
    score: float  # log-odds against "no answer"


@dataclass(slots=True)
class _Loaded:
    tokenizer: Any
    network: Any


_LOADED: dict[str, _Loaded] = {}
# One model runs at a time: tokenizers are not safe to share, and each run already uses every core.
_LOCK = threading.RLock()


class Models:
    """`folder` holds a copy of each model, in a folder of its short name; without it they come from the hub."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder

    def __deepcopy__(self, memo: object) -> Self:
        return self  # DSPy's optimisers copy programs

    @staticmethod
    def are_in(folder: Path) -> bool:
        return any((folder / name.partition("/")[2]).is_dir() for name in _ARCHITECTURES)

    def embed(self, texts: Sequence[str]) -> Scores:
        """A unit vector for each text."""
        vectors = np.zeros((len(texts), 384), np.float32)
        with _LOCK, torch.inference_mode():
            model = self._load(ENCODER)
            for rows, batch in _batches(model, texts, None):
                mask = batch["attention_mask"].unsqueeze(-1)
                mean = (model.network(**batch).last_hidden_state * mask).sum(1)
                vectors[rows] = torch.nn.functional.normalize(mean).cpu().numpy()
        return vectors

    def entail(self, pairs: Sequence[tuple[str, str]]) -> Scores:
        """For each premise and hypothesis, the log-probabilities of entailment, neutrality and contradiction."""
        scores = np.zeros((len(pairs), 3), np.float32)
        with _LOCK, torch.inference_mode():
            model = self._load(ENTAILER) if pairs else None
            for rows, batch in _batches(model, *zip(*pairs, strict=True)) if model else ():
                scores[rows] = model.network(**batch).logits.log_softmax(-1).cpu().numpy()  # type: ignore[union-attr]
        return scores

    def answer(self, questions: Sequence[str], context: str, best: int = 3) -> list[list[AnswerSpan]]:
        """For each question in English, the likeliest stretches of `context` that answer it."""
        answers: list[list[AnswerSpan]] = [[] for _ in questions]
        if not questions:
            return answers
        with _LOCK, torch.inference_mode():
            model = self._load(ANSWERER)
            batch = model.tokenizer(
                [question[:300] for question in questions],
                [context] * len(questions),
                truncation="only_second",
                max_length=WINDOW,
                stride=_LONGEST_ANSWER,
                padding=True,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
            device = model.network.device
            output = model.network(batch["input_ids"].to(device), attention_mask=batch["attention_mask"].to(device))
        for row, question in enumerate(batch["overflow_to_sample_mapping"].tolist()):
            inside = torch.tensor([part == 1 for part in batch.sequence_ids(row)])
            starts, ends = output.start_logits[row].cpu(), output.end_logits[row].cpu()
            answers[question] += _best_spans(starts, ends, inside, batch["offset_mapping"][row].tolist(), best)
        return [sorted(found, key=lambda each: -each.score)[:best] for found in answers]

    def _load(self, name: str) -> _Loaded:
        source = str(self.folder / name.partition("/")[2]) if self.folder else name
        if source not in _LOADED:
            try:
                _LOADED[source] = _load(source, _ARCHITECTURES[name], None if self.folder else REVISIONS[name])
            except (OSError, ValueError) as error:
                raise ReaderFailed(
                    f"could not load {source} (it must reach huggingface.co once, or find a copy of the model "
                    'in the folder given as reader="local:FOLDER")'
                ) from error
        return _LOADED[source]


def _load(source: str, architecture: str, revision: str | None) -> _Loaded:
    """From the hub at `revision`, or from a folder, which has none."""

    def read(*, offline: bool) -> tuple[Any, Any]:
        loader = getattr(transformers, architecture)
        where: dict[str, Any] = {"revision": revision, "local_files_only": offline}
        network = loader.from_pretrained(source, **where, dtype="auto", use_safetensors=True)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **where)
        # Given a model's config without its vocabulary, transformers makes an empty tokenizer and raises nothing.
        if len(tokenizer) < network.config.vocab_size // 2:
            raise OSError(f"{source} has no vocabulary")
        return tokenizer, network.eval()

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer, network = read(offline=True)  # a model that is already here must not cost a connection
    except (OSError, ValueError):
        tokenizer, network = read(offline=revision is None)
    finally:
        transformers.logging.set_verbosity(verbosity)
    _compute_in_full_precision(network)
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    if network.config.model_type == "deberta-v2":
        _remember_positions(network)
    return _Loaded(tokenizer, network)


def _compute_in_full_precision(network: Any) -> None:
    """Half precision is slow on a CPU. The vocabulary table, most of the weights, is only read, and stays as stored."""
    table = network.get_input_embeddings()
    for parameter in network.parameters():
        if parameter is not table.weight:
            parameter.data = parameter.data.float()
    table.register_forward_hook(lambda module, inputs, output: output.float())


class _PositionMemo(torch.nn.Module):  # type: ignore[misc]
    """DeBERTa projects its table of positions anew for every batch, which costs more than a short input does."""

    def __init__(self, projection: torch.nn.Module, positions: int) -> None:
        super().__init__()
        self.projection = projection
        self.positions = positions  # more than WINDOW, so no input is mistaken for the table
        self.projected: torch.Tensor | None = None

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        if states.shape[1] == self.positions and self.projected is not None:
            return self.projected
        result: torch.Tensor = self.projection(states)
        if states.shape[1] == self.positions:
            self.projected = result
        return result


def _remember_positions(network: Any) -> None:
    for layer in network.base_model.encoder.layer:
        attention = layer.attention.self
        if (positions := 2 * attention.pos_ebd_size) > WINDOW:
            attention.query_proj = _PositionMemo(attention.query_proj, positions)
            attention.key_proj = _PositionMemo(attention.key_proj, positions)


def _batches(model: _Loaded, texts: Sequence[str], seconds: Sequence[str] | None) -> Iterator[tuple[list[int], Any]]:
    """Inputs of like length together, so that little is spent on padding."""
    if not texts:
        return
    encoded = model.tokenizer(
        list(texts), seconds and list(seconds), truncation=True, max_length=WINDOW, split_special_tokens=True
    )
    order = sorted(range(len(texts)), key=lambda row: -len(encoded["input_ids"][row]))
    while order:
        longest = len(encoded["input_ids"][order[0]])
        rows = [row for row in order[: _BATCH_TOKENS // longest] if len(encoded["input_ids"][row]) * 3 >= longest * 2]
        order = order[len(rows) :]
        chosen = {key: [values[row] for row in rows] for key, values in encoded.items()}
        yield rows, model.tokenizer.pad(chosen, return_tensors="pt").to(model.network.device)


def _best_spans(
    starts: torch.Tensor, ends: torch.Tensor, inside: torch.Tensor, offsets: list[list[int]], best: int
) -> list[AnswerSpan]:
    allowed = (inside[:, None] & inside[None, :]).triu().tril(_LONGEST_ANSWER)
    scores = (starts[:, None] + ends[None, :] - starts[0] - ends[0]).masked_fill(~allowed, -torch.inf)
    top = scores.flatten().topk(best)
    spans = (divmod(index, len(starts)) for index in top.indices.tolist())
    return [
        AnswerSpan(offsets[first][0], offsets[last][1], score)
        for (first, last), score in zip(spans, top.values.tolist(), strict=True)
        if score > -torch.inf
    ]
