"""Each kind of table gives the command's answers, and gets its own kind back."""

import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import edgecp


def with_ids(edges, convert):
    return edges.assign(source=convert(edges["source"]), target=convert(edges["target"]))


def as_text(ids):
    return "node " + ids.astype(str)


IDS = {
    "int64": lambda ids: ids,
    "uint8": lambda ids: ids.astype("uint8"),
    "huge": lambda ids: ids.astype("uint64") + np.uint64(2**63),
    "nullable": lambda ids: ids.astype("Int32"),
    "arrow": lambda ids: ids.astype("int16[pyarrow]"),
    "text": as_text,
    "objects": lambda ids: as_text(ids).astype(object),
    "tuples": lambda ids: ids.map(lambda node: divmod(node, 9)),
    "uuids": lambda ids: ids.map(lambda node: uuid.UUID(int=node)),
    "mixed": lambda ids: ids.map(lambda node: node if node % 2 else f"n{node}"),
    "digits": lambda ids: ids.astype(str),
    "categories": lambda ids: as_text(ids).astype("category"),
    "whole categories": lambda ids: ids.astype("category"),
}


@pytest.mark.parametrize("kind", IDS)
def test_ids_keep_their_type(kind, edges, command, assert_same):
    edges = with_ids(edges, IDS[kind])
    answers = edgecp.predict(edges)
    assert_same(answers, command("predict", edges))
    ends = ["source", "target"]
    pd.testing.assert_frame_equal(answers[ends], edges.loc[edges["weight"].isna(), ends])


def test_nullable_columns_have_blanks(edges, command, assert_same):
    edges["length"] = edges["length"].mask(edges.index % 7 == 0)
    edges["is_long"] = edges["length"] > 4
    nullable = edges.astype({"weight": "Float64", "length": "Int8", "is_long": "boolean"})
    assert_same(edgecp.predict(nullable), command("predict", edges))


@pytest.mark.parametrize("labels", [lambda rows: rows, as_text], ids=["numbers", "text"])
def test_answers_join_on_a_shuffled_index(labels, edges, command, assert_same):
    shuffled = edges.set_axis(labels(edges.index)).sample(frac=1, random_state=0)
    answers = edgecp.predict(shuffled)
    assert_same(answers, command("predict", shuffled))
    joined = shuffled.join(answers[["lower"]]).assign(source_answered=answers["source"])
    assert joined["lower"].notna().equals(joined["weight"].isna())
    assert (joined["source"] == joined["source_answered"]).equals(joined["weight"].isna())


def test_ends_may_be_the_index(edges, command, assert_same):
    assert_same(edgecp.predict(edges.set_index(["source", "target"])), command("predict", edges))


@pytest.mark.parametrize("kind", ["int64", "uint8", "text", "categories"])
@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas], ids=["polars", "pyarrow"])
def test_arrow_tables_come_back_as_they_came(convert, kind, edges, command, assert_same):
    edges = with_ids(edges, IDS[kind])
    table = convert(edges)
    answers = edgecp.predict(table)
    assert type(answers) is type(table)
    assert answers.select(["source", "target"]).schema == table.select(["source", "target"]).schema
    assert_same(answers, command("predict", edges))


def test_plain_python_needs_no_library(edges, command, assert_same):
    edges = edges[["source", "target", "weight"]]
    expected = command("predict", edges)
    rows = [
        (source, target, None if np.isnan(weight) else weight) for source, target, weight in edges.itertuples(False)
    ]
    assert_same(edgecp.predict(rows), expected)
    assert_same(edgecp.predict(edges.to_dict("list")), expected)
    assert_same(edgecp.predict(edges.to_dict("records")), expected)


def test_a_path_is_read_as_the_command_reads_it(edges, command, assert_same, tmp_path):
    edges.to_parquet(tmp_path / "edges.parquet")
    assert_same(edgecp.predict(tmp_path / "edges.parquet"), command("predict", edges))


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/New_York"])
def test_dates_keep_their_zone(zone, series, command, assert_same):
    series["time"] = series["time"].dt.tz_convert(zone)
    expected = command("predict", series).drop(columns="time")
    blank_times = series.loc[series["weight"].isna(), "time"]
    for table in [series, pl.from_pandas(series), pa.Table.from_pandas(series)]:
        answers = edgecp.predict(table)
        answers = answers.to_pandas() if hasattr(answers, "to_pandas") else answers
        pd.testing.assert_series_equal(answers.pop("time"), blank_times, check_index=False)
        assert_same(answers, expected)


def test_a_node_table_may_have_its_ids_in_the_index(edges, command, assert_same):
    nodes = pd.DataFrame({"id": range(80), "size": np.arange(80) % 9, "team": list("abcd") * 20})
    expected = command("predict", edges, "--nodes", nodes)
    assert_same(edgecp.predict(edges, nodes=nodes), expected)
    assert_same(edgecp.predict(edges, nodes=nodes.set_index("id").rename_axis(None)), expected)
    assert_same(edgecp.predict(edges, nodes=nodes.set_index("id").to_dict("index")), expected)


def test_the_input_is_left_as_it_was(edges):
    before = edges.copy()
    edgecp.predict(edges, all_columns=True)
    pd.testing.assert_frame_equal(edges, before)


def test_a_node_tables_own_ids_go_before_its_row_numbers(edges, command, assert_same):
    nodes = pd.DataFrame({"station": range(80), "size": np.arange(80) % 9}).sample(frac=1, random_state=0)
    expected = command("predict", edges, "--nodes", nodes)
    assert_same(edgecp.predict(edges, nodes=nodes.reset_index(drop=True)), expected)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_all_columns_come_back_as_they_were(convert, edges):
    has_value = edges.index % 2 == 1
    edges["count"] = edges["length"].astype("Int64").where(has_value)
    edges["is_long"] = (edges["length"] > 4).astype("boolean").where(has_value)
    edges["built"] = pd.Series(pd.date_range("2020", periods=600, tz="Asia/Tokyo")).where(has_value)
    answers = edgecp.predict(convert(edges), all_columns=True)
    expected = convert(edges[edges["weight"].isna()].reset_index(drop=True))
    for name in ["count", "is_long", "built"]:
        assert list(map(str, answers[name])) == list(map(str, expected[name]))


def test_a_repeating_index_is_warned_of(edges):
    with pytest.warns(edgecp.Caveat, match="reset_index"):
        edgecp.predict(edges.set_axis(edges.index // 2))


def test_a_new_id_is_not_taken_for_a_number(complete_edges):
    assert list(edgecp.predict(complete_edges, [("007", 2)])["source"]) == ["007"]


def test_plain_dates_keep_their_zone(series):
    series["time"] = series["time"].dt.tz_convert("Europe/Berlin")
    first = edgecp.predict(series.to_dict("records"))[0]
    assert first.time.isoformat() == series["time"].max().isoformat()
