"""Long threads, for the tests and the benchmark."""

import json
from itertools import count, islice
from math import ceil
from pathlib import Path

from askgate.languages import detect_language

PAY = {
    "name": "send_payment",
    "description": "Send money to a contact.",
    "inputSchema": {
        "type": "object",
        "properties": {
            "to": {"type": "string", "description": "Who is paid"},
            "amount": {"type": "number", "description": "Amount of money"},
        },
        "required": ["to", "amount"],
    },
}
REQUESTS = {  # the request, its payee, and later words that add nothing
    "en": ("Send Mia 460 dollars.", "Mia", "Please go on with that payment."),
    "zh": ("给李敏转460元。", "李敏", "请继续办那笔转账。"),
}
PLACES = ("before", "between", "after", "everywhere", "near")
FILLERS = ("chat", "notes", "results", "requests")
_WORDS = {
    "en": {
        "things": "garden novel recipe bicycle concert painting river puzzle lecture sweater museum podcast",
        "people": "Omar Lena Priya Tomas Grace Hugo Nadia Felix",
        "chat": [
            "I keep thinking about the {thing}.",
            "Tell me something about the {thing}",
            "Sorry, I was away looking at the {thing}.",
            "Do you know much about that {thing}?",
            "Yes, the {thing} was lovely.",
            "I don't really like the {thing}.",
            "Thanks, that helps.",
            "{person} talked about a {thing} at lunch.",
        ],
        "answers": ["That sounds interesting.", "There is a lot to say about a {thing}.", "Shall I say more?"],
        "note": ("Note {number}: the {thing} needs a look.", "I have saved note {number}."),
        "look": ("Look up the {thing} for me.", "Here is what I found on the {thing}."),
        "request": ("Send {person} {amount} dollars.", "I have sent {person} {amount} dollars."),
    },
    "zh": {
        "things": "花园 小说 菜谱 自行车 音乐会 油画 河边 拼图 讲座 毛衣 博物馆 播客",
        "people": "王磊 陈静 赵强 刘洋 孙悦 周杰 吴芳 郑凯",
        "chat": [
            "我老是想起那个{thing}。",
            "给我讲讲{thing}吧",
            "不好意思，刚才去看{thing}了。",
            "你了解那个{thing}吗？",
            "是的，{thing}很好看。",
            "我不太喜欢那个{thing}。",
            "谢谢，很有帮助。",
            "{person}吃饭时聊到了{thing}。",
        ],
        "answers": ["听起来很有意思。", "关于{thing}有很多可聊的。", "还要我继续讲吗？"],
        "note": ("笔记{number}：{thing}需要看看。", "已保存笔记{number}。"),
        "look": ("帮我查查{thing}。", "这是查到的{thing}资料。"),
        "request": ("给{person}转{amount}元。", "已经给{person}转了{amount}元。"),
    },
}


def filler(kind, language, length, random, first=1):
    """So many messages, a multiple of four, that open with the user's and close with the agent's."""
    exchanges = (_exchange(kind, _WORDS[language], number, random) for number in count(first))
    return list(islice((message for exchange in exchanges for message in exchange), length))


def buried(messages, kind, language, place, random, length=280):
    """A conversation with filler "before" it, "after" it, "between" two of its messages, or "everywhere".

    "near" the end, it is past the recent messages, but within those that matching looks back on.
    """
    if place == "near":
        return [
            *filler(kind, language, length, random, first=100),
            *buried(messages, kind, language, "after", random, 32),
        ]
    cuts = [index for index, message in enumerate(messages) if index and not _is_result(message)]
    places = {"before": [0], "after": [len(messages)], "between": [random.choice(cuts or [0])]}
    chosen = places.get(place, [0, *cuts, len(messages)])
    thread, each = list(messages), 4 * ceil(length / len(chosen) / 4)
    for cut in reversed(chosen):
        thread[cut:cut] = filler(kind, language, each, random, first=1 + cut * each)
    return thread


def read_calls(path):
    tasks = map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    return [task for task in tasks if "arguments" in task]


def compare_with_whole(gate, task, random):
    """How a check that is given the last message of a stored thread stands to one that is given all of it."""
    language = detect_language(" ".join(each["content"] for each in task["messages"] if each["role"] == "user"))
    messages = buried(task["messages"], random.choice(FILLERS), language, random.choice(PLACES), random)
    messages = [message | {"id": f"m{number}"} for number, message in enumerate(messages)]
    call, context = (task["tool"], task["arguments"]), {"now": task.get("now"), "facts": task.get("facts")}
    whole = gate.check(messages, *call, **context)
    # Another tool stores the history, so that no question of this call's is pending.
    gate.check(messages, {"name": "ping", "parameters": {"type": "object"}}, {}, thread=task["id"], **context)
    recalled = gate.check(messages[-1:], *call, thread=task["id"], **context)
    gate.thread(task["id"]).forget()
    return "same" if recalled.cleared == whole.cleared else "looser" if recalled.cleared else "stricter"


def _is_result(message):
    return message["role"] == "tool"


def _exchange(kind, words, number, random):
    thing, person = (random.choice(words[sort].split()) for sort in ("things", "people"))
    amount = random.randrange(5, 400)
    lines = {"notes": words["note"], "results": words["look"], "requests": words["request"]}.get(kind)
    asked, answered = (
        line.format(thing=thing, person=person, amount=amount, number=number)
        for line in lines or (random.choice(words["chat"]), random.choice(words["answers"]))
    )
    work = []
    if kind == "results":
        work = _call(number, "search", {"query": thing}, {"id": f"doc_{number}", "title": thing, "views": amount})
    if kind == "requests":
        work = _call(number, PAY["name"], {"to": person, "amount": amount}, {"status": "sent", "ref": f"tx_{number}"})
    return [{"role": "user", "content": asked}, *work, {"role": "assistant", "content": answered}]


def _call(number, name, arguments, result):
    call = {
        "id": f"filler_{number}",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result, ensure_ascii=False)},
    ]
