"""Recognizers and language folders from outside the package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from evidence_stories import PAY, assert_clears, assert_held, check, field, result, slot, tool

from askgate import Gate, InputError, add_recognizer
from askgate.evidence.recognizers.added import ADDED
from askgate.languages import folders

GERMAN = Path(__file__).parents[2] / "examples/languages/de"
SCRAP = tool("scrap_part", "Scrap a part", {"part": field("string", "The part")})
PART = r"(?i)(?:pn|part)[ -]?\d+"
CHECK = """
import json, sys
from askgate import Gate
verdict = Gate().check([{"role": "user", "content": sys.argv[1]}], *json.loads(sys.argv[2]))
print(json.dumps({"cleared": verdict.cleared, "prompt": verdict.prompt, "warnings": verdict.warnings}))
"""


def part_number(text):
    return f"PN-{int(re.sub(r'[^0-9]', '', text)):05}"


@pytest.fixture(autouse=True)
def _no_recognizer_outlives_its_test():
    yield
    ADDED.clear()


def verdict_with(folder, words, **arguments):
    command = [sys.executable, "-c", CHECK, words, json.dumps([PAY, arguments or None])]
    done = subprocess.run(command, env=os.environ | {folders.VARIABLE: str(folder)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("find", [PART, re.compile(PART), lambda text: [m.span() for m in re.finditer(PART, text)]])
def test_an_added_type_matches_in_any_spelling(find):
    assert not check("Scrap part 42", SCRAP, part="PN-00042").cleared
    add_recognizer("part", find, normalize=part_number)
    assert_clears(check("Scrap part 42", SCRAP, part="PN-00042"), part="user")
    assert slot(check("Scrap part 421", SCRAP, part="PN-00042"), "part").rule == "ungrounded"


def test_an_added_type_is_corrected_looked_up_and_filled_in_like_any_other():
    add_recognizer("part", PART, normalize=part_number, fields="part*")
    assert_held(check(["Scrap part 42", "Sorry, I meant pn 43"], SCRAP, part="PN-00042"), "part", suggested="PN-00043")
    stock = result("list_parts", [{"id": "pn 42", "name": "hinge"}, {"id": "pn 43", "name": "latch"}])
    assert_clears(check(["Scrap the hinge", stock], SCRAP, part="PN-00042"), part="tool")
    assert_held(check(["Scrap the hinge", stock], SCRAP, part="PN-00043"), "part")
    assert check("Scrap part 42", SCRAP).arguments == {"part": "PN-00042"}


def test_other_fields_are_left_alone():
    add_recognizer("part", PART, normalize=part_number, fields=["sku"])
    assert_held(check("Scrap part 42", SCRAP, part="PN-00042"), "part")


@pytest.mark.parametrize(
    ("given", "named"), [({"find": "("}, "find"), ({"normalize": 3}, "normalize"), ({"fields": 3}, "fields")]
)
def test_a_bad_recognizer_is_refused(given, named):
    with pytest.raises(InputError, match=f"'part': {named}"):
        add_recognizer("part", **{"find": PART} | given)


def test_a_recognizer_that_raises_is_named():
    add_recognizer("part", PART, normalize=float)
    with pytest.raises(InputError, match="'part' raised ValueError"):
        check("Scrap part 42", SCRAP, part="PN-00042")


def test_an_added_language_is_read_and_spoken():
    words = "Schick Mia 80 Dollar. Ach nein, lieber 60."
    assert verdict_with(GERMAN, words, to="Mia", amount=60) == {"cleared": True, "prompt": "", "warnings": []}
    assert "Soll ich mit „Send money“ fortfahren?" in verdict_with(GERMAN, words, to="Mia", amount=80)["prompt"]


def test_a_folder_of_empty_files_works_in_english(tmp_path):
    (folder := tmp_path / "de").mkdir()
    for file in folders.SHIPPED.glob("en/*.toml"):
        (folder / file.name).touch()
    assert verdict_with(folder, "Ich möchte bitte Geld schicken, aber nicht so viel")["prompt"].startswith("Could you")


def test_wording_alone_does_not_make_a_language_readable(tmp_path):
    (folder := tmp_path / "de").mkdir()
    shutil.copy(GERMAN / "wording.toml", folder)
    verdict = verdict_with(folder, "Schick Mia bitte 60 Dollar", to="Mia", amount=60)
    assert not verdict["cleared"]
    assert verdict["warnings"]


@pytest.mark.parametrize("code", ["en", "zh"])
def test_a_copy_of_a_shipped_folder_is_sound(tmp_path, code):
    assert "cues" in folders._read_folder(shutil.copytree(folders.SHIPPED / code, tmp_path / "de"))


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("cues.toml", "[cues]\nja = 'ja'", "'cues.ja' is no key"),
        ("cues.toml", "[cues]\nyes = ['ja']", "'cues.yes' must be text"),
        ("cues.toml", "[cues\n", "line 1"),
        ("wording.toml", "[questions]\nmissing = '{betreff}?'", "'questions.missing' has the placeholder {betreff}"),
        ("language.toml", "word = '('", "'word' is no regular expression"),
        ("language.toml", "stemmer = 'deutsch'", "'stemmer' must be one of"),
        ("quantities.toml", "rules = [{ on = 'eins', pattern = '' }]", "'rules.0.read' is missing"),
        ("woerter.toml", "", "is no file of a language folder"),
    ],
)
def test_a_bad_folder_is_refused_by_file_and_key(tmp_path, name, text, error):
    (folder := tmp_path / "de").mkdir()
    (folder / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"{name}.*{re.escape(error)}"):
        folders._read_folder(folder)


def test_a_folder_that_is_named_too_late_is_an_error(monkeypatch):
    monkeypatch.setenv(folders.VARIABLE, str(GERMAN))
    with pytest.raises(InputError, match="before the first import"):
        Gate()
