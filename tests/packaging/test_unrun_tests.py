import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "find_unrun_tests.py"
FILES = {
    "test_some.py": "import pytest\n@pytest.mark.parametrize('n', [1.5])\ndef test_runs(n): ...\ndef test_left(): ...",
    "test_skipped.py": "import pytest\npytest.importorskip('absent_extra')\ndef test_needs_extra(): ...",
    "misnamed.py": "def test_uncollected(): ...",
}


def test_a_test_that_is_deselected_skipped_or_never_collected_is_named(tmp_path):
    (tmp_path / "tests").mkdir()
    for name, text in FILES.items():
        (tmp_path / "tests" / name).write_text(text)
    pytest = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-k", "not left", "--junitxml=run.xml"]
    subprocess.run(pytest, cwd=tmp_path, capture_output=True, check=True)
    found = subprocess.run([sys.executable, SCRIPT, "tests", "run.xml"], cwd=tmp_path, capture_output=True, text=True)
    assert found.returncode == 1
    assert [line.strip() for line in found.stderr.splitlines()[1:]] == [
        "tests.misnamed.test_uncollected",
        "tests.test_skipped.test_needs_extra",
        "tests.test_some.test_left",
    ]
