"""What one simple command does, by commands.toml."""

import re
from collections.abc import Iterator
from typing import Any

from askgate.evidence.programs.model import Command, Program
from askgate.evidence.programs.tables import names, table

_LONGEST_NAME = 3  # words
_IDENTIFIER = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.]+|\b[A-Z]{1,8}-\d{3,}\b")
_EXPANDS = re.compile(r"`|\$[({]|\$(?!HOME\b|PWD\b)\w|\{[^{}]*,")
_CLUSTER = re.compile(r"-([A-Za-z]+)[\d,.:]*")
_SEARCHES = ("grep", "egrep", "fgrep", "rg", "git grep")


def add_command(words: list[str], text: str, program: Program) -> None:
    """Adds a write to the program, or what a read looks up."""
    is_elevated = words[0] == "sudo" and len(words) > 1
    words = _without_launcher(words[is_elevated:], program)
    if _add_sql(words, program):
        return
    name, rest = _named(words, {*names("commands", "reads"), *table("commands")["read_flags"]})
    if rest in (["--version"], ["--help"]) and name in names("commands", "dispatchers"):
        return
    if not _is_read(name, rest):
        command = _write(words, text)
        if is_elevated and command.takes_paths:
            command.flags.append(("sudo", ""))
        program.writes.append(command)
        return
    operands = [word for word in rest if not word.startswith("-") or "=" in word]
    is_search = name in _SEARCHES and not any(re.match(r"-\w*[ef]|--(?:regexp|file)\b", word) for word in rest)
    opened = [word for at, word in enumerate(operands) if "$" in word or not (is_search and at == 0)]
    opened = [word for word in opened if "$" in word or name not in names("commands", "prints")]
    if secrets := [word for word in opened if is_secret(word)]:
        program.writes.append(Command(name, text, ("show",), operands=secrets))
    elif name == "cd":
        program.folders += operands or ["~"]
    elif name not in names("commands", "prints"):
        program.identifiers += [found for word in operands for found in _IDENTIFIER.findall(word)]


def _add_sql(words: list[str], program: Program) -> bool:
    """Whether the command only hands SQL to a database, which is then judged as SQL."""
    form = table("commands")["clients"].get(words[0])
    match = re.fullmatch(form, " ".join(words[1:-1])[:500]) if form else None
    if match is None or re.search(r"[\\$`]", words[-1]):
        return False
    from askgate.evidence.programs.sql import parse_sql  # late, as it loads a parser

    inner = parse_sql(words[-1])
    if inner.is_readable:
        program.writes += inner.writes
        program.identifiers += inner.identifiers
        program.folders += filter(None, match.groups())
    return inner.is_readable


def is_secret(word: str) -> bool:
    return re.search(table("commands")["secrets"], word) is not None


def _without_launcher(words: list[str], program: Program) -> list[str]:
    """`git -C repo status` is `git status` in a folder, and `python -m pytest` is `pytest`."""
    if words[:2] == ["git", "-C"] and len(words) > 3:
        program.folders.append(words[2])
        return _without_launcher(["git", *words[3:]], program)
    if words[:2] == ["git", "--no-pager"]:
        return ["git", *words[2:]]
    if words[0] == "kubectl" and words[1:2] == ["-n"] and len(words) > 3:
        return ["kubectl", *words[3:], *words[1:3]]
    is_launcher = " ".join(words[:2]) in ("python -m", "python3 -m", "uv run", "poetry run", "bundle exec")
    return words[2:] if is_launcher and len(words) > 2 else words


def _named(words: list[str], known: set[str]) -> tuple[str, list[str]]:
    for length in range(min(_LONGEST_NAME, len(words)), 1, -1):
        if (name := " ".join(words[:length])) in known:
            return name, words[length:]
    return words[0], words[1:]


def _is_read(name: str, rest: list[str]) -> bool:
    commands = table("commands")
    if name not in names("commands", "prints") and any(map(_EXPANDS.search, rest)):
        return False  # it could become any flag or file
    if name not in commands["read_flags"]:
        return name in names("commands", "reads")
    known = {*commands["read_flags"][name].split(), "--", "--no-pager", "--no-color"}
    flags = (flag for word in rest if re.match(r"-\D", word) for flag in _flags_in(word, known))
    form = commands["read_forms"].get(name)
    return known.issuperset(flags) and (form is None or re.fullmatch(form, " ".join(rest)[:500]) is not None)


def _flags_in(word: str, known: set[str]) -> list[str]:
    flag = word.partition("=")[0]
    cluster = None if flag in known else _CLUSTER.fullmatch(flag)
    return [f"-{letter}" for letter in cluster[1]] if cluster else [flag]


def _write(words: list[str], text: str) -> Command:
    commands = table("commands")
    name, rest = _named(words, set(commands["writes"]))
    entry: dict[str, Any] = commands["writes"].get(name) or commands["defaults"].get(name, {})
    command = Command(name, text, tuple(entry.get("intents", "").split()), grounding=entry.get("operands", "named"))
    command.takes_paths, command.has_direction = entry.get("paths", False), entry.get("direction", False)
    command.is_scoped = entry.get("scoped", False)
    command.flags += [(name, entry["needs"])] if "needs" in entry else []
    operands = list(_read_flags(rest, entry, command))
    if not command.intents:
        operands = _read_verb(operands, command)
    if name == "sed" and operands and (swap := re.fullmatch(r"s/([\w .-]+)/([\w .-]+)/g?", operands[0])):
        operands[:1] = swap.groups()
    if name == "systemctl":
        operands = [each.removesuffix(".service") for each in operands]
    for operand in operands:
        if operand in entry.get("words", ()):
            command.flags.append((operand, entry["words"][operand]))
        elif operand not in entry.get("free", "").split():
            command.operands.append(operand)
    return command


def _read_flags(rest: list[str], entry: dict[str, Any], command: Command) -> Iterator[str]:
    """Notes the flags that need asking for, and yields the operands."""
    texts, acts, own = entry.get("texts", "").split(), entry.get("acts", {}), entry.get("flags", {})
    safe = {*entry.get("safe", "").split(), *names("commands", "quiet_flags"), *texts, *acts, "--"} - {*own}
    words = iter(rest)
    for word in words:
        if not word.startswith("-") or word == "-":
            yield word
            continue
        flags = _flags_in(word, safe | {*own})
        for flag in flags:
            if flag in acts:
                command.intents = (acts[flag],)
            if flag not in safe:
                command.flags.append((flag, own.get(flag) or table("commands")["flags"].get(flag, "")))
        if flags[-1] in texts and "=" not in word:
            command.texts.append(next(words, ""))
        elif "=" in word and flags[-1] not in texts and command.grounding != "own":
            yield word.partition("=")[2]


def _read_verb(operands: list[str], command: Command) -> list[str]:
    """Finds the word that says what an unlisted command does, and gives the other operands."""
    verb = command.name
    if command.name.removeprefix("./") in names("commands", "dispatchers"):
        operands = [each for each in operands if each not in names("commands", "nouns")]
        if command.name == "service":
            operands.reverse()
        if operands:
            verb, *operands = operands
            command.name += f" {verb}"
    command.verb = verb
    if intent := table("commands")["verbs"].get(verb):
        command.intents = (intent,)
    return operands
