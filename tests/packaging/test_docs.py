"""Every example in the manual runs, and every link in it leads somewhere."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from urllib.parse import unquote, urlsplit

import pytest
from manual_pages import PAGES, anchors_in, blocks_in, links_in, name_of
from manual_runs import commands_in, follow, follow_for_real, is_real


def in_a_new_process(function, *arguments):
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["askgate.cli", "askgate.memory.calls.checking", "dspy", "optuna", "pytest"])
    with ProcessPoolExecutor(1, forks) as process:
        process.submit(function, *arguments).result()


def real_commands(page):
    return [words for block in blocks_in(page) for words in commands_in(block) if is_real(words)]


def broken_links(page):
    broken = []
    for link in map(urlsplit, links_in(page)):
        if not link.scheme:
            target = page.parent / unquote(link.path) if link.path else page
            if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors_in(target)):
                broken.append(link.geturl())
    return broken


@pytest.mark.parametrize("page", list(filter(blocks_in, PAGES)), ids=name_of)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path):
    in_a_new_process(follow, blocks_in(page), tmp_path)


@pytest.mark.real
@pytest.mark.parametrize("page", list(filter(real_commands, PAGES)), ids=name_of)
def test_the_commands_that_need_models_or_a_database_run(page, tmp_path, request):
    commands = real_commands(page)
    url = request.getfixturevalue("postgres_url") if "postgresql://" in str(commands) else None
    in_a_new_process(follow_for_real, commands, tmp_path, url)


def test_every_link_leads_somewhere():
    assert {name_of(page): broken for page in PAGES if (broken := broken_links(page))} == {}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```python\nprint(1)\n```\n\n```text\n2\n```", "It prints"),
        ("```sh\naskgate check absent.jsonl\n```", "absent.jsonl"),
        ("```sh\naskgate check new.jsonl --reader openai/any --quick\n```", "--quick"),
        ("```sh\npip install '.[absent]'\n```", "The extras are"),
        ("```yaml\nclauses: 3\n```", "Write a mapping"),
        ("```py\nprint(1)\n```", "Nothing runs"),
    ],
    ids=["output", "file", "option", "extra", "pack", "language"],
)
def test_a_wrong_example_is_noticed(text, complaint, tmp_path):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(AssertionError, match=f"(?s)page.md:1: .*{complaint}"):
        in_a_new_process(follow, blocks_in(tmp_path / "page.md"), tmp_path)


def test_a_wrong_link_is_noticed(tmp_path):
    (tmp_path / "page.md").write_text("# The `run` call\n\n[a](#the-run-call) [b](page.md#run) [c](absent.md)")
    assert broken_links(tmp_path / "page.md") == ["page.md#run", "absent.md"]
