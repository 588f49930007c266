"""Edge-CP and the bounds around PyTorch decoders, with PyTorch as the reference."""

import pickle

import numpy as np
import pytest
import torch
from torch import nn

import edgecp


@pytest.fixture
def decoder():
    torch.manual_seed(0)
    layers = [nn.Linear(8, 16), nn.ReLU(), nn.Dropout(), nn.Linear(16, 16), nn.ReLU(), nn.Linear(16, 1)]
    return nn.Sequential(*layers).eval().requires_grad_(False)


@pytest.fixture
def graph(decoder):
    """Embeddings, 6,000 pairs, and the decoder's outputs for those."""
    embeddings, pairs = torch.randn(300, 4), torch.randint(300, (6000, 2))
    return embeddings, pairs, decoder(embeddings[pairs].flatten(1)).squeeze(1)


@pytest.mark.parametrize("alpha", [0.1, 0.3])
def test_intervals_hold_new_weights(alpha, decoder, graph):
    embeddings, pairs, outputs = graph
    weights = (outputs + 0.05 * torch.randn(6000)).numpy()
    wrapped = edgecp.EdgeCP(embeddings, decoder, pairs[:3000], weights[:3000])
    prediction, lower, upper = wrapped.predict(pairs[3000:], alpha=alpha)
    np.testing.assert_allclose(prediction, outputs[3000:], atol=1e-5)
    coverage = np.mean((lower <= weights[3000:]) & (weights[3000:] <= upper))
    assert coverage == pytest.approx(1 - alpha, abs=0.04)


def test_arrays_and_an_edge_index_give_the_same(decoder, graph):
    embeddings, pairs, outputs = graph
    weights = outputs + 0.05 * torch.randn(6000)
    arrays = [(layer.weight.numpy(), layer.bias.numpy()) for layer in decoder if isinstance(layer, nn.Linear)]
    of_tensors = edgecp.EdgeCP(embeddings, decoder, pairs.T, weights).predict(pairs.T)
    of_arrays = edgecp.EdgeCP(embeddings.numpy(), arrays, pairs.numpy(), weights.numpy()).predict(pairs.tolist())
    np.testing.assert_array_equal(of_tensors, of_arrays)


@pytest.mark.parametrize("propagation", ["ibp", "crown-ibp", "crown"])
def test_bounds_hold_what_the_decoder_gives_nearby(propagation, decoder):
    points = torch.randn(50, 8)
    lower, upper = edgecp.bounds(decoder, points, 0.2, propagation=propagation)
    nearby = decoder(points + 0.2 * torch.randn(500, 50, 8).sign()).numpy()
    assert (lower <= nearby + 1e-5).all()
    assert (nearby <= upper + 1e-5).all()
    at_the_points = edgecp.bounds(decoder, points, 0, propagation=propagation)
    np.testing.assert_allclose(at_the_points, [decoder(points)] * 2, atol=1e-5)


def test_the_bounds_of_a_linear_decoder_are_exact():
    decoder = nn.Sequential(nn.Linear(4, 3), nn.Linear(3, 2)).requires_grad_(False)
    lower, upper = edgecp.bounds(decoder, np.zeros((1, 4)), 0.5)
    slopes = decoder[1].weight @ decoder[0].weight
    np.testing.assert_allclose((upper - lower)[0], slopes.abs().sum(dim=1), rtol=1e-4)


def test_an_unsupported_layer_is_named():
    decoder = nn.Sequential(nn.Linear(4, 4), nn.Sequential(nn.ReLU(), nn.Tanh()), nn.Linear(4, 1))
    with pytest.raises(edgecp.Error, match=r"decoder\[1\]\[1\] is a Tanh"):
        edgecp.bounds(decoder, np.zeros((1, 4)), 0.1)


def test_inputs_that_do_not_fit_are_refused(decoder, graph):
    embeddings, pairs, outputs = graph
    with pytest.raises(edgecp.Error, match="4 columns"):
        edgecp.EdgeCP(embeddings[:, :3], decoder, pairs, outputs)
    with pytest.raises(edgecp.Error, match="nodes 0 to 299"):
        edgecp.EdgeCP(embeddings, decoder, pairs + 1, outputs)
    with pytest.raises(edgecp.Error, match="6000 pairs, but 5 weights"):
        edgecp.EdgeCP(embeddings, decoder, pairs, outputs[:5])
    with pytest.raises(edgecp.Error):
        edgecp.EdgeCP(embeddings, decoder, pairs[:5], outputs[:5])
    with pytest.raises(edgecp.Error):
        edgecp.EdgeCP(embeddings, decoder, pairs, outputs * np.nan)
    with pytest.raises(edgecp.Error):
        edgecp.bounds(decoder, np.zeros((1, 8)), -1)


def test_edges_listed_both_ways_calibrate_once_and_a_pickle_answers_alike(decoder, graph):
    embeddings, pairs, outputs = graph
    weights = outputs + 0.05 * torch.randn(6000)
    wrapped = edgecp.EdgeCP(embeddings, decoder, torch.cat([pairs, pairs.flip(1)]), weights.repeat(2))
    assert "calibrated on 2400 weights" in repr(wrapped)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(wrapped)).predict(pairs), wrapped.predict(pairs))
    with pytest.raises(edgecp.Error, match="2 by 2"):
        wrapped.predict(pairs[:2])


def test_a_batch_norm_is_folded_in():
    decoder = nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6), nn.ReLU(), nn.Linear(6, 1)).requires_grad_(False)
    points = 3 + 2 * torch.randn(40, 4)
    decoder(points)
    np.testing.assert_allclose(edgecp.bounds(decoder, points, 0)[0], decoder.eval()(points), atol=1e-5)
