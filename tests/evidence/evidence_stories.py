"""The tools and the shorthand that the evidence stories share."""

import json

from askgate import Gate

NOW = "2027-03-09"  # a Tuesday


def field(type, description, **more):
    return {"type": type, "description": description, **more}


def tool(name, description, required, optional=None):
    schema = {"type": "object", "properties": required | (optional or {}), "required": list(required)}
    return {"name": name, "description": description, "inputSchema": schema}


def hinted(tool, name=None, **hints):
    """A copy of `tool` with hints on the property `name`, or else on the tool."""
    copy = json.loads(json.dumps(tool))
    (copy["inputSchema"]["properties"][name] if name else copy)["x-askgate"] = hints
    return copy


PAY = tool(
    "send_money", "Send money", {"to": field("string", "Recipient"), "amount": field("number", "Amount in dollars")}
)
PAY_ZH = tool("transfer", "转账", {"to": field("string", "收款人"), "amount": field("number", "金额（元）")})
CHARGE = tool("charge", "Charge the card", {"amount": field("integer", "Amount in cents")})
CANCEL = tool("cancel_order", "Cancel an order", {"order_id": field("string", "The order's id")})
FLY = tool(
    "book_flight",
    "Book a flight",
    {"origin": field("string", "Departure city"), "destination": field("string", "Arrival city")},
)
DAY = field("string", "The day", format="date")
VISIT = tool("book_visit", "Book a visit", {"date": DAY})
ALARM = tool("set_alarm", "Set an alarm", {"time": field("string", "Time as HH:MM")})
STAY = tool(
    "book_hotel",
    "Book a hotel",
    {"check_in": DAY | {"description": "Check-in date"}, "check_out": DAY | {"description": "Check-out date"}},
)
TABLE = tool(
    "book_table",
    "Book a table",
    {"restaurant": field("string", "Restaurant name")},
    {"party_size": field("integer", "Number of people", default=2)},
)
PURGE = tool(
    "delete_folder",
    "Delete a folder",
    {"path": field("string", "Folder path")},
    {"dry_run": field("boolean", "Only show what would be deleted", default=False)},
)
MAIL = tool(
    "send_email",
    "Send an email",
    {"to": field("string", "Recipient's email address"), "body": field("string", "Message body")},
)
SQL = tool("run_sql", "Run a SQL statement", {"sql": field("string", "The SQL statement")})


def system(text):
    return {"role": "system", "content": text}


def agent(text):
    return {"role": "assistant", "content": text}


def result(name, content, **arguments):
    """An earlier call of the agent's, and what it returned."""
    call = {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": name, "content": text},
    ]


def check(turns, tool, *, facts=None, now=NOW, trusted=(), **arguments):
    """A plain string is the user's turn. With no arguments, the gate fills them in."""
    messages = []
    for turn in [turns] if isinstance(turns, str) else turns:
        if isinstance(turn, str):
            turn = {"role": "user", "content": turn}
        messages += turn if isinstance(turn, list) else [turn]
    return Gate(trusted_tools=trusted).check(messages, tool, arguments or None, now=now, facts=facts)


def slot(verdict, path):
    return next(each for each in verdict.slots if each.path == path)


def assert_clears(verdict, **sources):
    assert verdict.cleared, [(each.path, each.doubt, each.suggested) for each in verdict.slots if each.doubt]
    assert {path: slot(verdict, path).source for path in sources} == sources


def assert_held(verdict, path, doubt=None, suggested=None):
    assert not verdict.cleared, "the call cleared"
    assert path in verdict.unresolved
    if doubt is not None:
        assert slot(verdict, path).doubt == doubt
    if suggested is not None:
        assert slot(verdict, path).suggested == suggested
