"""Measures a large model as the reader, from replies that it wrote once to the reader's prompts.

Usage: python benchmarks/recorded_reader.py export FOLDER    writes batch-N.txt, for a model to answer
       python benchmarks/recorded_reader.py replay [FOLDER]  scores the replies in batch-N.jsonl

The tasks are held out, so only totals are printed. A batch has no label, no id, and never both tasks of a pair.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from askgate import Gate, Settings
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("export", "replay"))
    parser.add_argument("folder", nargs="?", type=Path, default=HERE / "recorded_replies")
    options = parser.parse_args()
    {"export": export}[options.step](options.folder)


if __name__ == "__main__":
    main()
