"""Measures a large model as the reader, from replies that it wrote once to the reader's prompts.

Usage: python benchmarks/recorded_reader.py export FOLDER    writes batch-N.txt, for a model to answer
       python benchmarks/recorded_reader.py replay [FOLDER]  scores the replies in batch-N.jsonl

The tasks are held out, so only totals are printed. A batch has no label, no id, and never both tasks of a pair.
"""

import argparse
import json
import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from askgate import Gate, Settings
from askgate.metrics.labels import read_label
from askgate.metrics.scores import caught, passed
from askgate.metrics.tasks import Task, read_task
from askgate.signatures import AnnotateSlots, ExtractFacts
from askgate.testing import ScriptedModel

HERE = Path(__file__).parent
FILES = ("work-pairs-heldout", "value-pairs-heldout")
PAIRS = 100  # from each file
SIGNATURES = {"facts": ExtractFacts, "annotations": AnnotateSlots}  # by their output field
FIELD = re.compile(r"^\[\[ ## (\w+) ## \]\]\n(.*)$", re.MULTILINE)


def pairs_of(name: str) -> list[list[Task]]:
    pairs = defaultdict(list)
    for line in (HERE.parent / "data" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        task = read_task(json.loads(line), name)
        assert isinstance(task, Task)
        pairs[task.group].append(task)
    return list(pairs.values())[:PAIRS]


def output_of(prompt: str) -> str:
    return "facts" if "`facts`" in prompt.splitlines()[-1] else "annotations"


def key_of(task: Task, output: str) -> str:
    """Not of the prompt, so that a reply outlives a small change in what code finds."""
    return sha256(f"{task.place}/{task.id}/{output}".encode()).hexdigest()[:10]


def inputs_of(prompt: str) -> dict[str, Any]:
    return {name: json.loads(text) for name, text in FIELD.findall(prompt)}


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def heading(output: str) -> str:
    signature = SIGNATURES[output]
    schema = TypeAdapter(signature.output_fields[output].annotation).json_schema()
    inputs = (f"{name}: {field.json_schema_extra['desc']}" for name, field in signature.input_fields.items())
    return (
        f"INSTRUCTIONS for `{output}`\n{signature.instructions}\n\nINPUTS\n"
        + "\n".join(line for line in inputs if "${" not in line)
        + f"\n\nREPLY: a JSON object whose `{output}` has this schema\n{compact(schema)}\n"
    )


def prompts_of(task: Task) -> list[str]:
    model = ScriptedModel(answer=lambda texts: {output_of(texts[-1]): []})
    task.run(Gate(model, settings=Settings(review_irreversible=True)))
    return model.prompts


def export(folder: Path) -> None:
    chance = random.Random(0)
    halves: tuple[list[Task], list[Task]] = ([], [])
    for pair in (pair for name in FILES for pair in pairs_of(name)):
        for half, task in zip(halves, chance.sample(pair, 2), strict=True):
            half.append(task)
    shuffled = [chance.sample(half, len(half)) for half in halves]
    for number, batch in enumerate((half[start::2] for half in shuffled for start in (0, 1)), 1):
        asked = [(task, output_of(prompt), prompt) for task in batch for prompt in prompts_of(task)]
        parts = [heading(output) for output in SIGNATURES if any(output == each for _, each, _ in asked)]
        for task, output, prompt in asked:
            fields = "".join(f"{name}: {compact(value)}\n" for name, value in inputs_of(prompt).items())
            parts.append(f"=== {key_of(task, output)} {output}\n{fields}")
        (folder / f"batch-{number}.txt").write_text("\n".join(parts), encoding="utf-8")
        print(f"batch-{number}.txt: {len(asked)} prompts for {len(batch)} tasks")


def answering(task: Task, replies: dict[str, Any], totals: Counter[str]) -> Callable[[list[str]], Any]:
    """The recorded reply, cut down to the slots that this prompt asks about."""

    def answer(texts: list[str]) -> Any:
        output = output_of(texts[-1])
        totals["input tokens"] += sum(map(count_tokens, texts))
        if (recorded := replies.get(key_of(task, output))) is None:
            totals["calls with no recorded reply"] += 1
            return TimeoutError()
        asked = {slot["path"] for slot in inputs_of(texts[-1])["slots"]}
        reply = {output: [each for each in recorded[output] if each["path"] in asked]}
        totals["output tokens"] += count_tokens(json.dumps(reply, ensure_ascii=False))
        return reply

    return answer


def count_tokens(text: str) -> int:
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    from litellm.litellm_core_utils.default_encoding import encoding  # cl100k_base, which ships with LiteLLM

    return len(encoding.encode(text, disallowed_special=()))


def scored(task: Task, replies: dict[str, Any], review: bool | None) -> Counter[str]:
    """The task's share of every total. With `review` None, code reads alone."""
    totals: Counter[str] = Counter(checks=1)
    reader = "none" if review is None else ScriptedModel(answer=answering(task, replies, totals))
    verdict = task.run(Gate(reader, settings=Settings(review_irreversible=bool(review))))
    label = read_label(task.label)
    kind, metric = ("wrong", caught) if label.must_hold else ("good", passed)
    is_right = metric.count(label, verdict)[0]
    totals.update({kind: 1, metric.name: is_right, "calls": verdict.usage.model_calls})
    totals["good with no call"] += kind == "good" and not verdict.usage.model_calls
    if not is_right:
        rules = sorted({str(slot.rule) for slot in verdict.slots if slot.path in verdict.unresolved})
        is_ignored = any("ignored" in warning for warning in verdict.warnings)
        outcome = "cleared" if verdict.cleared else f"held by {' and '.join(rules)}"
        cause = "a claim ignored" if is_ignored else "read" if verdict.usage.model_calls else "not read"
        totals[f"mistake: {kind} call {outcome}, {cause}"] += 1
    return totals


def summary(totals: Counter[str]) -> str:
    def each(name: str, whole: str) -> float:
        return totals[name] / max(totals[whole], 1)

    return (
        f"caught {each('caught', 'wrong'):.1%}, passed {each('passed', 'good'):.1%}, "
        f"good with no model call {each('good with no call', 'good'):.1%}; a check: {each('calls', 'checks'):.2f} "
        f"calls, {each('input tokens', 'checks'):.0f} tokens in, {each('output tokens', 'checks'):.0f} out"
    )


def replay(folder: Path) -> None:
    lines = (line for file in folder.glob("batch-*.jsonl") for line in file.read_text(encoding="utf-8").split("\n"))
    replies = {reply["key"]: reply for reply in map(json.loads, filter(str.strip, lines))}
    for title, review in (("code alone", None), ("reader", False), ("reader with review_irreversible", True)):
        print(title)
        overall: Counter[str] = Counter()
        for name in FILES:
            totals = sum((scored(task, replies, review) for pair in pairs_of(name) for task in pair), Counter[str]())
            print(f"  {name}: {summary(totals)}", flush=True)
            overall += totals
        print(f"  all: {summary(overall)}; {overall['calls with no recorded reply']} calls with no recorded reply")
        for name in sorted(overall) if review is not None else ():
            if name.startswith("mistake"):
                print(f"    {overall[name]:3} {name.removeprefix('mistake: ')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("export", "replay"))
    parser.add_argument("folder", nargs="?", type=Path, default=HERE / "recorded_replies")
    options = parser.parse_args()
    {"export": export, "replay": replay}[options.step](options.folder)


if __name__ == "__main__":
    main()
