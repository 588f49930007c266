//! Judging every known weight by networks that never trained on it.
//!
//! No description holds its own weight, so only the networks need to be kept from it: each of four trains on three
//! quarters of the weights, and judges the rest. A wrong weight still misleads its neighbours' descriptions. So the
//! suspects of a first round are set aside, those that then look sound are put back, and all are judged again.
//! The [`excursions`] of a series are set aside throughout.

use edgecp_conformal::{Interval, Scored, Strata};
use edgecp_graph::{Questions, WeightedGraph};
use edgecp_method::{Error, Forecast, Forecaster, Range, Settings, View, node_part};
use rayon::prelude::*;

use crate::description::Describe;
use crate::effort::Effort;
use crate::ensemble::Ensemble;
use crate::excursions::excursions;
use crate::lesson::Lesson;
use crate::model::{describer_of, scale_for};
use crate::transform::Transform;
use crate::window::{Windows, nominal_width, penalty_share};

/// The chances below which a weight is a suspect in the first round, and stays one in the second. The first is
/// loose, since a wrong weight may be hidden by another.
const SUSPECT_CHANCES: [f64; 2] = [0.05, 0.035];
/// The first round only finds suspects, and trains for this share of the usual epochs.
const FIRST_EPOCH_SHARE: f32 = 0.4;
/// So many weights fix the coverage of the expected intervals to a fifth of a point.
const SCORED: usize = 20_000;
/// Weights for one task of the thread pool.
const CHUNK: usize = 384;

/// The verdict on one known weight.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// Its observation.
    pub edge: u32,
    /// What was expected.
    pub interval: Interval,
    /// The model's chance of a weight at least so far out. It ranks weights, and is no p-value.
    pub chance: f64,
}

/// Judges each known weight of a graph, in the order of its observations.
pub fn audit(data: &WeightedGraph, settings: &Settings) -> Result<Vec<Finding>, Error> {
    let known = data.known_edges();
    let needed = 2 * settings.alpha.scores_needed().max(2);
    if known.len() < needed {
        return Err(Error::TooFewKnown { needed, found: known.len() });
    }
    let (range, transform) =
        scale_for(known.iter().map(|&edge| data.weights()[edge as usize]).collect(), false)?;
    let auditor = Auditor {
        data,
        known: &known,
        range,
        transform,
        settings,
        effort: Effort::usual(data.graph()),
    };

    let excursions = excursions(data, &transform);
    let describer = auditor.describer(&excursions)?;
    let quick = Effort { epoch_share: FIRST_EPOCH_SHARE, ..auditor.effort };
    let ensemble = Ensemble::train(&*describer, Lesson::Audit, quick, settings)?;
    let suspects = auditor.suspects(&*describer, &ensemble, &known, SUSPECT_CHANCES[0])?;
    let cleared = describer.without(&suspects, &settings.progress)?;
    let suspects = auditor.suspects(
        cleared.as_deref().unwrap_or(&*describer),
        &ensemble,
        &suspects,
        SUSPECT_CHANCES[1],
    )?;
    drop((describer, cleared));
    let mut suspects = [suspects, excursions].concat();
    suspects.sort_unstable();

    let describer = auditor.describer(&suspects)?;
    let ensemble = Ensemble::train(&*describer, Lesson::Audit, auditor.effort, settings)?;
    let grid = auditor.range.grid();
    let scored: Vec<_> =
        known.iter().copied().step_by(known.len() / SCORED.max(needed) + 1).collect();
    let cases =
        auditor.judge(&*describer, &ensemble, &scored, |_, weight, Forecast { ladder, .. }| {
            Scored {
                score: grid.score(ladder, weight),
                size: nominal_width(ladder),
                importance: 1.0,
            }
        })?;
    let strata = Strata::new(&cases, settings.alpha);
    auditor.judge(&*describer, &ensemble, &known, |edge, weight, forecast| Finding {
        edge,
        interval: grid
            .interval(&forecast.ladder, strata.threshold(nominal_width(&forecast.ladder))),
        chance: auditor.chance(forecast, weight),
    })
}

struct Auditor<'a> {
    data: &'a WeightedGraph,
    known: &'a [u32],
    range: Range,
    transform: Transform,
    settings: &'a Settings,
    effort: Effort,
}

impl Auditor<'_> {
    /// What describes edges by all known weights but those of the ascending `suspects`.
    fn describer(&self, suspects: &[u32]) -> Result<Box<dyn Describe>, Error> {
        self.settings.progress.report("describing edges", 0, 1);
        let trusted = self.known.iter().filter(|edge| suspects.binary_search(edge).is_err());
        let trusted = trusted.map(|&edge| (edge, self.data.weights()[edge as usize]));
        describer_of(self.data.graph(), trusted, self.transform, false, self.effort, self.settings)
    }

    fn chance(&self, forecast: &Forecast, weight: f64) -> f64 {
        let margin = self.range.grid().step() / 2.0;
        forecast
            .distribution
            .map_or(1.0, |distribution| distribution.chance_so_far_out(weight, margin))
    }

    /// Those of the `edges` whose chance is below a limit, unless they are most of the graph.
    fn suspects(
        &self,
        describer: &dyn Describe,
        ensemble: &Ensemble,
        edges: &[u32],
        limit: f64,
    ) -> Result<Vec<u32>, Error> {
        let suspect = |edge, weight, forecast: &Forecast| {
            (self.chance(forecast, weight) < limit).then_some(edge)
        };
        let found: Vec<_> =
            self.judge(describer, ensemble, edges, suspect)?.into_iter().flatten().collect();
        Ok(if 2 * found.len() < self.known.len() { found } else { Vec::new() })
    }

    /// Applies `read` to each edge, its weight, and its forecast by the network that did not train on it.
    fn judge<T: Send>(
        &self,
        describer: &dyn Describe,
        ensemble: &Ensemble,
        edges: &[u32],
        read: impl Fn(u32, f64, &Forecast) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        self.settings.progress.report("judging", 0, 1);
        let windows =
            Windows::new(&self.transform, &self.range, self.range.grid(), penalty_share(0.0));
        let of_chunk = |edges: &[u32]| {
            self.settings.progress.check()?;
            let questions = Questions::about_edges(self.data.graph(), edges);
            let mut rows = describer.describe_all(&questions.to_vec(), View::default())?;
            let only: Vec<_> = edges.iter().map(|&edge| Some(node_part(edge))).collect();
            let each = edges.iter().zip(ensemble.quantiles(&mut rows, &only));
            let judged = each.map(|(&edge, quantiles)| {
                read(
                    edge,
                    self.data.weights()[edge as usize],
                    &windows.forecast(quantiles, 0.0, None),
                )
            });
            Ok(judged.collect::<Vec<_>>())
        };
        let chunks: Result<Vec<_>, Error> = edges.par_chunks(CHUNK).map(of_chunk).collect();
        Ok(chunks?.into_iter().flatten().collect())
    }
}
