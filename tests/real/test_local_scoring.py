"""The local reader's scores as features of the scorer. The models are a stand-in, and each head gives a set chance."""

import json
import random

import pytest

pytest.importorskip("torch")

import numpy as np

from askgate import Gate, Settings
from askgate.modules.local.heads import Head, fit_near
from askgate.modules.local.models import Models

pytestmark = pytest.mark.real  # it needs the local extra


def tool(name, description, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "inputSchema": schema}


CLASS = tool("book_class", "Book an evening class.", subject={"type": "string", "enum": ["music", "cooking"]})
DELETE = tool("delete_folder", "Delete a folder for good.", path={"type": "string"})
GUITAR = "Book me a class, I would love to learn the guitar."


@pytest.fixture
def gate_with(tmp_path, monkeypatch):
    monkeypatch.setattr(Models, "embed", lambda _, texts: np.zeros((len(texts), 384), np.float32))
    monkeypatch.setattr(Models, "entail", lambda _, pairs: np.zeros((len(pairs), 3), np.float32))

    def make(head, log_odds, **settings):
        (tmp_path / "calls.json").write_text(json.dumps({"heads": {head: {"weights": {}, "bias": log_odds}}}))
        return Gate(f"local:{tmp_path}", settings=Settings(**settings))

    return make


def test_a_heads_lead_becomes_the_slots_confidence(gate_with):
    subject = gate_with("meant", 1).check(GUITAR, CLASS, {"subject": "music"}).slots[0]
    assert (subject.settled, subject.rule, subject.quote) == (True, "meant", GUITAR)
    assert subject.confidence == pytest.approx(0.73, abs=0.01)


@pytest.mark.parametrize("settings", [{"accept_irreversible": 0.8}, {"scorer": {"meant": 0}}])
def test_it_is_the_scorer_that_decides(gate_with, settings):
    assert gate_with("meant", 1, **settings).check(GUITAR, CLASS, {"subject": "music"}).unresolved == ["subject"]


def test_no_score_lifts_a_proof(gate_with):
    gate = gate_with("meant", 50, scorer={"meant": 50})
    assert gate.check(GUITAR, CLASS, {"subject": "drums"}).unresolved == ["subject"]
    assert gate.check("Delete the old folder", DELETE, {"path": "/srv/old"}).unresolved == ["path"]


def test_a_score_against_the_action_lowers_its_confidence_before_it_holds_the_call(gate_with):
    def action(log_odds):
        return gate_with("unasked", log_odds).check("Get rid of /srv/old", DELETE, {"path": "/srv/old"}).slots[-1]

    sure, shaken, held = action(-9), action(-1), action(1)
    assert (sure.settled, shaken.settled, held.settled, held.rule) == (True, True, False, "unasked")
    assert held.confidence < 0.5 < shaken.confidence < 0.9


def test_a_fit_keeps_each_sign_whatever_the_labels():
    draw = random.Random(0)
    rows = [{"for": draw.gauss(0, 1), "against": draw.gauss(0, 1)} for _ in range(2000)]
    start = Head(weights={"for": 1.0, "against": -1.0}, bias=0)
    fitted = fit_near(start, rows, [row["for"] + row["against"] > 0 for row in rows])
    assert fitted.weights["for"] > 1
    assert fitted.weights["against"] == 0
