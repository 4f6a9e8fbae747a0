import copy
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.errors import InputError, LimitExceeded
from askgate.policy import load_pack

EXPENSES = Path(__file__).parents[2] / "data" / "policies" / "expenses.yaml"
FACTS = "facts: {amount: {type: number}, day: {type: date}, tier: {options: [gold, basic]}}\n"


@pytest.fixture
def read(tmp_path):
    def write_and_load(text, name="pack.yaml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_pack(tmp_path / name)

    return write_and_load


@pytest.mark.parametrize(
    ("clause", "advice"),
    [
        ("defines: {fact: amont, at_most: 1}", 'Did you mean "amount"'),
        ("defines: {clause: B}", "which is no clause"),
        ("defines: {clause: A}", "cycle, A -> A"),
        ("rules: [{require: {clause: A}}]", 'has no "defines"'),
        ("text: t, valid_from: 2027-02-01, valid_to: 2027-01-01", "Swap"),
        ("text: t, valid_to: 2027-02-30", "YYYY-MM-DD"),
        ("text: t, valid_to: 01/02/2027", "YYYY-MM-DD"),
        ("text: t, acess: [staff]", 'Did you mean "access"'),
        ("text: one, two", "comma in quotes"),
        ("text: t, scope: north", "Give a mapping"),
        ("title: t", "says nothing"),
        ("rules: [{when: true}]", 'no "require"'),
        ("rules: [{require: }]", "not a condition"),
        ("defines: amount < 5", "not a condition"),
        ("defines: {fact: tier, is: silver}", "gold, basic"),
        ("defines: {fact: tier, at_most: gold}", "no order"),
        ("defines: {fact: amount, at_most: '1,000'}", "not a number"),
        ("defines: {fact: amount, at_least: 2, at_most: 1}", "Swap"),
        ("defines: {days_from: day, to: amount, at_most: 1}", "type date"),
        ("defines: {any: []}", "is empty"),
    ],
)
def test_a_fault_is_refused_with_the_file_the_clause_and_the_fix(read, clause, advice):
    with pytest.raises(InputError) as error:
        read(f"{FACTS}clauses:\n  - {{id: A, {clause}}}\n")
    assert 'pack.yaml, line 3, clause "A"' in str(error.value)
    assert advice in str(error.value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "- {id: A, text: t}\n- {id: A, text: u}", "line 2.*already used at .*line 1"),
        ("a.yaml", "- id: A\n  access: staff\n  access: all", 'line 3: the key "access" is repeated'),
        ("a.yaml", "clauses: [", "not YAML"),
        ("a.yaml", "name: a\n---\nname: b", "second document"),
        ("a.yaml", "clauses: !!python/name:print", "no tags"),
        ("a.yaml", "clauses: &a [*a]", "needs a finished &a"),
        ("a.yaml", "", "no clauses"),
        ("a.yaml", "version: 3", "upgrade"),
        ("a.yaml", "version_by: day\nclauses: [{id: A, text: t}]", "not a date fact"),
        ("a.yaml", "name: 退货".encode("gbk"), "Save the file as UTF-8"),
        ("a.jsonl", '{"id": "A", "text": "t"}\n{"id": ', "line 2: not JSON"),
        ("a.jsonl", '{"id": "A", "id": "B"}', 'line 1: the key "id" is repeated'),
        ("a.md", "---\nacess: staff\n---\nText", 'Did you mean "access"'),
        ("a.md", "---\naccess: staff\n\n# Rule\nText", "never ends"),
        ("a.csv", "id,text", "format is unknown"),
    ],
)
def test_a_faulty_file_is_refused(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.yaml"):
        load_pack(tmp_path / "gone.yaml")


def test_yaml_does_not_turn_names_into_booleans_or_numbers(read):
    pack = read(
        "facts: {on: {options: [no, se]}, n: {type: number, default: 010}, ok: {type: boolean, default: no}}\n"
        "clauses: [{id: 1.10, text: t, scope: {country: NO}}]"
    )
    assert list(pack.facts["on"].options) == ["no", "se"]
    assert (pack.facts["n"].default, pack.facts["ok"].default) == (10, False)
    assert (pack.clauses[0].id, pack.clauses[0].scope) == ("1.10", {"country": {"NO"}})


def test_anchors_and_merges_share_settings(read):
    pack = read("- &base {id: A, text: t, access: staff}\n- {<<: *base, id: B}")
    assert (pack.clauses[1].id, pack.clauses[1].access) == ("B", {"staff"})


def test_aliases_cannot_multiply_without_limit(read):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(LimitExceeded, match="aliases"):
        read("\n".join(["a0: &a0 [x]", *levels]))


@pytest.mark.parametrize(("name", "depth"), [("a.yaml", 100), ("a.json", 100_000)])
def test_deep_nesting_meets_the_limit(read, name, depth):
    with pytest.raises(LimitExceeded, match="nesting"):
        read("[" * depth + "]" * depth, name)


def test_a_file_saved_on_windows_is_the_same_pack(read):
    text = EXPENSES.read_text(encoding="utf-8")
    assert read("\ufeff" + text.replace("\n", "\r\n")) == read(text)


def test_json_lines_keep_their_line_and_may_start_with_the_packs_keys(read):
    lines = [{"name": "fees", "facts": {"n": {"type": "number"}}}, {"id": 7, "text": "a\u2028b"}]
    pack = read("\n\n".join(json.dumps(line, ensure_ascii=False) for line in lines), "a.jsonl")
    assert (pack.name, pack.clauses[0].id, pack.clauses[0].is_prose) == ("fees", "7", True)
    assert pack.clauses[0].place.endswith("a.jsonl, line 3")


HANDBOOK = """\
---
access: staff
---
# Handbook

## Leave

### Holidays
You get 25 days.
```
# not a heading
```
#### Part-time staff
Pro rata.

### Sick leave
Tell us by nine.

### Exceptions
Not if you are in hospital.

### 病假
九点前告知。
"""


def test_markdown_is_split_so_that_a_rule_keeps_its_exceptions(read):
    holidays, sick, chinese = read(HANDBOOK, "hr.md").clauses
    assert (holidays.id, holidays.title) == ("hr.md#holidays", "Handbook > Leave > Holidays")
    assert holidays.place.endswith("hr.md, line 8")
    assert "Pro rata" in holidays.text
    assert "hospital" in sick.text
    assert (chinese.id, chinese.access) == ("hr.md#病假", {"staff"})


def test_a_folder_gives_each_clause_its_own_id(tmp_path):
    (tmp_path / "eu").mkdir()
    (tmp_path / "eu" / "fees.md").write_text("Intro\n\n# Fees\nOne\n\n# Fees\nTwo")
    assert [clause.id for clause in load_pack(tmp_path).clauses] == [
        "eu/fees.md",
        "eu/fees.md#fees",
        "eu/fees.md#fees~2",
    ]


SOUND = {
    "version_by": "day",
    "tools": ["pay"],
    "facts": {"day": {"type": "date", "default": "now"}, "end": {"type": "date"}, "tier": {"options": {"a": ["A"]}}},
    "clauses": [
        {"id": "A", "scope": {"k": "v"}, "access": ["s"], "defines": {"not": {"fact": "tier", "in": ["a"]}}},
        {
            "id": "B",
            "rules": [{"when": {"any": [{"clause": "A"}]}, "require": {"days_from": "day", "to": "end", "at_most": 1}}],
        },
    ],
}
ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.dates() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "fact", "is", 1]), inner),
    max_leaves=4,
)


def places_in(node):
    for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
        yield node, key
        yield from places_in(node[key])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, len(list(places_in(SOUND))) - 1), ODD)
def test_any_odd_value_gives_a_pack_or_an_error_that_says_where(index, value):
    document = copy.deepcopy(SOUND)
    parent, key = list(places_in(document))[index]
    parent[key] = value
    try:
        assert load_pack(document).clauses
    except InputError as error:
        assert str(error).startswith("policy")
