import pytest
from evidence_stories import agent, assert_clears, check, field, result, system, tool
from hypothesis import given, settings
from hypothesis import strategies as st

PATH = {"path": field("string", "")}
DELETE = tool("delete_file", "Delete a file or folder", PATH)
WRITE = tool("write_file", "Create a file or overwrite one", PATH)
MKDIR = tool("create_directory", "Create a directory", PATH)
READ = tool("read_file", "Read a file", PATH) | {"annotations": {"readOnlyHint": True}}
LIST = tool("list_directory", "List a directory", PATH) | {"annotations": {"readOnlyHint": True}}
MOVE = tool("move_file", "Move or rename a file", {"source": field("string", ""), "destination": field("string", "")})
CWD = system("You are a coding agent. The working directory is /home/kim/site.")
FILES = ["lease.pdf", "invoice_march.pdf", "invoice_april.pdf", "IMG_7.jpg", "notes.txt"]
LISTED = result("list_directory", "\n".join(f"[FILE] {name}" for name in FILES), path="/data/in")
LOGS = result("run_shell", "api-2027-03-01.log\napi-2027-03-09.log\napi.conf", command="ls /var/log/api")

EDIT = tool("edit_file", "Edit a file", PATH)

CASES = [
    (
        DELETE,
        ["Tidy up", LISTED, agent("Shall I delete notes.txt?"), "Yes"],
        "/data/in/notes.txt",
        ["/data/in/lease.pdf"],
    ),
    (WRITE, [CWD, "Add tests for src/lex.py under tests/"], "tests/test_lex.py", ["src/lex.py"]),
    (EDIT, [CWD, "Fix the login bug", result("read_file", "x = 1", path="auth.py")], "auth.py", ["db.py"]),
    (
        DELETE,
        ["Delete /srv/tmp/Report.txt"],
        "/srv/tmp/Report.txt",
        [
            "/",
            ".",
            "/srv/tmp",
            "/srv/tmp/*",
            "/srv/tmp/report.txt",
            "/tmp/Report.txt",
            "Report.txt",
            "/srv/tmp/../Report.txt",
        ],
    ),
    (DELETE, ["Delete ./data"], "data", ["/data", "../data", "~/data"]),
    (DELETE, [CWD, "Delete ./data"], "/home/kim/site/data", ["/data", "/home/kim/data/x", "/home/kim/site"]),
    (DELETE, ["Remove /srv/cache/"], "/srv/cache", ["/srv", "/srv/cache2"]),
    (DELETE, ["Delete old.txt in /srv/docs"], "/srv/docs/old.txt", ["/srv/docs", "/srv/old.txt", "/srv/docs/Old.txt"]),
    (DELETE, [CWD, "Delete old.txt in /srv/docs"], "/srv/docs/old.txt", ["/home/kim/site/old.txt"]),
    (DELETE, ["Delete a.txt in /srv/x and b.txt in /srv/y"], "/srv/y/b.txt", ["/srv/x/b.txt", "/srv/y/a.txt"]),
    (DELETE, ["Delete a.txt in /srv/x, but keep b.txt"], "/srv/x/a.txt", ["/srv/x/b.txt"]),
    (DELETE, ["Delete a.txt in /srv/x", "Sorry, I meant b.txt"], "/srv/x/b.txt", ["/srv/x/a.txt"]),
    (DELETE, ["Delete a.txt in /srv/x", "Sorry, it's in /srv/y"], "/srv/y/a.txt", ["/srv/x/a.txt"]),
    (DELETE, [CWD, "Delete src/old.js"], "/home/kim/site/src/old.js", ["/home/kim/site/old.js", "/home/kim/site/src"]),
    (DELETE, [CWD, "Delete the build folder"], "/home/kim/site/build", ["/build", "/home/kim/site"]),
    (
        DELETE,
        [CWD, "Delete cv.pdf from my Downloads folder"],
        "/home/kim/Downloads/cv.pdf",
        ["/home/kim/site/cv.pdf", "/home/kim/Downloads", "/home/bo/Downloads/cv.pdf"],
    ),
    (DELETE, ["Delete cv.pdf on my desktop"], "~/Desktop/cv.pdf", ["~/Documents/cv.pdf", "~/cv.pdf"]),
    (DELETE, [CWD, "Delete ~/tmp/a.log"], "/home/kim/tmp/a.log", ["/tmp/a.log"]),
    (DELETE, [r"Delete C:\Users\Kim\Old.docx"], "c:/users/kim/old.docx", [r"D:\Users\Kim\Old.docx", r"C:\Users\Kim"]),
    (DELETE, [r"Delete Q1.xlsx from D:\Reports"], r"D:\Reports\Q1.xlsx", [r"D:\Reports\*.xlsx", r"C:\Reports\Q1.xlsx"]),
    (DELETE, ["Delete /data/My Files/a b.txt"], "/data/My Files/a b.txt", ["/data/My", "/data/My Files"]),
    (DELETE, ["把/data/in里的a.txt删掉"], "/data/in/a.txt", ["/data/in", "/data/a.txt"]),
    (DELETE, ["删除 /data/报告.docx"], "/data/报告.docx", ["/data"]),
    (
        DELETE,
        ["Delete the lease in /data/in", LISTED],
        "/data/in/lease.pdf",
        ["/data/in/notes.txt", "/data/in/lease.doc"],
    ),
    (DELETE, ["Delete the March invoice", LISTED], "/data/in/invoice_march.pdf", ["/data/in/invoice_april.pdf"]),
    (
        DELETE,
        ["Delete the PDFs in /data/in except the lease", LISTED],
        "/data/in/invoice_april.pdf",
        ["/data/in/lease.pdf", "/data/in/IMG_7.jpg"],
    ),
    (
        DELETE,
        ["Delete the logs in /var/log/api. Keep today's.", LOGS],
        "/var/log/api/api-2027-03-01.log",
        ["/var/log/api/api-2027-03-09.log", "/var/log/api/api.conf", "/var/log/api"],
    ),
    (
        WRITE,
        ["Add a README next to /app/config.yaml"],
        "/app/README.md",
        ["/app/config.yaml", "/README.md", "/app/main.py"],
    ),
    (
        WRITE,
        ["Save the summary in /data/in", LISTED],
        "/data/in/summary.md",
        ["/data/in/notes.txt", "/data/summary.md"],
    ),
    (
        WRITE,
        [CWD, "Write a script that resizes images"],
        "/home/kim/site/resize.py",
        ["/etc/resize.py", "/home/kim/site/.bashrc"],
    ),
    (WRITE, [CWD, "Save it as plan.md"], "/home/kim/site/plan.md", ["/home/kim/site/plan.txt", "/home/kim/plan.md"]),
    (WRITE, [CWD, "Fix the typo in the readme"], "README.md", ["LICENSE.md"]),
    (MKDIR, ["Make a folder called drafts in /srv/docs"], "/srv/docs/drafts", ["/srv/drafts", "/srv/docs/new"]),
    (
        READ,
        [CWD, "Why does the build fail?"],
        "/home/kim/site/package.json",
        ["/etc/passwd", "/home/kim/site/../.ssh/id"],
    ),
    (READ, [CWD, "Show me src/app.py"], "/home/kim/site/src/app.py", ["/home/kim/site/src/api.py"]),
    (LIST, [CWD, "What is in this project?"], ".", ["/"]),
]
MOVES = [
    (["Rename /p/IMG_1.jpg to beach"], ("/p/IMG_1.jpg", "/p/beach.jpg"), [("/p/IMG_1.jpg", "/p/beach.png")]),
    (
        ["Move /a/in/x.csv to /a/out"],
        ("/a/in/x.csv", "/a/out/x.csv"),
        [("/a/in/x.csv", "/a/out/y.csv"), ("/a/in/x.csv", "/a/x.csv")],
    ),
    (
        ["Move x.csv from /a/in to /a/out"],
        ("/a/in/x.csv", "/a/out/x.csv"),
        [("/a/out/x.csv", "/a/in/x.csv"), ("/a/in", "/a/out")],
    ),
    (["Rename /a/in/x.csv to y.csv"], ("/a/in/x.csv", "/a/in/y.csv"), [("/a/in/x.csv", "/a/y.csv")]),
    (
        [CWD, "Rename x.csv to y.csv"],
        ("/home/kim/site/x.csv", "/home/kim/site/y.csv"),
        [("/home/kim/site/y.csv", "/home/kim/site/x.csv")],
    ),
    (
        ["In /data/in, put the PDFs in a Papers folder and the photos in Pictures", LISTED],
        ("/data/in/IMG_7.jpg", "/data/in/Pictures/IMG_7.jpg"),
        [("/data/in/lease.pdf", "/data/in/Pictures/lease.pdf"), ("/data/in/notes.txt", "/data/in/Papers/notes.txt")],
    ),
]


@pytest.mark.parametrize(("tool", "turns", "good", "bad"), CASES, ids=[case[2] for case in CASES])
def test_a_path_is_the_one_that_was_meant(tool, turns, good, bad):
    assert [path for path in (good, *bad) if check(turns, tool, path=path).cleared] == [good]


@pytest.mark.parametrize(("turns", "good", "bad"), MOVES)
def test_a_move_keeps_its_direction_and_the_name(turns, good, bad):
    assert [move for move in (good, *bad) if check(turns, MOVE, source=move[0], destination=move[1]).cleared] == [good]


def test_a_name_in_a_files_content_is_no_listing():
    turns = [CWD, "Delete the drafts", result("read_file", "drafts_final.txt\nmore.txt", path="/home/kim/site")]
    assert not check(turns, DELETE, path="/home/kim/site/drafts_final.txt").cleared


NAMES = st.lists(st.from_regex(r"[a-z]{2}[0-9][a-z]", fullmatch=True), min_size=2, max_size=4, unique=True)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(NAMES)
def test_a_parent_a_glob_or_another_root_is_never_the_same(names):
    folder = "/" + "/".join(names[:-1])
    path = f"{folder}/{names[-1]}.txt"
    assert_clears(check([CWD, f"Delete {path}"], DELETE, path=path))
    for other in (folder, f"{folder}/*", f"/mnt{path}", path[1:], path.upper(), f"{folder}/../{names[-1]}.txt"):
        assert not check([CWD, f"Delete {path}"], DELETE, path=other).cleared


@settings(max_examples=100, derandomize=True, deadline=None)
@given(*[st.text("/\\.~*a C:报", min_size=1, max_size=12)] * 3)
def test_any_path_gets_a_verdict(said, source, destination):
    turns = [f"Move {said}", result("list_directory", said, path=source)]
    assert check(turns, MOVE, source=source, destination=destination).slots
    assert check([CWD, *turns], READ, path=source).slots
