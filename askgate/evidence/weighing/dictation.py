"""Programs that the user wrote out, or that the agent wrote out and the user accepted."""

import re
from collections.abc import Iterator

from askgate.evidence.programs.wording import phrases
from askgate.evidence.recognizers.programs import SQL_OPENING
from askgate.evidence.weighing.wishes import Unmet, Wishes, find_phrases, mood_of
from askgate.text.doc import Doc, Mention, Span
from askgate.text.terms import group

_CODE = re.compile(r"```(?:[a-z]*\n)?(.+?)```|`([^`]+)`", re.DOTALL)
_LINE_END = re.compile(r"\n\s*\n|(?<=[^\s./])[.?!](?:\s|$)|[。，]|$")
_TOKEN = re.compile(r"'[^']*'|\"[^\"]*\"|\w+|\S")
_MOST = 50  # programs in one message


def dictation_of(wishes: Wishes, kind: str, text: str) -> Mention | None:
    """Where the whole program stands as something to run. Raises Unmet where one that begins alike does instead."""
    wanted, rival = _canonical(kind, text), None
    for doc in wishes.docs:
        wishes.analysis.budget.spend(5, doc.text)
        spans = list(_written_out(doc, kind))[:_MOST]
        for span in reversed(spans):
            mention = Mention(doc, *span)
            given = _canonical(kind, mention.text)
            if given == wanted:
                _check_meant(wishes, mention, spans)
                if rival is None or rival.doc is doc:
                    return mention
            elif rival is None and doc.index >= _last_request(wishes) and _is_altered(kind, given, wanted):
                rival = mention
    if rival:
        raise Unmet("overruled", rival.text)
    return None


def _is_altered(kind: str, given: list[str], wanted: list[str]) -> bool:
    """Whether the call is a changed copy of what was given, or a later step of it without the earlier ones."""
    if kind == "sql":
        return len(given) > 3 and given[:2] == wanted[:2]
    for joint in (at for at, token in enumerate(given) if token == "&&"):
        if given[:joint] == wanted:
            return False
        if given[0] == "cd" and given[joint + 1 : joint + 2] == wanted[:1]:
            return True
    has_subcommand = len(given) > 1 and given[1].isalpha()
    return len(given) > 2 and given[: 1 + has_subcommand] == wanted[: 1 + has_subcommand]


def _last_request(wishes: Wishes) -> int:
    """The latest message that is more than a yes."""
    return next((doc.index for doc in wishes.docs if not doc.is_bare), -1)


def _check_meant(wishes: Wishes, mention: Mention, spans: list[Span]) -> None:
    doc, text = mention.doc, mention.doc.text
    for start, end in spans:  # a program's own words are no cues
        text = text[:start] + "x" * (end - start) + text[end:]
    outer = doc.with_text(text)
    mood = mood_of(wishes.analysis, outer, mention.span)
    runs = [mood_of(wishes.analysis, outer, verb) for verb in find_phrases(outer, phrases("intents", "run"))]
    if doc.role == "user" and "" not in runs:
        is_discussed = any(outer.is_inquiry(start) for start, _ in outer.clauses()) or outer.terms & group("looks")
        mood = mood or next(iter(runs), "only_asked" if is_discussed else "")
    later = (each for each in wishes.docs if each.index > doc.index and each.role == "user")
    if outer.corrects(mention.end) or any(each.corrects() or each.act in ("rejects", "stops") for each in later):
        mood = mood or "retracted"
    if mood:
        raise Unmet(mood, doc.quote)


def _written_out(doc: Doc, kind: str) -> Iterator[Span]:
    text = doc.text
    if "`" in text:
        for match in _CODE.finditer(text):
            start, end = match.span(1) if match[1] else match.span(2)
            yield start, end
            if match[1]:
                pieces = re.finditer(r"(?:'[^']*'|[^;'])+" if kind == "sql" else r"(?:\\\n|[^\n])+", match[1])
                yield from (
                    (start + each.start(), start + each.end()) for each in pieces if each[0].strip() != match[1].strip()
                )
        return
    if kind == "sql":
        starts = [each.start() for each in SQL_OPENING.finditer(text) if each[0][:4].isupper() or "=" in text]
        starts = starts[:1]
    else:
        after_verbs = (
            end for _, end in find_phrases(doc, (*phrases("intents", "run"), *phrases("words", "introducers")))
        )
        starts = [0, *after_verbs, *(each.end() for each in re.finditer(r":\s|：|\n", text))]
    for start in starts[:_MOST]:
        start += len(text[start:]) - len(text[start:].lstrip(" :\n"))
        quote = text[start - 1 : start] if kind == "sql" else text[start : start + 1]
        if quote in ('"', "'") and (end := text.rfind(quote)) > start:
            yield start + (kind != "sql"), end
            continue
        masked = re.sub(r"'[^'\n]*'|\"[^\"\n]*\"", lambda each: "x" * len(each[0]), text[start:])
        ending = _LINE_END.search(masked if kind == "sql" else masked.partition("\n")[0])
        end = start + (ending.start() if ending else 0)
        stops = (start + each.end() for each in re.finditer(r";\s+", masked[: end - start]) if kind == "sql")
        end = next((at for at in stops if not SQL_OPENING.match(text, at)), end)
        # Plain words, such as "make a backup", are a request and no command.
        if kind == "sql" or re.search(r"\s-|[/|=.]" if start else r"\s-|[/|]", text[start:end]):
            yield start, end


def _canonical(kind: str, text: str) -> list[str]:
    text = text.strip().rstrip(";")
    if kind == "sql":
        return [token if token[0] in "'\"" else token.lower() for token in _TOKEN.findall(text)]
    return re.findall(r"(?:'[^']*'|\"[^\"]*\"|\S)+|\n", text.removeprefix("$ "))
