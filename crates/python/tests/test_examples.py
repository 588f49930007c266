"""The examples run, and their intervals cover."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def run(*arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=ROOT, text=True)


def coverage(printed):
    return float(re.search(r"coverage: (.*)", printed)[1])


@pytest.mark.parametrize("name", ["table", "matrix", "gnn"])
def test_an_example_covers(name):
    assert 0.88 <= coverage(run(f"crates/python/examples/{name}.py")) <= 0.93


def test_a_cluster_answers_as_one_process_does():
    printed = run("crates/python/examples/cluster.py")
    assert "the same as in one process: True" in printed
    assert coverage(printed) >= 0.87


def test_the_readmes_example_runs():
    program = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert "upper" in run("-c", program)
