import pytest

pytest.importorskip("torch")

from askgate.modules.local.rules.structure import read_provisions

pytestmark = pytest.mark.real  # it needs the local extra


@pytest.mark.parametrize(
    ("text", "conditions", "needs", "forbids"),
    [
        ("You can swap it if it is sealed and you have the box.", ["it is sealed", "you have the box"], "all", False),
        ("If it is worn or it is stained, you cannot swap it.", ["it is worn", "it is stained"], "any", True),
        ("# Swaps\nYou can swap either of these:\n* shoes\n* hats", ["shoes", "hats"], "any", False),
        ("Gift cards cannot be refunded unless they are faulty.", ["Gift cards", "they are faulty"], "all", True),
        ("如果包装完好，并且有小票，可以换货。", ["包装完好", "有小票"], "all", False),
    ],
)
def test_a_rule_is_split_into_its_conditions(text, conditions, needs, forbids):
    (provision,) = read_provisions(text)
    assert ([each.words for each in provision.conditions], provision.needs) == (conditions, needs)
    assert provision.forbids == forbids
