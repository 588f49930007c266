//! Holds out known edges that stand to the model as the blanks do.
//!
//! Which edges are blank is visible, so whether they could be a random sample can be tested without a
//! single weight, and this crate is never handed one. If they could, a [`Plan`] is a random split with
//! the exact guarantee. If not, it draws calibration edges in the blanks' own pattern, and then weights
//! them until they see as much of the training weights as the blanks do.
//!
//! ```
//! use edgecp_blanks::Plan;
//! use edgecp_graph::{Kind, WeightedGraph};
//!
//! // Every edge of the first five of forty nodes is blank.
//! let pairs = (0..40).flat_map(|u| (0..u).map(move |v| (u, v)));
//! let rows = pairs.map(|(u, v)| (u.to_string(), v.to_string(), (v >= 5).then_some(1.0)));
//! let data = WeightedGraph::from_edges(Kind::Undirected, rows)?;
//! let plan = Plan::new(data.graph(), &data.known_edges(), &data.edges_by_row(), 9, 0)?;
//! assert!(plan.shift.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod facets;
mod latest;
mod marked;
mod pattern;
mod rake;
mod randomness;
mod shifted;
mod sight;

use std::sync::Arc;

use edgecp_graph::{Graph, Split};
use edgecp_method::{Error, Pattern, Shift};

use crate::facets::Facet;
use crate::pattern::Units;
use crate::rake::rake;
use crate::randomness::Evidence;
pub use crate::shifted::shifted_in_time;
use crate::sight::Sight;

/// One known weight in this many calibrates, up to a cap. A fifth would make intervals 5% wider.
const USUAL_ONE_IN: usize = 8;
/// But at least so many do, which fix the coverage to two points, as long as that is at most a fifth.
const FEWEST: usize = 230;
const HELD_OUT_ONE_IN: usize = 5;
/// So many edges fix the coverage to 0.7 points. The edges of a node tend to miss together, so it takes
/// more of those.
const CAP: usize = 2000;
const NODE_CAP: usize = 20_000;
/// A large graph can spare one known weight in this many, whatever the cap.
const SPARE_ONE_IN: usize = 20;
/// Beside edges like the blanks, up to so many are drawn at random, for pairs that are asked later.
const MOST_RANDOM: usize = 2000;
/// Each part of the calibration fold has at least so many edges, which serve levels up to 96%. It does not
/// go by the level asked for, so that no prediction does.
const LEAST_PART: usize = 27;
/// No calibration edge counts more than this many average ones, lest a few decide the threshold.
const MOST_IMPORTANCE: f32 = 4.0;
/// About how strongly two edges' misses go together at an end that sees little, and in one region. With
/// these, coverage over many graphs is at the level, where without them it is one to ten points short.
const NODE_CORRELATION: f64 = 0.2;
const REGION_CORRELATION: f64 = 0.12;
/// One training edge in this many validates, as in a random split.
const VALIDATION_ONE_IN: usize = 10;

/// The folds for a graph's known edges.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The folds. There is no test fold.
    pub split: Split,
    /// Present if the blanks are not a random sample.
    pub shift: Option<Shift>,
}

/// What was found out about some blanks.
struct Study {
    blanks: Vec<u32>,
    evidence: Evidence,
    /// The facets of the covariates in the evidence.
    facets: Vec<Facet>,
    /// Present unless nothing but the order of the rows tells the blanks from the known edges, or pairs have
    /// series. A blank in a series is matched by its view.
    units: Option<Units>,
}

impl Study {
    /// `None` if nothing speaks against random blanks.
    fn new(graph: &Arc<Graph>, known: &[u32], row_order: &[u32]) -> Result<Option<Self>, Error> {
        let mut is_blank = vec![true; graph.observation_count()];
        if let Some(&edge) = known.iter().chain(row_order).find(|&&e| e as usize >= is_blank.len())
        {
            return Err(Error::NoEdge(edge));
        }
        known.iter().for_each(|&edge| is_blank[edge as usize] = false);
        let blanks: Vec<_> = (0..).zip(&is_blank).filter(|&(_, &is)| is).map(|(e, _)| e).collect();
        if blanks.is_empty() || known.is_empty() {
            return Ok(None);
        }
        let evidence = Evidence::new(graph, &is_blank, row_order);
        let has_pattern = evidence.gathers || !evidence.covariates.is_empty();
        if !has_pattern && !evidence.in_rows {
            return Ok(None);
        }
        let degrees = graph.degrees();
        let facets: Vec<_> =
            evidence.covariates.iter().map(|c| c.facet(graph, &degrees, 1)).collect();
        let has_series = graph.timeline().is_some_and(|timeline| timeline.has_repeats());
        let units = (has_pattern && !has_series)
            .then(|| Units::new(graph, [known, &blanks], &evidence.covariates, &facets));
        Ok(Some(Self { blanks, evidence, facets, units }))
    }

    /// How much each calibration edge counts, so that they see as much of the training edges as the
    /// blanks do, and have the blanks' covariates. Each comes with how much it counts at first.
    fn importances(&self, sight: Option<&Sight>, fold: &[(u32, f32)], needed: usize) -> Vec<f32> {
        let edges: Vec<_> =
            fold.iter().map(|&(edge, _)| edge).chain(self.blanks.iter().copied()).collect();
        let mut facets: Vec<_> =
            self.facets.iter().map(|f| f.select(edges.iter().copied())).collect();
        facets.extend(sight.into_iter().flat_map(|sight| sight.facets(&edges)));
        let given: Vec<_> = (0..).zip(fold.iter().map(|&(_, mass)| mass)).collect();
        let wanted: Vec<_> =
            (fold.len() as u32..edges.len() as u32).map(|item| (item, 1.0)).collect();
        let factors = rake(&facets, &given, &wanted, MOST_IMPORTANCE);
        let importances: Vec<_> =
            given.iter().zip(factors).map(|((_, mass), factor)| mass * factor).collect();
        // Unequal importances count for fewer edges, which must still be enough.
        let [sum, squares] =
            [1, 2].map(|power| importances.iter().map(|own| own.powi(power)).sum::<f32>());
        if sum * sum / squares < LEAST_PART.max(needed + 1) as f32 {
            return fold.iter().map(|&(_, mass)| mass.round()).collect();
        }
        importances
    }
}

/// The pattern of the edges that are not among the ascending `known` ones, unless they could be a random
/// sample.
pub fn pattern(graph: &Arc<Graph>, known: &[u32]) -> Result<Option<impl Pattern + use<>>, Error> {
    Ok(Study::new(graph, known, &[])?.and_then(|study| study.units))
}

impl Plan {
    /// Plans for a method that needs at least `needed` calibration edges. Edges that are not `known` are
    /// the blanks. `row_order` has all edges in the order of their rows, or none if there is no such order.
    pub fn new(
        graph: &Arc<Graph>,
        known: &[u32],
        row_order: &[u32],
        needed: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        refuse_too_few(known, needed)?;
        let at_random = || {
            Split::random(
                known,
                calibration_size(known.len(), USUAL_ONE_IN, CAP).max(needed),
                0,
                seed,
            )
        };
        let Some(mut study) = Study::new(graph, known, row_order)? else {
            return Ok(Self { split: at_random(), shift: None });
        };
        let mut shift =
            Shift { importance: vec![1.0; graph.observation_count()], ..Shift::default() };
        if study.evidence.in_one_part {
            shift.row_order = row_order.to_vec();
        }
        let units = study.units.take();
        let alike = units.as_ref().and_then(|units| Alike::draw(units, known, needed, seed));
        let in_regions = units.as_ref().map_or(0.0, Units::region_concentration);
        shift.pattern = units.map(|units| Arc::new(units) as Arc<dyn Pattern>);
        let Some(Alike { split, random, masses }) = alike else {
            return Ok(Self { split: at_random(), shift: Some(shift) });
        };

        let sight = Sight::new(graph, &without(known, &split.calibration));
        let importances = study.importances(Some(&sight), &masses, needed);
        let on_nodes = sight.concentration(&split.calibration, &importances);
        // The two directions of a pair may have one weight, and then always miss together.
        let on_routes = route_concentration(graph, &split.calibration, &importances);
        shift.dependence =
            NODE_CORRELATION * on_nodes + REGION_CORRELATION * in_regions + on_routes;
        for (&edge, importance) in split.calibration.iter().zip(importances) {
            shift.importance[edge as usize] = importance;
        }
        shift.random_edges = random;
        Ok(Self { split, shift: Some(shift) })
    }
}

/// At least half of the known weights train, and two of them validate and fit.
fn refuse_too_few(known: &[u32], needed: usize) -> Result<(), Error> {
    let total = needed.saturating_add(needed.max(2));
    if known.len() < total {
        Err(Error::TooFewKnown { needed: total, found: known.len() })
    } else {
        Ok(())
    }
}

/// Folds in the blanks' pattern.
struct Alike {
    split: Split,
    /// The calibration edges that were drawn at random.
    random: Vec<u32>,
    /// Each calibration edge, and how much it counts for the blanks before it is weighted.
    masses: Vec<(u32, f32)>,
}

impl Alike {
    /// `None` if the graph is too small to spare enough edges like the blanks.
    fn draw(units: &Units, known: &[u32], needed: usize, seed: u64) -> Option<Self> {
        let least = LEAST_PART.max(needed + 1);
        let random_size = (known.len() / SPARE_ONE_IN).clamp(LEAST_PART, MOST_RANDOM);
        let random = Split::random(known, random_size, 0, seed).calibration;
        let rest = without(known, &random);

        let cap = CAP + (units.clustered_share() * (NODE_CAP - CAP) as f64) as usize;
        // The random edges serve the blanks too, as far as those go missing one by one.
        let random_mass = 1.0 - units.share_together();
        let served = (random_mass * random.len() as f64) as usize;
        // Small regions are easier than large ones, so they get all the edges that can be spared.
        let one_in =
            if units.region_concentration() > 0.0 { HELD_OUT_ONE_IN } else { USUAL_ONE_IN };
        let size = calibration_size(known.len(), one_in, cap).saturating_sub(served);
        let size = size.max(least.checked_mul(2)?);
        let held_out = units.draw(&rest, size, seed);
        let training = without(&rest, &held_out);
        if held_out.len() < least || 2 * training.len() < known.len() {
            return None;
        }
        let mut validation = units.draw(&training, training.len() / VALIDATION_ONE_IN, !seed);
        if validation.len() < training.len() / (2 * VALIDATION_ONE_IN) + 1
            || validation.len() == training.len()
        {
            validation = Split::random(&training, 0, 0, seed).validation;
        }
        let fit = without(&training, &validation);
        let calibration = without(known, &training);
        let mass = |edge| if random.binary_search(edge).is_ok() { random_mass as f32 } else { 1.0 };
        let masses = calibration.iter().map(|edge| (*edge, mass(edge))).collect();
        Some(Self {
            split: Split { fit, validation, calibration, test: Vec::new() },
            random,
            masses,
        })
    }
}

/// The chance that two draws by importance from some ascending edges are each other's reverse.
fn route_concentration(graph: &Graph, edges: &[u32], importances: &[f32]) -> f64 {
    let with_reverse = |(&edge, &importance): (&u32, &f32)| {
        let reverse = graph.reverse(graph.ends()[edge as usize])?;
        let place = edges.binary_search(&reverse).ok()?;
        Some(f64::from(importance * importances[place]))
    };
    let total: f64 = importances.iter().copied().map(f64::from).sum();
    edges.iter().zip(importances).filter_map(with_reverse).sum::<f64>() / (total * total)
}

/// The edges that calibrate. Each is lost to training, and to its neighbours' descriptions.
fn calibration_size(known: usize, one_in: usize, cap: usize) -> usize {
    let usual = (known / one_in).max(FEWEST).min(known / HELD_OUT_ONE_IN);
    let size = usual.min(cap.max(known / SPARE_ONE_IN));
    // With one less than a multiple of ten, no rank is rounded up at the levels 80% and 90%.
    ((size + 1) / 10 * 10).saturating_sub(1)
}

/// The `edges` that are not among the `others`, in their order.
fn without(edges: &[u32], others: &[u32]) -> Vec<u32> {
    let mut is_other = vec![false; others.iter().max().map_or(0, |&last| last as usize + 1)];
    others.iter().for_each(|&edge| is_other[edge as usize] = true);
    edges.iter().copied().filter(|&edge| is_other.get(edge as usize) != Some(&true)).collect()
}
