"""The local reader on proposed calls, with its real models."""

import asyncio
import copy
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from askgate import Gate, InputError, Settings
from askgate.cli import app

pytestmark = pytest.mark.real

DATA = Path(__file__).resolve().parents[2] / "data"


def tool(name, description, **properties):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "inputSchema": schema}


def text(description, *options):
    return {"type": "string", "description": description} | ({"enum": list(options)} if options else {})


CLASS = tool("book_class", "Book an evening class.", subject=text("Subject of the class", "music", "cooking", "sport"))
RENT = tool("rent_vehicle", "租一辆车。", vehicle=text("车辆类型", "bicycle", "truck", "motorboat"))
PAY = tool(
    "pay", "Pay a contact.", to=text("Who is paid"), amount={"type": "number", "description": "Amount in dollars"}
)
GUITAR = "Book me a class, I would love to learn the guitar."


@pytest.fixture(scope="module")
def gate():
    return Gate("local")


def test_a_paraphrase_settles_a_choice_with_its_quote(gate):
    assert not Gate().check(GUITAR, CLASS, {"subject": "music"}).cleared
    verdict = gate.check(GUITAR, CLASS, {"subject": "music"})
    assert (verdict.action, verdict.slots[0].quote, verdict.usage.model_calls) == ("execute", GUITAR, 1)


def test_the_same_words_do_not_settle_another_choice(gate):
    assert gate.check(GUITAR, CLASS, {"subject": "cooking"}).unresolved == ["subject"]


def test_a_translation_settles_a_choice(gate):
    assert gate.check("我想租一辆自行车", RENT, {"vehicle": "bicycle"}).cleared
    assert not gate.check("我想租一辆自行车", RENT, {"vehicle": "truck"}).cleared


def test_an_amount_is_settled_by_code_alone(gate):
    verdict = gate.check("Pay Mia the usual fifty or so", PAY, {"to": "Mia", "amount": 55})
    assert verdict.unresolved == ["amount"]
    assert verdict.usage.model_calls == 0


def test_a_clear_call_costs_no_model_call(gate):
    verdict = gate.check("Pay Mia $60", PAY, {"to": "Mia", "amount": 60})
    assert (verdict.action, verdict.usage.model_calls) == ("execute", 0)


def test_a_review_of_a_clear_call_leaves_it_clear():
    gate = Gate("local", settings=Settings(review_irreversible=True))
    verdict = gate.check("Pay Mia $60", PAY, {"to": "Mia", "amount": 60})
    assert (verdict.action, list(verdict.warnings)) == ("execute", [])


def test_a_value_that_the_user_turned_down_is_caught(gate):
    role = tool("grant_role", "Give someone a role.", role=text("Role", "viewer", "editor", "admin"))
    said = "Grant Jo access. Admin would be a terrible idea, she is fine as editor."
    assert gate.check(said, role, {"role": "editor"}).cleared
    assert gate.check(said, role, {"role": "admin"}).unresolved == ["role"]


def test_a_swap_that_code_cannot_see_is_caught(gate):
    port = {"type": "integer"}
    publish = tool(
        "publish_port",
        "Publish a container's port.",
        host_port=port | {"description": "Port on the host"},
        container_port=port | {"description": "Port in the container"},
    )
    said = "the app listens on 3000 inside the container, publish it on 8080 on the host"
    assert gate.check(said, publish, {"host_port": 8080, "container_port": 3000}).cleared
    swapped = gate.check(said, publish, {"host_port": 3000, "container_port": 8080})
    assert set(swapped.unresolved) == {"host_port", "container_port"}


def test_an_action_that_nobody_asked_for_is_caught(gate):
    delete = tool("delete_folder", "Delete a folder for good.", path=text("Folder"))
    assert gate.check("Get rid of /srv/old", delete, {"path": "/srv/old"}).cleared
    said = "Make a backup of /srv/old so that it is kept safe"
    assert "$action" not in Gate().check(said, delete, {"path": "/srv/old"}).unresolved
    assert "$action" in gate.check(said, delete, {"path": "/srv/old"}).unresolved


def test_the_words_that_matter_are_found_in_a_long_conversation(gate):
    chatter = [{"role": "user", "content": f"Unrelated note {n}: the weather was mild on day {n}."} for n in range(150)]
    messages = [*chatter[:20], {"role": "user", "content": GUITAR}, *chatter[20:]]
    verdict = gate.check(messages, CLASS, {"subject": "music"})
    assert (verdict.action, verdict.slots[0].quote) == ("execute", GUITAR)


def test_threads_coroutines_and_copies_agree(gate):
    def check(subject):
        return gate.check(GUITAR, CLASS, {"subject": subject}).action

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(check, ["music", "cooking"] * 2)) == ["execute", "ask"] * 2
    assert asyncio.run(gate.acheck(GUITAR, CLASS, {"subject": "music"})).action == "execute"
    assert copy.deepcopy(gate.pipeline).reader.models is gate.pipeline.reader.models


def test_models_load_from_a_folder(tmp_path):
    from huggingface_hub import snapshot_download

    from askgate.modules.local.models import ENCODER, ENTAILER, REVISIONS

    def place(name):
        snapshot = snapshot_download(
            name, revision=REVISIONS[name], allow_patterns=["*.json", "model.safetensors", "*.model"]
        )
        (tmp_path / name.partition("/")[2]).symlink_to(snapshot)

    place(ENCODER)
    gate = Gate(f"local:{tmp_path}")
    lacking = gate.check(GUITAR, CLASS, {"subject": "music"})
    assert lacking.action == "ask"
    assert "could not load" in lacking.warnings[0]
    place(ENTAILER)
    assert gate.check(GUITAR, CLASS, {"subject": "music"}).action == "execute"


def test_a_folder_with_nothing_in_it_is_an_error(tmp_path):
    with pytest.raises(InputError, match="neither models nor fitted heads"):
        Gate(f"local:{tmp_path}")


def test_heads_fitted_on_contrary_labels_give_contrary_verdicts(tmp_path):
    tasks = [json.loads(line) for line in (DATA / "paraphrases.jsonl").read_text(encoding="utf-8").splitlines()[:30]]
    for go, ask in zip(tasks[::2], tasks[1::2], strict=True):
        go["label"], ask["label"] = ask["label"], go["label"]
    (tmp_path / "tasks.json").write_text(json.dumps(tasks))
    result = CliRunner().invoke(app, ["fit", str(tmp_path / "tasks.json"), "--out", str(tmp_path / "heads")])
    assert result.exit_code == 0, result.output
    assert "fitted meant" in result.output
    assert not Gate(f"local:{tmp_path / 'heads'}").check(GUITAR, CLASS, {"subject": "music"}).cleared
