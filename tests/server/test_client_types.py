"""The TypeScript client's sources, against the server's OpenAPI document."""

import json
import re
from pathlib import Path

from askgate import Gate
from askgate.server.app import create_app
from askgate.server.bodies import TASK_SCHEMA

CLIENT = Path(__file__).resolve().parents[2] / "clients/typescript"


def test_the_client_has_every_field_and_choice_of_the_document():
    source = (CLIENT / "src/types.ts").read_text(encoding="utf-8")
    schemas = create_app(Gate(), "token", 1).openapi()["components"]["schemas"] | {"Task": TASK_SCHEMA}
    schemas["Verdict"] = schemas["VerdictResponse"]
    del schemas["Verdict"]["properties"]["task"]  # `ForTask` adds it
    interfaces = dict(re.findall(r"^export interface (\w+) \{(.*?)^}", source, re.MULTILINE | re.DOTALL))
    typed = {name: set(re.findall(r"^  (\w+)\??:", body, re.MULTILINE)) for name, body in interfaces.items()}
    assert {"Task", "Verdict", "Judgement", "Problem"} <= set(typed)
    assert typed == {name: set(schemas[name]["properties"]) for name in typed}
    choices = {word for each in re.findall(r'"enum": (\[.*?])', json.dumps(schemas)) for word in json.loads(each)}
    assert choices <= set(re.findall(r'"(\w+)"', source))


def test_the_client_needs_nothing_to_run_and_its_lock_file_names_no_registry():
    packages = json.loads((CLIENT / "package-lock.json").read_bytes())["packages"]
    assert [name for name, each in packages.items() if "resolved" in each or (name and not each.get("dev"))] == []
