"""Graphs and matrices give the answers that the command gives for their edge lists."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch
from torch_geometric.data import Data

import edgecp


def both_ways(edges):
    return pd.concat([edges, edges.rename(columns={"source": "target", "target": "source"})], ignore_index=True)


@pytest.mark.parametrize(("kind", "flag"), [(nx.Graph, "--undirected"), (nx.DiGraph, "--directed")])
def test_networkx_edges_without_a_weight_are_blanks(kind, flag, edges, command, assert_same):
    graph = kind()
    for source, target, weight, length in edges.itertuples(index=False):
        graph.add_edge(source, target, length=length, **({} if np.isnan(weight) else {"weight": weight}))
    nodes = pd.DataFrame({"id": list(graph), "size": [node % 9 for node in graph]})
    nx.set_node_attributes(graph, nodes.set_index("id").to_dict("index"))
    listed = nx.to_pandas_edgelist(graph)[edges.columns]
    assert_same(edgecp.predict(graph), command("predict", listed, "--nodes", nodes, flag))


def test_networkx_nodes_may_be_any_objects():
    graph = nx.grid_2d_graph(12, 12)
    for at, (source, target) in enumerate(graph.edges):
        if at % 6:
            graph.edges[source, target]["weight"] = source[0] + target[1] + at % 5
    answers = edgecp.predict(graph)
    blanks = [(source, target) for source, target, weight in graph.edges(data="weight") if weight is None]
    assert list(zip(answers["source"], answers["target"], strict=True)) == blanks


def test_a_stored_nan_of_a_sparse_matrix_is_a_blank(edges, command, assert_same):
    edges = edges.drop(columns="length").sort_values(["source", "target"])

    def matrix(rows, shape):
        return scipy.sparse.csr_array((rows["weight"], (rows["source"], rows["target"])), shape)

    assert_same(edgecp.predict(matrix(edges, (80, 80))), command("predict", edges, "--directed"))
    assert_same(edgecp.predict(matrix(edges, (80, 90))), command("predict", edges, "--bipartite"))
    mirrored = both_ways(edges).sort_values(["source", "target"])
    assert_same(edgecp.predict(matrix(mirrored, (80, 80))), command("predict", mirrored, "--undirected"))


def test_geometric_edges_listed_both_ways_are_one(edges, command, assert_same):
    listed = both_ways(edges)
    features = np.arange(160).reshape(80, 2) % 7
    data = Data(
        x=torch.tensor(features, dtype=torch.float32),
        edge_index=torch.tensor(listed[["source", "target"]].to_numpy()).T,
        edge_weight=torch.tensor(listed["weight"].to_numpy(), dtype=torch.float32),
        edge_attr=torch.tensor(listed[["length"]].to_numpy()),
    )
    nodes = pd.DataFrame(features, columns=["x_0", "x_1"]).rename_axis("id").reset_index()
    answers = edgecp.predict(data)
    assert_same(answers, command("predict", edges, "--nodes", nodes))
    assert data.edge_weight[answers.index].isnan().all()
    assert (data.edge_index[0, answers.index].numpy() == answers["source"]).all()


@pytest.fixture
def holed():
    """A matrix of rank two with a quarter of its cells missing."""
    rng = np.random.default_rng(2)
    values = np.round(8 * rng.normal(size=(30, 2)) @ rng.normal(size=(2, 20))) / 8
    return np.where(rng.random(values.shape) < 0.25, np.nan, values)


def test_a_frame_is_completed_as_the_command_does(holed, command):
    frame = pd.DataFrame(holed, [f"drug {row}" for row in range(30)], [f"gene {column}" for column in range(20)])
    expected = command("predict", frame.reset_index(names=""), "--matrix")
    for name, filled in edgecp.complete(frame)._asdict().items():
        answers = expected.pivot(index="source", columns="target", values=name).reindex_like(frame)
        pd.testing.assert_frame_equal(filled, frame.fillna(answers), rtol=1e-6)


def test_an_array_is_completed_as_the_command_does(holed, command, tmp_path):
    np.savetxt(tmp_path / "bare.csv", holed, delimiter=",")
    expected = command("predict", tmp_path / "bare.csv", "--matrix")
    holes = np.isnan(holed)
    for name, filled in edgecp.complete(holed)._asdict().items():
        np.testing.assert_allclose(filled[holes], expected[name], rtol=1e-6)
        np.testing.assert_array_equal(filled[~holes], holed[~holes])


def test_a_symmetric_matrix_stays_symmetric():
    rng = np.random.default_rng(3)
    points = rng.random((30, 2))
    holes = np.triu(rng.random((30, 30)) < 0.2, 1)
    distances = np.where(holes | holes.T, np.nan, np.linalg.norm(points[:, None] - points, axis=2))
    for filled in edgecp.complete(distances):
        assert not np.isnan(filled).any()
        np.testing.assert_array_equal(filled, filled.T)


def test_a_matrix_without_holes_is_its_own_answer(holed):
    whole = np.nan_to_num(holed)
    np.testing.assert_array_equal(edgecp.complete(whole).upper, whole)


@pytest.mark.parametrize(
    "index",
    [pd.date_range("2020", periods=30), pd.period_range("2020", periods=30, freq="M"), np.arange(30, dtype="f4") / 10],
    ids=["dates", "periods", "floats"],
)
def test_any_labels_are_filled_in_place(index, holed):
    filled = edgecp.complete(pd.DataFrame(holed, index, [f"v{at // 2}" + ".0" * (at % 2) for at in range(20)]))
    assert not filled.prediction.isna().any(axis=None)
    np.testing.assert_array_equal(filled.prediction.where(~np.isnan(holed)), holed)


def test_an_array_of_edges_is_not_taken_for_a_matrix(edges):
    with pytest.raises(edgecp.Error, match="matrix=True"):
        edgecp.predict(edges[["source", "target", "weight"]].to_numpy())


def test_a_nearly_symmetric_matrix_is_warned_of(edges):
    rows = both_ways(edges)
    rows.loc[1, "weight"] += 1e-5
    with pytest.warns(edgecp.Caveat, match="read as directed"):
        edgecp.predict(scipy.sparse.coo_array((rows["weight"], (rows["source"], rows["target"]))))


def test_networkx_sides_come_from_the_nodes():
    graph = nx.complete_bipartite_graph(15, 12)
    nx.set_edge_attributes(graph, {(u, v): torch.tensor(u + v % 4.0) for u, v in graph.edges if (u + v) % 7}, "weight")
    backwards = nx.Graph()
    backwards.add_nodes_from(list(graph.nodes(data=True))[::-1])
    backwards.add_edges_from(graph.edges(data=True))
    assert (edgecp.predict(backwards, bipartite=True)["source"] < 15).all()
