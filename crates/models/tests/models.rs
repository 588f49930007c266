//! The networks against their definitions.

use candle_core::{Device, IndexOp, Result, Tensor, Var};
use edgecp_graph::{Attribute, Kind, WeightedGraph, line_graph};
use edgecp_models::{EdgeNetwork, Objective};
use edgecp_train::Encoding;

/// A small graph with a self loop, reciprocal edges if it is directed, and a node attribute.
fn graph(kind: Kind) -> WeightedGraph {
    let rows = (0..40).map(|i| ((i % 9).to_string(), (i * i % 11).to_string(), Some(1.0)));
    let mut data = WeightedGraph::from_edges(kind, rows).unwrap();
    let sizes = (0..data.graph().node_count()).map(|node| (node as f64).sin()).collect();
    data.set_node_attributes(vec![Attribute::numeric("size", sizes)]).unwrap();
    data
}

fn node_inputs(data: &WeightedGraph) -> Result<Tensor> {
    let column = &data.graph().node_attributes()[0];
    let mut inputs = Vec::new();
    column.values().iter().for_each(|&value| Encoding::of(column).encode(value, &mut inputs));
    Tensor::from_vec(inputs, (column.values().len(), 3), &Device::Cpu)
}

/// D^-½ (A + I) D^-½ for arcs `[to, from]`.
fn normalised(count: usize, arcs: impl Iterator<Item = [usize; 2]>) -> Result<Tensor> {
    let mut matrix = vec![0f32; count * count];
    arcs.chain((0..count).map(|node| [node; 2]))
        .for_each(|[to, from]| matrix[to * count + from] = 1.0);
    let matrix = Tensor::from_vec(matrix, (count, count), &Device::Cpu)?;
    let scale = matrix.sum_keepdim(1)?.powf(-0.5)?;
    matrix.broadcast_mul(&scale)?.broadcast_mul(&scale.t()?)
}

/// Checks a network against `stock(layer, sources, targets)`, where `layer(input, outputs)` applies
/// the next parameters.
fn assert_network_is(
    network: &EdgeNetwork,
    data: &WeightedGraph,
    stock: impl Fn(&mut dyn FnMut(Tensor, usize) -> Result<Tensor>, [Tensor; 2]) -> Result<Tensor>,
) -> Result<()> {
    let start: Vec<_> =
        network.initial_parameters(3).iter().map(|value| 2.0 * value + 0.01).collect();
    let parameters = Var::new(start, &Device::Cpu)?;
    let mut used = 0;
    let mut layer = |input: Tensor, outputs: usize| {
        let own =
            parameters.narrow(0, used, (input.dim(1)? + 1) * outputs)?.reshape(((), outputs))?;
        used += own.elem_count();
        input.matmul(&own.i(..input.dim(1)?)?)?.broadcast_add(&own.i(input.dim(1)?)?)
    };
    let ends = [0, 1].map(|end| {
        Tensor::from_iter(data.graph().ends().iter().map(|ends| ends[end]), &Device::Cpu).unwrap()
    });
    let expected = stock(&mut layer, ends)?;
    assert_eq!(used, parameters.elem_count(), "every parameter is used");
    let found = network.forward(&parameters, &data.known_edges(), None)?;
    let gradient = |output: &Tensor| {
        output.sqr()?.sum_all()?.backward().map(|all| all.get(&parameters).unwrap().clone())
    };
    for (found, expected) in [(gradient(&found)?, gradient(&expected)?), (found, expected)] {
        let size = |tensor: &Tensor| tensor.abs()?.sum_all()?.to_scalar::<f32>();
        assert!(size(&(found - &expected)?)? < 1e-4 * size(&expected)?);
    }
    Ok(())
}

#[test]
fn the_papers_model_is_a_gcn_and_a_decoder() -> Result<()> {
    for data in [Kind::Undirected, Kind::Directed].map(graph) {
        let arcs = data
            .graph()
            .ends()
            .iter()
            .flat_map(|&[u, v]| [[u, v], [v, u]])
            .map(|arc| arc.map(|node| node as usize));
        let adjacency = normalised(data.graph().node_count(), arcs)?;
        assert_network_is(
            &EdgeNetwork::on_nodes(data.graph(), 1, 0).unwrap(),
            &data,
            |layer, [sources, targets]| {
                let mut hidden = node_inputs(&data)?;
                for depth in 0..4 {
                    hidden =
                        layer(if depth < 2 { adjacency.matmul(&hidden)? } else { hidden }, 64)?
                            .relu()?;
                }
                hidden = Tensor::cat(
                    &[hidden.index_select(&sources, 0)?, hidden.index_select(&targets, 0)?],
                    1,
                )?;
                for _ in 0..3 {
                    hidden = layer(hidden, 64)?.relu()?;
                }
                layer(hidden, 1)
            },
        )?;
    }
    Ok(())
}

#[test]
fn the_line_model_is_a_gcn_on_the_explicit_line_graph() -> Result<()> {
    for data in [Kind::Undirected, Kind::Directed].map(graph) {
        let line = line_graph(data.graph(), u32::MAX).unwrap();
        let arcs = line.raw_edges().iter().map(|arc| [arc.target().index(), arc.source().index()]);
        let adjacency = normalised(line.node_count(), arcs)?;
        let gcn = |layer: &mut dyn FnMut(Tensor, usize) -> Result<Tensor>, inputs: &Tensor| {
            let hidden = layer(adjacency.matmul(inputs)?, 64)?.relu()?;
            layer(adjacency.matmul(&hidden)?, 3)
        };
        assert_network_is(
            &EdgeNetwork::on_edges(data.graph(), 0).unwrap(),
            &data,
            |layer, ends| {
                let [sources, targets] =
                    ends.map(|nodes| node_inputs(&data).unwrap().index_select(&nodes, 0).unwrap());
                let joined = data.graph().kind() == Kind::Directed;
                gcn(
                    layer,
                    &if joined {
                        Tensor::cat(&[sources, targets], 1)?
                    } else {
                        (sources + targets)?
                    },
                )
            },
        )?;
        let outputs = Tensor::arange(0f32, 3.0 * line.node_count() as f32, &Device::Cpu)?.sin()?;
        let correction = EdgeNetwork::on_edge_outputs(data.graph(), &outputs.to_vec1()?).unwrap();
        assert_network_is(&correction, &data, |layer, _| gcn(layer, &outputs.reshape(((), 3))?))?;
    }
    Ok(())
}

#[test]
fn the_losses_match_stock_candle() -> Result<()> {
    for objective in [Objective::Mean, Objective::Band { alpha: 0.2 }] {
        let values =
            Tensor::arange(0f32, 20.0 * objective.outputs() as f32, &Device::Cpu)?.sin()?;
        let outputs = Var::from_tensor(&values.reshape((20, ()))?)?;
        let truth = Tensor::arange(0f32, 20.0, &Device::Cpu)?.cos()?;
        let mut stock = candle_nn::loss::mse(&outputs.i((.., 0))?, &truth)?;
        for (output, share) in [(1, 0.1), (2, 0.9)].into_iter().take(objective.outputs() - 1) {
            let miss = (&truth - outputs.i((.., output))?)?;
            stock = (stock + (&miss * share)?.maximum(&(&miss * (share - 1.0))?)?.mean_all()?)?;
        }
        let mut gradient = vec![0.0; values.elem_count()];
        let ours = objective.accumulate(&values.to_vec1()?, &truth.to_vec1()?, &mut gradient);
        assert!((ours - stock.to_scalar::<f32>()?).abs() < 1e-5);
        let expected = stock.backward()?.get(&outputs).unwrap().flatten_all()?.to_vec1::<f32>()?;
        assert!(gradient.iter().zip(expected).all(|(ours, stock)| (ours - stock).abs() < 1e-6));
    }
    Ok(())
}
