"""Errors, warnings, progress, Ctrl-C and imports."""

import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import edgecp
from edgecp import _calls


@pytest.fixture(scope="module")
def large():
    """A graph whose training outlasts many reports of progress."""
    rng = np.random.default_rng(0)
    ends = np.unique(rng.integers(20_000, size=(80_000, 2)), axis=0)
    return {"source": ends[:, 0], "target": ends[:, 1] + 20_000, "weight": rng.random(len(ends))}


def test_advice_names_keywords(edges):
    with pytest.raises(edgecp.Error, match='combine="sum"') as raised:
        edgecp.predict(pd.concat([edges, edges.assign(weight=edges["weight"] + 1)]))
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"alpha": 2}, edgecp.Error, "alpha"),
        ({"alpha": "small"}, TypeError, "alpha='small'"),
        ({"alfa": 0.1}, TypeError, "'alfa'"),
        ({"seed": -1}, TypeError, "seed=-1"),
        ({"threads": 0}, edgecp.Error, "threads"),
        ({"method": "magic"}, edgecp.Error, "context"),
        ({"combine": "median"}, edgecp.Error, "mean"),
        ({"weight": "mass"}, edgecp.Error, "mass"),
        ({"fdr": 0.1}, edgecp.Error, "above="),
        ({"ahead": 2}, edgecp.Error, "time"),
    ],
)
def test_a_bad_keyword_is_named(keywords, error, words, edges):
    with pytest.raises(error, match=words):
        edgecp.predict(edges, **keywords)


@pytest.mark.parametrize(
    "edges",
    [None, 7, [], {}, [(1, 2, 3), (4,)], {"source": [1], "target": [2, 3]}, pd.DataFrame(), np.zeros((2, 2, 2))],
    ids=repr,
)
def test_what_is_no_graph_is_refused(edges):
    with pytest.raises((edgecp.Error, TypeError)):
        edgecp.predict(edges)


def test_files_fail_as_files_do(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        edgecp.predict(tmp_path / "absent.csv")
    with pytest.raises(FileNotFoundError, match="absent"):
        edgecp.load(tmp_path / "absent.edgecp")
    (tmp_path / "other").write_text("no model")
    with pytest.raises(edgecp.Error):
        edgecp.load(tmp_path / "other")


def test_a_caveat_is_a_warning_at_the_callers_line(edges):
    with pytest.warns(edgecp.Caveat, match="double") as caught:
        edgecp.predict(edges.assign(double=2 * edges["weight"]))
    assert caught[0].filename == __file__


def test_progress_is_shown_and_wiped(large, capsys, monkeypatch):
    monkeypatch.setattr(_calls, "_QUIET_SECONDS", 0)
    edgecp.fit(large, progress=True)
    shown = capsys.readouterr().err
    assert "edgecp: training [#" in shown
    assert shown.endswith(" \r")


def test_ctrl_c_stops_a_fit_and_the_next_one_works(large, edges, monkeypatch):
    expected = edgecp.predict(edges)
    stages = []

    def interrupt_in_training(_call, stage, _done, _total):
        # This could not run in the midst of a fit that held the interpreter's lock.
        stages.append(stage)
        if stage == "training" and stages.count(stage) == 1:
            signal.raise_signal(signal.SIGINT)

    # A process in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(_calls.Call, "_show", interrupt_in_training)
    with pytest.raises(KeyboardInterrupt):
        edgecp.fit(large)
    assert stages[-1] == "training"
    pd.testing.assert_frame_equal(edgecp.predict(edges), expected)


def test_no_other_library_is_imported_until_it_is_used():
    program = """
import sys, edgecp
edgecp.predict([(row % 7, row + 7, row if row % 9 else None) for row in range(100)])
print(*sys.modules)
"""
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "edgecp" in modules
    assert not modules & {"numpy", "pandas", "polars", "pyarrow", "scipy", "networkx", "torch"}
