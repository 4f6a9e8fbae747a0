import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import InputError
from askgate.metrics.task_files import read_tasks
from askgate.optimize.grouping import group_tasks
from askgate.optimize.splitting import split


def read(*records):
    return [task for _, task in read_tasks(records)]


def said(*turns, **fields):
    chat = [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)]
    return {"messages": [{"role": "system", "content": "Be brief."}, *chat], "label": {"ask": False}} | fields


def others(count):
    return [said(f"Order {number} pens.", label={"ask": number % 4 == 0}) for number in range(count)]


def sizes(records):
    return sorted(map(len, group_tasks(read(*records))))


def texts(tasks):
    return sorted(str(task.inputs) for task in tasks)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (said("Pay Mia.", group=7), said("Pay Leo.", group=7)),
        (said("Pay Mia.", thread="t"), said("Pay Leo.", thread="t")),
        (said("Pay Mia."), said(messages="Pay Mia.")),
        (said("Pay Mia."), said("Pay Mia.", "How much?", "60")),
        (said("Pay Mia.", id="pay-1-go"), said("Pay Leo.", id="pay-1-ask")),
        (said("Pay Mia.", id="pay-go"), said("Pay Leo.", id="pay-ask")),
        (said("Pay Mia.", id="12a"), said("Pay Leo.", id="12b")),
        (said("Pay Mia.", id="chat_09-0"), said("Pay Leo.", id="chat_09-4")),
        ({"slots": [{"path": "to", "value": 1}]}, {"slots": [{"value": 1, "path": "to"}]}),
    ],
)
def test_tasks_of_one_conversation_or_pair_stay_together(one, other):
    assert sizes([one, other, *others(3)]) == [1, 1, 1, 2]


def test_a_shared_greeting_makes_no_conversation():
    greeted = [said("Hi", "Hello!", f"Order {number} cups.") for number in range(6)]
    assert sizes([said("Hi"), *greeted, *others(40)]) == [1] * 47


@pytest.mark.parametrize("pattern", ["task-{}", "v2-{}", "2026-10-{}", "line{}"])
def test_numbered_ids_make_no_pairs(pattern):
    assert sizes([each | {"id": pattern.format(number)} for number, each in enumerate(others(20))]) == [1] * 20


def test_guesses_that_would_chain_everything_are_not_believed():
    chained = [said(f"Say {(number + 1) // 2}.", id=f"{number // 2}{'ab'[number % 2]}") for number in range(60)]
    assert max(sizes(chained)) == 2


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.permutations([*others(40), said("A.", group=1), said("B.", group=1)]), st.integers())
def test_the_split_is_by_seed_and_label_and_not_by_order(records, seed):
    train, held = split(read(*records), 0.3, seed)
    assert texts(held) == texts(split(read(*sorted(records, key=str)), 0.3, seed)[1])
    assert texts(train + held) == texts(read(*records))
    assert (sum(task.label["ask"] for task in held), len(held)) == (3, 13)
    assert sum(task.group == 1 for task in held) in (0, 2)


def test_another_seed_holds_out_other_tasks():
    assert split(read(*others(40)), 0.3, 0) != split(read(*others(40)), 0.3, 1)


def test_every_process_makes_the_same_split(task_file):
    path = task_file(*others(30))
    code = (
        "import sys; from askgate.metrics.task_files import read_tasks; from askgate.optimize.splitting import split;"
        "print([task.id for task in split([task for _, task in read_tasks(sys.argv[1])], 0.3, 0)[1]])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, path], env=os.environ | {"PYTHONHASHSEED": "1"})
    assert printed.decode().strip() == str([task.id for task in split(read(path), 0.3, 0)[1]])


@pytest.mark.parametrize("share", [0.01, 0.99])
def test_neither_side_is_left_empty(share):
    assert list(map(len, split(read(*others(2)), share, 0))) == [1, 1]


def test_one_conversation_cannot_be_split():
    with pytest.raises(InputError, match="other conversations"):
        split(read(*(each | {"group": "all"} for each in others(5))), 0.3, 0)


def test_a_group_is_a_name_or_a_number():
    assert '"group" must be' in read(said("Hi", group=["a"]))[0].error
