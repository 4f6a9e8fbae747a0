import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from askgate.errors import InputError
from askgate.metrics.task_files import read_task_file
from askgate.metrics.tasks import BadTask, Task, read_task

FIRST, SECOND = '{"id": "a", "messages": "订票\u2028now"}', '{"id": "b", "messages": "hello"}'


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content):
        (tmp_path / "t").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_task_file("t")

    return read


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n{SECOND}",
        f"\ufeff{FIRST}\r\n{SECOND}\r\n",
        f"{FIRST}\r{SECOND}\r",
        f"\n  {FIRST}\n\n \t\n{SECOND}  \n\n",
        f"[{FIRST}, {SECOND}]",
        f"[\n{FIRST},\n{SECOND}\n]\n",
        json.dumps([json.loads(FIRST), json.loads(SECOND)], indent=2),
    ],
)
def test_every_way_of_saving_gives_the_same_tasks(read, text):
    assert [(task.id, task.inputs["messages"]) for task in read(text)] == [("a", "订票\u2028now"), ("b", "hello")]


def test_one_task_may_spread_over_many_lines(read):
    assert [task.id for task in read(json.dumps(json.loads(FIRST), indent=2))] == ["a"]


@pytest.mark.parametrize("broken", ['{"id": "x", "messages": [', "{", "[1, 2]", "a title", "42"])
@pytest.mark.parametrize("position", [0, 1, 2])
def test_a_broken_line_spoils_only_itself(read, broken, position):
    lines = [FIRST, SECOND]
    lines.insert(position, broken)
    tasks = read("\n".join(lines))
    assert tasks.pop(position).error.startswith(f"t, line {position + 1}: ")
    assert [task.id for task in tasks] == ["a", "b"]


def test_a_broken_document_is_one_error_at_its_line(read):
    [bad] = read('[\n  {"messages": "hi"},\n  {"messages": hi}\n]')
    assert bad.error.startswith("t, line 3: not valid JSON")


def test_a_list_that_was_cut_short_is_one_error(read):
    [bad] = read(f"[\n{FIRST},\n{SECOND}")
    assert "not valid JSON" in bad.error


def test_a_bad_item_of_a_list_is_found_by_its_line(read):
    assert read(f'[\n{FIRST},\n\n{{"id": "b"}}]')[1].error.startswith('t, line 4, task 2: "messages" is missing')


def test_a_task_without_an_id_is_named_after_its_line(read):
    assert read('\n{"messages": "hi"}')[0].id == "t, line 2"


@pytest.mark.parametrize("content", ["", " \n", "[]"])
def test_an_empty_file_is_an_error(read, content):
    with pytest.raises(InputError, match="t holds no tasks"):
        read(content)


def test_another_encoding_is_named_with_the_fix(read):
    with pytest.raises(InputError, match=r"t, line 2: .* Save the file as UTF-8"):
        read(f'{SECOND}\n{{"messages": "café"}}'.encode("latin-1"))


def test_endless_nesting_is_a_bad_task(read):
    assert "not valid JSON" in read("[" * 100_000)[0].error


@pytest.mark.parametrize(
    ("record", "problem"),
    [
        ({"messages": "hi", "argument": {}}, 'Write "arguments"'),
        ({"Messages": "hi"}, 'Write "messages"'),
        ({"messages": "hi", "id": ["a"]}, '"id" must be'),
        ({"messages": "hi", "irreversible": True}, "x-askgate"),
        ({"slots": [], "tool": {}}, "Keep one or the other"),
    ],
)
def test_a_field_that_would_be_silently_ignored_is_an_error(record, problem):
    assert problem in read_task(record, "here").error


def test_labels_notes_and_nulls_never_reach_the_check():
    task = read_task({"messages": "hi", "tool": None, "note": "mine", "label": {"ask": True}}, "here")
    assert task.inputs == {"messages": "hi"}


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([FIRST, "{", "}", "[", "]", ",", "\n", "\r", '"', "\\ud800", "1", " "])))
def test_any_text_gives_tasks_or_errors_that_name_the_line(read, pieces):
    for task in read("".join([*pieces, FIRST])):
        assert isinstance(task, Task | BadTask)
        assert (task.place if isinstance(task, Task) else task.error).startswith("t, line ")
