//! Between a model and the stored types.

use edgecp_graph::{Attribute, AttributeType, EdgeList, Kind, Side, WeightedGraph};
use edgecp_method::{Array, Arrays, Calibrated, Progress, Recipe};
use edgecp_table::{Categories, Texts};

use super::{RECIPES, format_2 as stored, malformed};
use crate::screen::LeftOut;
use crate::{Error, Model, Options, Pairs, Tense};

pub(super) fn pack(model: &Model) -> Result<stored::File, Error> {
    let pack_part = |tense: Tense| {
        let not_savable = || Error::NotSavable(model.method().into());
        let (recipe, arrays) = model.part(tense)?.store()?.ok_or_else(not_savable)?;
        Ok::<_, Error>(pack_trained(recipe.name, recipe.number, arrays))
    };
    Ok(stored::File {
        data: pack_data(&model.data, model.lost_weights),
        settings: stored::Settings {
            method: model.method().into(),
            alpha: model.alpha(),
            seed: model.options.settings().seed,
            left_out: model.left_out.names.clone(),
            giveaways: model.left_out.giveaways.clone(),
        },
        trained: pack_part(Tense::Within)?,
        forecasts: model.graph().timeline().map(|_| pack_part(Tense::Ahead)).transpose()?,
    })
}

pub(super) fn pack_trained(forecaster: &str, recipe: u32, arrays: Arrays) -> stored::Trained {
    let pack = |array| match array {
        Array::F32(values) => stored::Array::F32(values),
        Array::F64(values) => stored::Array::F64(values),
        Array::U32(values) => stored::Array::U32(values),
    };
    let arrays = arrays.0.into_iter().map(|(name, array)| (name, pack(array))).collect();
    stored::Trained { forecaster: forecaster.into(), recipe, arrays }
}

fn pack_data(data: &WeightedGraph, lost_weights: usize) -> stored::Data {
    let graph = data.graph();
    // Every blank row gets an answer, but one row is enough for a known edge.
    let mut is_listed = vec![false; graph.observation_count()];
    let is_needed = |&(_, edge): &(usize, usize)| {
        data.weights()[edge].is_nan() || !std::mem::replace(&mut is_listed[edge], true)
    };
    let rows = data.row_edges().map(|edge| edge as usize).enumerate().filter(is_needed);
    let (rows, edges): (Vec<_>, Vec<_>) = rows.unzip();
    let by_row = |values: &[f64]| edges.iter().map(|&edge| values[edge]).collect();
    let edge_attributes =
        graph.edge_attributes().iter().map(|c| pack_column(c, by_row(c.values())));
    let node_attributes = graph.node_attributes().iter().map(|c| pack_column(c, c.values().into()));
    stored::Data {
        kind: match graph.kind() {
            Kind::Undirected => stored::Kind::Undirected,
            Kind::Directed => stored::Kind::Directed,
            Kind::Bipartite => stored::Kind::Bipartite,
        },
        ids: (0..graph.node_count() as u32).map(|node| graph.id(node).into()).collect(),
        first_target: graph.nodes(Side::Target).start,
        ends: [0, 1].map(|end| rows.iter().map(|&row| data.row_ends(row)[end]).collect()),
        weights: by_row(data.weights()),
        times: graph
            .timeline()
            .map(|timeline| pack_column(timeline.column(), by_row(timeline.times()))),
        prediction: graph.prediction_column().map(|at| graph.edge_attributes()[at].name().into()),
        split: graph.split().map(|split| pack_column(split, by_row(split.values()))),
        lost_weights: lost_weights as u32,
        edge_attributes: edge_attributes.collect(),
        node_attributes: node_attributes.collect(),
        end_names: data.end_names().cloned(),
        integer_ids: data.provenance().integer_ids,
    }
}

fn pack_column(column: &Attribute, values: Vec<f64>) -> stored::Column {
    let meaning = match (column.categories(), column.value_type()) {
        (Some(categories), _) => stored::Meaning::Categories(categories.to_vec()),
        (None, AttributeType::Dates) => stored::Meaning::Dates,
        (None, _) => stored::Meaning::Numbers,
    };
    stored::Column { name: column.name().into(), meaning, values }
}

pub(super) fn unpack(file: stored::File, progress: Progress) -> Result<Model, Error> {
    let stored::File { data, settings, trained, forecasts } = file;
    let refusal = |why: String| Error::Bytes(malformed(why));
    let lost_weights = data.lost_weights as usize;
    let data = unpack_data(data).map_err(refusal)?;
    let options = Options::default().seed(settings.seed).progress(progress);
    let options = options.method(&settings.method).and_then(|o| o.alpha(settings.alpha)?.savable());
    let options = options.map_err(|error| refusal(error.to_string()))?;
    if lost_weights > data.blanks().len() {
        return Err(refusal("more weights are lost than are missing".into()));
    }

    let left_out = LeftOut { names: settings.left_out, giveaways: settings.giveaways };
    let parts: Vec<_> = [trained].into_iter().chain(forecasts).collect();
    let Some(recipes) = parts.iter().map(recipe_of).collect::<Option<Vec<_>>>() else {
        if lost_weights > 0 {
            let stored::Trained { forecaster, recipe, .. } = &parts[0];
            return Err(refusal(format!("recipe {recipe} of {forecaster:?} is unknown")));
        }
        // What this release would leave out is left out too.
        let mut found = LeftOut::of(&left_out.applied_to(&data), &Pairs::default())?;
        found.names.extend(left_out.names);
        found.giveaways.extend(left_out.giveaways);
        let mut model = Model::new(data, 0, found, &options)?.fitted_for(&Pairs::default())?;
        model.was_refitted = true;
        return Ok(model);
    };
    let model = Model::new(data, lost_weights, left_out, &options)
        .map_err(|error| refusal(error.to_string()))?;
    for ((cell, trained), recipe) in model.parts.iter().zip(parts).zip(recipes) {
        let restored =
            Calibrated::restore(model.seen.graph().clone(), recipe, unpack_arrays(trained));
        let restored = restored.map_err(|error| refusal(error.to_string()))?;
        cell.get_or_init(|| restored.with_progress(options.settings().progress));
    }
    Ok(model)
}

/// The recipe by which a part was trained, if this release has it.
fn recipe_of(trained: &stored::Trained) -> Option<Recipe> {
    RECIPES
        .into_iter()
        .find(|recipe| recipe.name == trained.forecaster && recipe.number == trained.recipe)
}

fn unpack_arrays(trained: stored::Trained) -> Arrays {
    let unpack = |array| match array {
        stored::Array::F32(values) => Array::F32(values),
        stored::Array::F64(values) => Array::F64(values),
        stored::Array::U32(values) => Array::U32(values),
    };
    Arrays(trained.arrays.into_iter().map(|(name, array)| (name, unpack(array))).collect())
}

/// Builds the graph as any other is built, which checks it.
fn unpack_data(data: stored::Data) -> Result<WeightedGraph, String> {
    let kind = match data.kind {
        stored::Kind::Undirected => Kind::Undirected,
        stored::Kind::Directed => Kind::Directed,
        stored::Kind::Bipartite => Kind::Bipartite,
    };
    let ids: Texts = data.ids.iter().collect();
    let ends = data.ends.map(|nodes| Categories::from_codes(&ids, nodes));
    let mut list = EdgeList::new(kind, ends, data.weights);
    let first_target = data.first_target as usize;
    list.more_nodes =
        [ids.iter().take(first_target).collect(), ids.iter().skip(first_target).collect()];
    list.times = data.times.map(unpack_column);
    list.prediction = data.prediction;
    list.split = data.split.map(unpack_column);
    list.attributes = data.edge_attributes.into_iter().map(unpack_column).collect();

    let mut built = list.build().map_err(|error| error.to_string())?;
    let graph = built.graph();
    if !(0..graph.node_count() as u32).map(|node| graph.id(node)).eq(ids.iter()) {
        return Err("the ids are not in order".into());
    }
    let node_attributes = data.node_attributes.into_iter().map(unpack_column).collect();
    built.set_node_attributes(node_attributes).map_err(|error| error.to_string())?;
    built.provenance_mut().end_names = data.end_names;
    built.provenance_mut().integer_ids = data.integer_ids;
    Ok(built)
}

fn unpack_column(stored::Column { name, meaning, values }: stored::Column) -> Attribute {
    match meaning {
        stored::Meaning::Numbers => Attribute::numeric(name, values),
        stored::Meaning::Dates => Attribute::dates(name, values),
        stored::Meaning::Categories(names) => {
            let code = |&value: &f64| if value.is_nan() { Categories::GAP } else { value as u32 };
            let codes = values.iter().map(code).collect();
            Attribute::from_categories(
                name,
                &Categories::from_codes(&names.iter().collect(), codes),
            )
        }
    }
}
