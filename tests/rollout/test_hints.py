import json

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from askgate import Gate, InputError
from askgate.cli import app
from askgate.inputs.fields import list_fields
from askgate.inputs.host_hints import read_host_hints
from askgate.inputs.tools import read_tool

PAYEE = {"type": "object", "properties": {"iban": {"type": "string", "x-askgate": {"severity": 0.5}}}}
PAY = {
    "name": "pay",
    "description": "Send money",
    "inputSchema": {
        "properties": {
            "amount": {"type": "number"},
            "pin": {"type": "string"},
            "payees": {"type": "array", "items": {"$ref": "#/$defs/Payee"}},
        },
        "required": ["amount"],
        "$defs": {"Payee": PAYEE},
    },
}


def gate(**tools):
    return Gate(hints={"tools": tools})


def hint_file(tmp_path, text):
    (tmp_path / "hints.yaml").write_text(text)
    return tmp_path / "hints.yaml"


def test_a_skipped_tool_is_cleared_unchecked_and_its_secret_is_masked():
    skipping = gate(pay={"mode": "skip", "confirm": True, "arguments": {"pin": {"secret": True}}})
    verdict = skipping.check("Stop, do not pay", PAY, {"amount": 80, "pin": "zq-4471"})
    assert (verdict.action, verdict.mode, verdict.arguments["pin"]) == ("execute", "skip", "zq-4471")
    assert "zq-4471" not in verdict.masked().model_dump_json()
    assert skipping.run(verdict.id, lambda amount, pin: amount) == 80


def test_a_shadowed_tool_gets_its_real_verdict():
    verdict = gate(pay={"mode": "shadow"}).check("Send 60 dollars", PAY, {"amount": 80})
    assert (verdict.action, verdict.mode) == ("ask", "shadow")


def test_a_tool_cannot_choose_its_own_mode():
    with pytest.raises(InputError, match="for the host to say"):
        Gate().check("Hello", PAY | {"x-askgate": {"mode": "skip"}}, {"amount": 80})


def test_an_exact_mode_beats_a_later_glob():
    hints = read_host_hints({"tools": {"pay": {"mode": "enforce"}, "*": {"mode": "shadow"}, "g*": {"mode": "skip"}}})
    assert [hints.mode(name) for name in ("pay", "refund", "get")] == ["enforce", "shadow", "skip"]


@pytest.mark.parametrize(
    ("name", "path", "severity"), [("pay", "payees.iban", 1), ("pay", "payees", 1), ("p*", "payees.iban", 0.5)]
)
def test_an_exact_name_beats_an_arguments_own_hint_which_beats_a_glob(name, path, severity):
    hints = read_host_hints({"tools": {name: {"arguments": {path: {"severity": 1, "secret": True}}}}})
    tool = read_tool(hints.applied(read_tool(PAY)).as_definition())
    *_, iban = list_fields(tool, {"payees": [{"iban": "DE1"}]})
    assert (iban.path, iban.hints.severity, iban.is_secret) == ("payees[0].iban", severity, True)
    assert list(hints.unmatched({"pay": tool})) == []


def test_a_misspelt_argument_is_a_warning():
    verdict = gate(pay={"arguments": {"pinn": {"secret": True}}}).check("Send 60 dollars", PAY, {"amount": 60})
    assert verdict.warnings == ['The hints for "pay" name the argument "pinn", which it lacks. Did you mean "pin"?']


def test_an_arguments_hint_outlives_the_gate_that_gave_it(tmp_path):
    first = Gate(store=tmp_path / "s.db", hints={"tools": {"pay": {"arguments": {"pin": {"secret": True}}}}})
    asked = first.check("Send 60 dollars", PAY, {"amount": 80, "pin": "zq-4471"}, thread="t")
    first.close()
    second = Gate(store=tmp_path / "s.db")
    assert "zq-4471" not in second.answer(asked.id, {"amount": 60}).masked().model_dump_json()
    second.close()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("tools:\n  *_user: {mode: skip}", "line 2: not YAML.*glob in quotes"),
        ("tools:\n  pay: {mode: skip}\n  pay: {confirm: true}", 'line 3: "pay" is repeated'),
        ("tools:\n  pay: {mode: off}", "one of enforce, shadow, skip"),
        ("tools:\n  pay: {secret: true}", 'under "arguments"'),
        ("tools:\n  pay: {arguments: {pin: {secrett: true}}}", 'Did you mean "secret"'),
        ("pay: {mode: skip}", 'must map "tools"'),
        ("", 'must map "tools"'),
    ],
)
def test_a_wrong_file_is_named_with_its_fault(tmp_path, text, complaint):
    with pytest.raises(InputError, match=f"hints.yaml.*{complaint}"):
        Gate(hints=hint_file(tmp_path, text))


def test_every_command_that_checks_takes_hints():
    options = {name: {each.name for each in command.params} for name, command in get_command(app).commands.items()}
    checking = [name for name, given in options.items() if given & {"reader", "settings"} and name != "demo"]
    assert [name for name in checking if "hints" not in options[name]] == []


@pytest.mark.parametrize("command", [["check", "--json"], ["eval", "--failures"]])
def test_a_command_applies_the_file_and_warns_of_a_stray_name(tmp_path, command):
    path = hint_file(tmp_path, "tools:\n  pay: {arguments: {pin: {secret: yes}}}\n  refund: {mode: skip}")
    task = {"messages": ["Send 60"], "tool": PAY, "arguments": {"amount": 80, "pin": "zq-4471"}}
    line = json.dumps(task | {"label": {"ask": False}})
    result = CliRunner().invoke(app, [*command, "-", "--hints", str(path)], line)
    assert (result.exit_code, "********" in result.stdout, "zq-4471" in result.stdout) == (0, True, False)
    assert 'warning: The hints name "refund", which matches no tool.' in result.stderr
