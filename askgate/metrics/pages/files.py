"""The file that a report goes to."""

from pathlib import Path

from askgate.errors import InputError


def check_report_path(path: Path) -> None:
    """Raises InputError now, if the report could not be written after a long run. Changes nothing."""
    try:
        # `--report a.jsonl b.jsonl` is an easy slip, and must not cost the user a task file.
        if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{path}: the report would overwrite this file. Give --report a name that ends in .html.")
        is_new = not path.exists()
        path.open("ab").close()
        if is_new:
            path.resolve().unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_report(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", newline="\n")
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot write the report ({error.strerror}). Give --report a file that you may write.")
