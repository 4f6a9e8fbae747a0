import itertools
import json
from pathlib import Path

import pytest

from askgate.errors import InputError, LimitExceeded
from askgate.gate import Settings, Slot, decide

NAN = float("nan")


@pytest.mark.parametrize(
    "fields",
    [{"severity": 1.1}, {"clarity": NAN}, {"trust": "0.9"}, {"kind": "odd"}, {"required": "no"}, {"sevrity": 1}],
)
@pytest.mark.parametrize("build", [lambda fields: Slot(**fields), Slot.model_validate, lambda fields: decide([fields])])
def test_a_bad_slot_is_named_with_its_field(build, fields):
    with pytest.raises(InputError, match=f"Slot 'date': '{next(iter(fields))}'"):
        build({"path": "date", **fields})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"slots": Slot(path="a")}, "Pass a list"),
        ({"slots": ["a"]}, r"slots\[0\] is a str"),
        ({"slots": [{}]}, "'path' is missing"),
        ({"slots": [{"path": "a"}, {"path": "a"}]}, r"slots\[1\] repeats the path 'a'"),
        ({"irreversible": None}, "True or False"),
        ({"settings": {"low": 0.1}}, "Settings"),
        ({"language": "tlh"}, "en, zh"),
    ],
)
def test_a_bad_call_says_the_way_out(arguments, message):
    with pytest.raises(InputError, match=message):
        decide(**{"slots": [], **arguments})


def test_a_thousand_slots_is_the_limit():
    endless = ({"path": f"s{n}"} for n in itertools.count())
    assert len(decide(itertools.islice(endless, 1000)).unresolved) == 1000
    with pytest.raises(LimitExceeded, match="1,000 slots"):
        decide(endless)


def test_a_value_that_holds_itself_meets_the_nesting_limit():
    value = []
    value.append(value)
    with pytest.raises(LimitExceeded, match="32 levels"):
        decide([Slot(path="a", value=value)])


def test_a_verdict_cannot_be_reassigned():
    with pytest.raises(ValueError, match="frozen"):
        decide([Slot(path="a")]).action = "execute"


@pytest.mark.parametrize(
    "fields",
    [{"low": 0.5}, {"high": 1.5}, {"low": NAN}, {"amplifier": 0.9}, {"weights": {"intent": 0}}, {"weights": {"x": 1}}],
)
def test_settings_out_of_range_are_refused(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        Settings(**fields)


def test_settings_survive_their_file(tmp_path):
    tuned = Settings(weights={"intent": 2}, low=0.1, review_irreversible=True)
    tuned.save(tmp_path / "settings.json")
    assert Settings.load(tmp_path / "settings.json") == tuned
    assert json.loads((tmp_path / "settings.json").read_text())["version"] == 2


def test_version_1_settings_open_whole_and_gain_the_new_defaults(tmp_path):
    stored = json.loads(Path(__file__).with_name("settings-version-1.json").read_text())
    (tmp_path / "noted.json").write_text(json.dumps(stored | {"irreversible": "a note of the host's"}))
    upgraded = stored | {
        "version": 2,
        "accept_irreversible": 0.5,
        "accept_reversible": 0.5,
        "scorer": {},
        "verdict_lifetime": None,
        "hold_unreviewed": False,
    }
    assert Settings.load(tmp_path / "noted.json").model_dump() == Settings(**stored).model_dump() == upgraded


def test_a_settings_file_may_lack_a_version_and_hold_more(tmp_path):
    (tmp_path / "settings.json").write_text('{"high": 0.6, "tuned_on": "support tickets"}')
    assert Settings.load(tmp_path / "settings.json") == Settings(high=0.6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "cannot read"),
        ("{low", "not valid JSON"),
        ("[]", "one JSON object"),
        ('{"version": 3}', "reads version 1 or 2"),
        ('{"accept_irreversible": 0.2}', "accept_irreversible.*0.25"),
        ('{"version": 2, "accept_ireversible": 0.9}', "Did you mean 'accept_irreversible'"),
        ('{"hihg": 0.6}', "Did you mean 'high'"),
        ('{"low": 0.9}', "low < high"),
    ],
)
def test_a_bad_settings_file_is_named_with_the_fix(tmp_path, text, message):
    if text:
        (tmp_path / "tuned.json").write_text(text)
    with pytest.raises(InputError, match=f"tuned.json: .*{message}"):
        Settings.load(tmp_path / "tuned.json")
