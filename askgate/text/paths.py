"""File paths as text, in POSIX and Windows forms. Nothing here touches a file system."""

import re
from urllib.parse import unquote

from askgate.text.segments import Span

Parts = tuple[str, ...]  # the root first, if there is one: "/", "~" or "c:"

_DRIVE = re.compile(r"[a-zA-Z]:(?:[/\\]|$)")
_EXTENSION = re.compile(r"\.([A-Za-z][A-Za-z0-9]{0,9}|7z)$")
_PATH = re.compile(
    r"""(?<![\w/\\.:@~-])["'`](?P<quoted>(?:[~.]{0,2}/|[A-Za-z]:\\)[^"'`\n]{1,260})["'`]"""
    r"|(?<![A-Za-z0-9_/\\.:@~*-])(?:[A-Za-z]:(?=[/\\]))?+[A-Za-z0-9_/\\.~*-]++(?![@]|://)"
)
_FILE_LINK = re.compile(r"""file://(?:/(?=[A-Za-z]:))?([^\s"'`]*[^\s"'`.,])""")
_GOES_BACK = re.compile(r"[A-Za-z0-9_/.~*$@-]|(?<=[A-Za-z]):")
_GOES_ON = re.compile(r"/?[A-Za-z0-9_*~]|/[^\x00-\x7f，。]|/?[./-]+[\w*]")
_GOES_ON_AFTER_SPACE = re.compile(r" [A-Z0-9(][^\s/:]*[/.][A-Za-z]")  # "/home/ann/My Documents/a.txt"


def read_path(text: str) -> Parts:
    """A Windows path is put in lower case, since it ignores case."""
    text = text.strip().replace("\\", "/")
    parts = tuple(part for part in (text.lower() if _DRIVE.match(text) else text).split("/") if part not in ("", "."))
    return ("/", *parts) if text.startswith("/") else parts


def is_rooted(path: Parts) -> bool:
    return bool(path) and (path[0] in ("/", "~") or is_windows(path))


def is_windows(path: Parts) -> bool:
    return bool(path) and _DRIVE.match(path[0]) is not None


def is_within(path: Parts, folder: Parts) -> bool:
    return path[: len(folder)] == folder


def extension(name: str) -> str:
    found = _EXTENSION.search(name)
    return found[1].lower() if found else ""


def is_file(path: Parts) -> bool:
    """By the look of its name."""
    return bool(path) and bool(extension(path[-1]))


def looks_like_path(text: str) -> bool:
    return "/" in text or "\\" in text or text in (".", "..", "~") or "*" in text or bool(extension(text))


def find_paths(text: str) -> list[tuple[Span, Parts]]:
    """Each path and file name. "and/or" is taken for one, and a name with spaces only in quotes."""
    found = []
    for match in _PATH.finditer(text) if "/" in text or "." in text or "\\" in text else ():
        written = match["quoted"] or match[0].rstrip(".-")
        if len(written) > 3 and looks_like_path(written) and any(map(str.isalpha, written)):
            start = match.start("quoted") if match["quoted"] else match.start()
            found.append(((start, start + len(written)), read_path(written)))
    return found


def find_path(text: str, path: Parts, *, any_case: bool = False) -> list[Span]:
    """Where the path stands whole, with either slash: not as the parent or the end of a longer one."""
    needle = "/".join(path).replace("//", "/") or "."
    text = text.replace("\\", "/")
    if (any_case or is_windows(path)) and len(text.lower()) == len(text):
        text, needle = text.lower(), needle.lower()
    spans, at = [], text.find(needle)
    while at >= 0:
        start, end = at, at + len(needle)
        if not is_rooted(path) and text[max(0, at - 2) : at] == "./":
            start -= 2
        is_mark = needle in ("/", ".", "~") and (text[start - 1 : start] not in " \"'`" or text[end : end + 1] == "/")
        goes_on = _GOES_ON.match(text, end) or (not is_file(path) and _GOES_ON_AFTER_SPACE.match(text, end))
        if not (is_mark or goes_on or (start and _GOES_BACK.match(text, start - 1))):
            spans.append((start, end))
        at = text.find(needle, end)
    links = _FILE_LINK.finditer(text) if "file://" in text else ()
    return spans or [each.span() for each in links if read_path(unquote(each[1])) == path]
