import pytest

from askgate import Gate


def tool(**properties):
    schema = {"type": "object", "properties": properties}
    return {"name": "search", "inputSchema": schema, "annotations": {"readOnlyHint": True}}


CARRIER = tool(carrier={"type": "string", "enum": ["Norway Post", "Royal Mail"]})
BED = tool(bed={"type": "string", "enum": ["King-size", "Single"]})


@pytest.mark.parametrize(
    ("said", "schema", "arguments"),
    [
        ("My parcel goes to Norway", CARRIER, {}),
        ("It goes by Norway Post", CARRIER, {"carrier": "Norway Post"}),
        ("A child-size one, please", BED, {}),
        ("A king, please", BED, {"bed": "King-size"}),
    ],
)
def test_part_of_a_label_in_another_role_fills_nothing(said, schema, arguments):
    assert Gate().check(said, schema).arguments == arguments
