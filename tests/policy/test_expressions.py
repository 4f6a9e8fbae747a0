import random
from datetime import UTC
from decimal import Decimal

import cel
import pytest

from askgate import InputError
from askgate.policy.expressions import Absent, Evaluation, Fault, TooMuchWork, read_expression

ARGS = {"n": 3, "price": 19.99, "tags": ["a", "b"], "none": None, "many": list(range(1000)), "object": object()}


def value(source):
    return Evaluation({"args": ARGS}.__getitem__, UTC).value(read_expression(source).tree, {})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("args.price * args.n - 59.97", 0),
        ("7 / 2", Decimal("3.5")),
        ("sum([1, 2.5]) + sum([])", Decimal("3.5")),
        ("max(args.many) + min(2, 3)", 1001),
        ("args.tags[size(args.tags) - 1]", "b"),
        ("args.gone > 1 || true", True),
        ("has(args.gone) ? args.gone : 0", 0),
        ("true == 1", False),
        ("[1, {'a': 2}] == [1.0, {'a': 2.0}]", True),
        ("timestamp('2027-03-09') + duration('1h30m') == timestamp('2027-03-09T02:30:00+01:00')", True),
        ("timestamp('2027-03-09T23:00:00Z').getDayOfWeek('Asia/Tokyo')", 3),
        (r"'A-12'.matches(r'^A-\d+$') && 'A-12'.split('-')[1] == string(12)", True),
    ],
)
def test_a_value(source, expected):
    assert value(source) == expected


@pytest.mark.parametrize("source", ["args.gone", "args.tags[2]", "args.tags[-1]", "args.none.x", "args.none + 1"])
def test_what_is_not_there_is_absent(source):
    with pytest.raises(Absent):
        value(source)


@pytest.mark.parametrize(
    "source",
    ["args.n / 0", "args.tags * 2", "timestamp(args.tags[0])", "args.object", "args.tags[0].__class__", "!args.n"],
)
def test_data_that_does_not_fit_is_a_fault(source):
    with pytest.raises(Fault):
        value(source)


@pytest.mark.parametrize(
    "source",
    [
        "args.many.all(a, args.many.all(b, args.many.all(c, true))) || true",
        "['ab']" + ".map(s, s + s)" * 60,
        "[[1]]" + ".map(s, [s, s])" * 60 + ".exists(s, s == s)",
        "args.many.map(a, args.many + args.many)",
    ],
)
def test_work_is_bounded(source):
    with pytest.raises(TooMuchWork):
        value(source)


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("record.id", 'character 1, "record" is no variable. Did you mean "records"'),
        ("open('notes.txt')", '"open" is no function'),
        ("args.n = 3", "character 8"),
        ("args.tags.exists(true)", "a name for each item"),
        ("args.tags.all(t, true) && t", '"t" is no variable'),
        ("now - duration('2d')", "no days"),
        ("args.a.matches(args.b)", "written out"),
        ("args.a.matches('(')", "no regular expression"),
        ("(" * 40 + "1" + ")" * 40, "past the limit"),
        ("1" + "+1" * 200, "past the limit"),
    ],
)
def test_a_bad_expression_is_refused(source, error):
    with pytest.raises(InputError, match=error):
        read_expression(source)


def written(rng, kind, depth):
    forms = {
        "N": ["N + N", "N - N", "N * N", "(N) % 7", "(B ? N : N)", "size(L)", "-(N)", "(L + [1])[0]"],
        "B": ["N < N", "N >= N", "B && B", "B || B", "!(B)", "N in L", "(L) == (L)", "(L).exists(x, x > N)"],
        "L": ["[N, N]", "L + L", "(L).map(x, x * N)", "(L).filter(x, B)", "(L).map(x, x > N, N)"],
    }
    leaves = {"N": ["0", "2", "5", "args.n"], "B": ["true", "false", "has(args.n)", "has(args.z)"], "L": ["[1, 4]"]}
    form = rng.choice(forms[kind] if depth else leaves[kind])
    return "".join(written(rng, each, depth - 1) if each in forms else each for each in form)


def test_random_expressions_agree_with_another_implementation():
    rng = random.Random(1)
    for _ in range(400):
        source = written(rng, rng.choice("NBL"), 3)
        assert value(source) == cel.evaluate(source, {"args": {"n": 3}}), source


def test_any_text_is_read_or_refused_and_then_has_a_value_or_none():
    rng, values = random.Random(2), 0
    pieces = ["args", ".n", ".tags", "[", "]", "(", ")", "{", "}", ":", ",", "1", "'a'", "+", "-", "in", "size", "int"]
    for _ in range(5000):
        try:
            value(" ".join(rng.choices(pieces, k=rng.randint(1, 5))))
        except (InputError, Absent, Fault):
            continue
        values += 1
    assert values > 50
