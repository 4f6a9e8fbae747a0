"""Fitted heads that users have stored. Those in heads-version-1 were written by the first release: never refit them."""

import json
from pathlib import Path

import pytest

from askgate import Gate

pytestmark = pytest.mark.real

VERSION_1 = Path(__file__).with_name("heads-version-1")
GUITAR = "Book me a class, I would love to learn the guitar."


def tool(name, description, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "inputSchema": schema}


SUBJECT = {"type": "string", "description": "Subject of the class", "enum": ["music", "cooking", "sport"]}
CLASS = tool("book_class", "Book an evening class.", subject=SUBJECT)
RECIPES = tool("find_recipes", "Find recipes.", dish={"type": "string", "description": "The dish to cook"})


def changed_copy(folder, job, head, change):
    stored = json.loads((VERSION_1 / f"{job}.json").read_text(encoding="utf-8"))
    change(stored["heads"][head])
    (folder / f"{job}.json").write_text(json.dumps(stored), encoding="utf-8")
    return f"local:{folder}"


def test_version_1_heads_load_and_decide():
    gate = Gate(f"local:{VERSION_1}")
    verdict = gate.check(GUITAR, CLASS, {"subject": "music"})
    assert (verdict.action, verdict.warnings) == ("execute", [])
    assert gate.check(GUITAR, CLASS, {"subject": "cooking"}).unresolved == ["subject"]
    assert gate.check("I would like to cook lasagne tonight", RECIPES).arguments == {"dish": "lasagne"}


def test_it_is_the_stored_head_that_decides(tmp_path):
    reader = changed_copy(tmp_path, "calls", "meant", lambda head: head.update(bias=-50))
    assert Gate(reader).check(GUITAR, CLASS, {"subject": "music"}).unresolved == ["subject"]


def test_a_feature_that_is_not_computed_gives_a_warning(tmp_path):
    reader = changed_copy(tmp_path, "calls", "meant", lambda head: head["weights"].update(rhymes=2.5))
    verdict = Gate(reader).check(GUITAR, CLASS, {"subject": "music"})
    (warning,) = verdict.warnings
    assert verdict.action == "execute"
    assert all(part in warning for part in ("calls.json", "rhymes", "askgate fit"))
    judgement = Gate(reader, policy=Path(__file__).parents[2] / "data" / "policies" / "returns.yaml").judge("Hello")
    assert warning in judgement.warnings
