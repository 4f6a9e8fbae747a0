"""The tools, conversations and replies that the pipeline's tests share."""


def chat(*turns):
    """The user and the assistant in turn, the user first."""
    return [{"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(turns)]


def tool(name, description, required, optional=None, *, read_only=False, **hints):
    return {
        "name": name,
        "description": description,
        "annotations": {"readOnlyHint": read_only},
        "inputSchema": {"type": "object", "properties": required | (optional or {}), "required": list(required)},
    } | ({"x-askgate": hints} if hints else {})


def text(description, **more):
    return {"type": "string", "description": description, **more}


def notes(*annotations):
    return {"annotations": list(annotations)}


def note(path, support, quote="", **more):
    return {"path": path, "support": support, "quote": quote, **more}


def facts(*triples):
    return {"facts": [{"path": path, "value": value, "quote": quote} for path, value, quote in triples]}


def slot(verdict, path):
    return next(slot for slot in verdict.slots if slot.path == path)


def outcome(verdict):
    """All of a verdict but its id, warnings and usage."""
    return verdict.model_dump(exclude={"id", "warnings", "usage"})


PAYMENT = {"to": text("who receives the money"), "amount": {"type": "number", "description": "amount to send"}}
PAY = tool("pay", "Send money", PAYMENT, {"memo": text("a note for the receiver")})

# Code cannot know that a burst pipe calls for a plumber. A reader can.
TRADE = text("the kind of worker", enum=["plumber", "electrician", "locksmith"])
BOOK = tool("book_visit", "Book a worker's visit", {"trade": TRADE})
LEAK = chat("A pipe has burst under my sink. Please book someone.")
PLUMBER = {"trade": "plumber"}
VOUCHED = notes(note("trade", "stated", "A pipe has burst"), note("$action", "stated", "Please book someone"))
