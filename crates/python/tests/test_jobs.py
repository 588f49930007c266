"""Each job of the command, with its flags as keywords."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest

import edgecp
from edgecp import _keywords


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"alpha": 0.2, "seed": 3, "directed": True}, "--alpha 0.2 --seed 3 --directed"),
        ({"method": "no-model", "ignore": "length"}, "--method no-model --ignore length"),
        ({"categorical": ["length"], "all_columns": True}, "--categorical length --all-columns"),
        ({"quantiles": [0.1, 0.9], "above": 14, "fdr": 0.2}, "--quantiles 0.1,0.9 --above 14 --fdr 0.2"),
    ],
)
def test_keywords_are_flags(keywords, flags, edges, command, assert_same):
    assert_same(edgecp.predict(edges, **keywords), command("predict", edges, *flags.split()))


@pytest.mark.parametrize(
    ("job", "keywords"),
    [
        ("predict", _keywords.Predicting),
        ("fit", _keywords.Fitting),
        ("audit", _keywords.Auditing),
        ("evaluate", _keywords.Evaluating),
    ],
)
def test_every_flag_has_a_keyword(job, keywords):
    text = subprocess.check_output([sys.executable, "-m", "edgecp", job, "--help"], text=True)
    flags = {flag.replace("-", "_") for flag in re.findall(r"^ +(?:-\w, )?--([a-z-]+)", text, re.MULTILINE)}
    # These are arguments, methods or attributes.
    others = {"help", "pairs", "nodes", "model", "save", "json"}
    assert flags - others == keywords.__optional_keys__ - {"progress"}


def test_pairs_keep_their_labels(complete_edges, pairs, command, assert_same):
    answers = edgecp.predict(complete_edges, pairs)
    assert_same(answers, command("predict", complete_edges, "--pairs", pairs))
    assert answers.index.equals(pairs.index)


def test_forecasts_need_no_blank_rows(series, command, assert_same):
    known = series.dropna()
    answers = edgecp.predict(known, ahead=2)
    assert set(answers.pop("time") - known["time"].max()) == {pd.Timedelta(days=1), pd.Timedelta(days=2)}
    assert_same(answers, command("predict", known, "--ahead", 2).drop(columns="time"))


def test_an_audit_points_at_the_wrong_row(complete_edges, command, assert_same):
    edges = complete_edges.set_axis(complete_edges.index + 1000)
    edges.loc[1234, "weight"] *= 10
    suspects = edgecp.audit(edges)
    assert_same(suspects, command("audit", edges))
    assert suspects.index[0] == 1234


def test_fresh_measurements_are_judged_by_a_model(complete_edges, edges, model, command, assert_same, tmp_path):
    fresh = complete_edges[edges["weight"].isna()].copy()
    wrong = fresh.index[:30]
    fresh.loc[wrong, "weight"] += 20
    model.save(tmp_path / "model.edgecp")
    verdicts = edgecp.audit(fresh, model=model, fdr=0.2)
    assert_same(verdicts, command("audit", fresh, "--model", tmp_path / "model.edgecp", "--fdr", 0.2))
    assert verdicts.loc[wrong, "flagged"].all()


def test_an_evaluation_has_the_commands_figures(edges, command, tmp_path):
    evaluation = edgecp.evaluate(edges, report=tmp_path / "report.html")
    for expected in command("evaluate", edges, "--json", read=json.load)["methods"]:
        assert evaluation.scores[expected["method"]] | {"seconds": 0} == expected | {"seconds": 0}
    assert evaluation.rows["weight"].equals(edges.loc[evaluation.rows.index, "weight"])
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == evaluation.html
    assert "Coverage" in repr(evaluation)


def test_a_notebook_shows_ids_as_text(edges):
    edges["source"] = '"><script>' + edges["source"].astype(str)
    shown = edgecp.evaluate(edges)._repr_html_()
    assert shown.startswith("<iframe sandbox")
    assert "&amp;lt;script" in shown
    assert "<script" not in shown


def test_an_output_is_the_commands_file(edges, command, tmp_path):
    edgecp.predict(edges, output=tmp_path / "answers.csv")
    assert (tmp_path / "answers.csv").read_text() == command("predict", edges, read=lambda text: text.read())


def test_an_output_may_not_be_an_input(edges, tmp_path):
    path = tmp_path / "edges.csv"
    edges.to_csv(path, index=False)
    before = path.read_bytes()
    with pytest.raises(edgecp.Error):
        edgecp.predict(path, output=path)
    assert path.read_bytes() == before
