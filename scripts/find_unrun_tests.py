"""Fails if a test function under FOLDER ran in none of pytest's JUnit reports: find_unrun_tests.py FOLDER REPORT..."""

import ast
import sys
from pathlib import Path
from xml.etree import ElementTree


def written(folder: Path) -> set[str]:
    """Read from the source, so that a file which pytest skips or never collects counts too."""
    return {
        ".".join([*file.with_suffix("").parts, node.name])
        for file in folder.rglob("*.py")
        for node in ast.parse(file.read_bytes()).body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test_")
    }


def ran(report: str) -> set[str]:
    cases = (case for case in ElementTree.parse(report).iter("testcase") if case.find("skipped") is None)
    return {f"{case.attrib['classname']}.{case.attrib['name'].partition('[')[0]}" for case in cases}


if __name__ == "__main__":
    folder, *reports = sys.argv[1:]
    if unrun := written(Path(folder)).difference(*map(ran, reports)):
        sys.exit("\n  ".join(["No target runs these tests. Mark one that needs an extra `real`:", *sorted(unrun)]))
