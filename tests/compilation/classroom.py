"""Tasks for each signature, and a scripted model that reads them well only once its prompt has been improved."""

import re

from askgate.testing import ScriptedModel

ADVICE = "Copy every quote letter for letter."
COLOURS = ["teal", "amber", "ivory", "olive", "coral", "mauve", "ochre", "slate", "lilac", "khaki", "beige", "azure"]
PAINT = {
    "name": "preview_paint",
    "description": "Show a wall in a paint",
    "annotations": {"readOnlyHint": True},
    "inputSchema": {
        "type": "object",
        "properties": {"glossy": {"type": "boolean", "description": "Whether the finish is glossy"}},
        "required": ["glossy"],
    },
}
SHINY = "it should shine like a mirror"
RULE = "Unopened paint may be returned within thirty days."
PACK = {"clauses": [{"id": "paint-returns", "text": RULE}]}


def extract_tasks():
    return [
        {
            "messages": f"Show my wall in {colour}, and {SHINY}.",
            "tool": PAINT,
            "now": "2027-03-09",
            "label": {"ask": False, "values": {"glossy": True}},
        }
        for colour in COLOURS
    ]


def annotate_tasks():
    return [task | {"arguments": {"glossy": True}} for task in extract_tasks()]


def judge_tasks():
    return [
        {
            "messages": f"I bought {colour} paint yesterday and it is unopened. May it be returned?",
            "now": "2027-03-09",
            "label": {"kind": "eligible", "evidence": ["paint-returns"]},
        }
        for colour in COLOURS
    ]


TASKS = {"extract": extract_tasks, "annotate": annotate_tasks, "judge": judge_tasks}


def reply(messages, careful):
    """A careless reader makes its quotes up."""
    wanted = re.search(r"order of fields: `(\w+)`", messages[-1])[1]
    quote = SHINY if careful else "make it gleam"
    if wanted == "facts":
        return {"facts": [{"path": "glossy", "quote": quote, "value": "true"}]}
    if wanted == "annotations":
        return {"annotations": [{"path": "glossy", "quote": quote, "support": "stated"}]}
    if wanted == "citations":
        citation = {"clause": "paint-returns", "quote": RULE if careful else "All returns are welcome."}
        return {"citations": [citation], "unknown": [], "decision": "eligible"}
    return {wanted: ADVICE}


def learning(messages):
    """Careful with a demo or with the advice; otherwise only about colours that start with a vowel."""
    is_taught = len(messages) > 2 or ADVICE in messages[0]
    is_easy = any(colour in messages[-1] for colour in COLOURS if colour[0] in "aeiou")
    return reply(messages, is_taught or is_easy)


def pupil():
    return ScriptedModel(answer=learning)


def expert():
    return ScriptedModel(answer=lambda messages: reply(messages, careful=True))


def bluffer():
    return ScriptedModel(answer=lambda messages: reply(messages, careful=False))
