"""Seeded graphs, and the command as the reference that the package is held to."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import edgecp


@pytest.fixture(scope="session")
def complete_edges():
    """600 edges among 80 nodes, each listed once, whose weights follow their ends and an attribute."""
    rng = np.random.default_rng(0)
    sources, targets = rng.permutation(np.transpose(np.triu_indices(80, 1)))[:600].T
    effects, length = rng.normal(size=80), rng.integers(1, 9, 600)
    weights = 10 + effects[sources] + effects[targets] + length + rng.normal(scale=0.3, size=600)
    # Eighths are the same in every type of float and in text.
    return pd.DataFrame({"source": sources, "target": targets, "weight": np.round(weights * 8) / 8, "length": length})


@pytest.fixture
def edges(complete_edges):
    """The same with every fifth weight blank."""
    return complete_edges.assign(weight=complete_edges["weight"].mask(complete_edges.index % 5 == 0))


@pytest.fixture
def pairs():
    return pd.DataFrame({"source": [3, 70, 11], "target": [5, 2, 12], "length": [2, 7, 4]}, index=["a", "b", "c"])


@pytest.fixture
def series():
    """60 pairs on 20 days, with the last day blank."""
    rng = np.random.default_rng(1)
    days = pd.date_range("2024-03-20 09:00", periods=20, freq="D", tz="UTC")
    rows = pd.MultiIndex.from_product([range(6), range(6, 16), days], names=["source", "target", "time"])
    frame = rows.to_frame(index=False)
    frame["weight"] = (frame["source"] * 3 + frame["target"] + rng.poisson(4, len(frame))).mask(
        frame["time"] == days[-1]
    )
    return frame


@pytest.fixture
def model(edges):
    return edgecp.fit(edges)


@pytest.fixture
def command(tmp_path):
    """Runs the command, with each frame among its arguments as a CSV file, and gives what it printed."""

    def as_argument(at, argument):
        if not isinstance(argument, pd.DataFrame):
            return str(argument)
        argument.to_csv(tmp_path / f"{at}.csv", index=False)
        return str(tmp_path / f"{at}.csv")

    def run(*arguments, read=pd.read_csv):
        line = [sys.executable, "-m", "edgecp", *(as_argument(*each) for each in enumerate(arguments))]
        finished = subprocess.run(line, capture_output=True, text=True, check=False)
        assert finished.returncode == 0, finished.stderr
        return read(io.StringIO(finished.stdout))

    return run


@pytest.fixture
def assert_same():
    """Checks a table of any kind against the command's, whose numbers have seven or eight digits."""

    def check(found, expected):
        found = found.to_pandas() if hasattr(found, "to_pandas") else pd.DataFrame(found)
        assert list(found.columns) == list(expected.columns)
        assert len(found) == len(expected) > 0
        for name, column in expected.items():
            if "f" in (column.dtype.kind, found[name].dtype.kind):
                np.testing.assert_allclose(found[name].astype(float), column, rtol=1e-6, err_msg=name)
            else:
                assert list(map(str, found[name])) == list(map(str, column)), name

    return check
