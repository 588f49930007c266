//! An exact test of whether the blanks are a random sample of the edges.
//!
//! Most of its parts are betting tests. One goes through the edges, and bets on which are blank at the
//! odds that are fair for sampling without replacement, by what it has seen in the same cell of a
//! facet. If the blanks are random its wealth is a martingale, which by Ville's inequality ever reaches
//! 1/p with probability at most p. The parts share the test's level.

use edgecp_graph::{Graph, Kind, Scope, Timeline};
use edgecp_method::improbable_size;
use rayon::prelude::*;

use crate::facets::{Covariate, Facet};

/// How often random blanks are taken for something else.
const LEVEL: f64 = 0.001;
/// The parts that share it: covariates, nodes' histories, reverse edges, whole nodes, the rows' places
/// and their runs.
const PARTS: f64 = 6.0;
/// A cell's own record counts as much as the fair odds after this many edges.
const CAUTION: f64 = 12.0;
/// The bets on all covariates together. With very many, each is tested on a sample of the edges.
const MOST_BETS: usize = 20_000_000;
/// The most covariates that are passed on. Each further one would mostly add noise to the odds.
const MOST_TELLING: usize = 8;
/// The blanks lie in one part of the rows if their mean place is this share of the rows from the middle.
const OFF_CENTRE: f64 = 0.1;

/// What speaks against random blanks.
pub(crate) struct Evidence {
    /// The covariates by which blanks differ from known edges, the most telling first.
    pub covariates: Vec<Covariate>,
    /// Whether blanks gather at nodes, or on both directions of a pair.
    pub gathers: bool,
    /// Whether they gather in the order of the rows.
    pub in_rows: bool,
    /// Whether they then lie mostly in one part of it.
    pub in_one_part: bool,
}

impl Evidence {
    pub fn new(graph: &Graph, is_blank: &[bool], row_order: &[u32]) -> Self {
        let goal = (PARTS / LEVEL).ln();
        let gathers = || {
            let series = graph.timeline().filter(|timeline| timeline.has_repeats());
            let gathers_nearby = match series {
                Some(timeline) => gathers_in_time(graph, timeline, is_blank, goal),
                None => wealth(&history(graph, is_blank), is_blank, on_gathering) >= goal,
            };
            gathers_nearby
                || has_blank_node(graph, is_blank)
                || wealth(&earlier_reverse(graph, is_blank), is_blank, on_gathering) >= goal
        };
        let (covariates, gathers) =
            rayon::join(|| telling_covariates(graph, is_blank, goal), gathers);

        let by_row: Vec<_> = row_order.iter().map(|&edge| is_blank[edge as usize]).collect();
        let blank_rows = || (0..by_row.len()).filter(|&row| by_row[row]);
        let blanks = blank_rows().count();
        let runs = by_row.chunk_by(|a, b| a == b).filter(|run| run[0]);
        let longest = runs.map(<[_]>::len).max().unwrap_or(0);
        let places = Facet::of_numbers(by_row.len(), |row| row as f64);
        let run_chance = by_row.len() as f64 * chance_all_blank(longest, blanks, by_row.len());
        let in_rows = (longest > 0 && run_chance <= LEVEL / PARTS)
            || wealth(&places, &by_row, freely) >= goal;
        let mean_place = blank_rows().sum::<usize>() as f64 / (blanks * by_row.len()) as f64;
        let in_one_part =
            in_rows && (2 * longest >= blanks || (mean_place - 0.5).abs() > OFF_CENTRE);
        Self { covariates, gathers, in_rows, in_one_part }
    }
}

fn telling_covariates(graph: &Graph, is_blank: &[bool], goal: f64) -> Vec<Covariate> {
    let all = Covariate::all(graph);
    let goal = goal + (all.len() as f64).ln();
    let stride = (all.len() * is_blank.len()).div_ceil(MOST_BETS).max(1);
    let sample: Vec<_> = is_blank.iter().copied().step_by(stride).collect();
    let degrees = graph.degrees();
    let test = |covariate: Covariate| {
        (wealth(&covariate.facet(graph, &degrees, stride), &sample, freely), covariate)
    };
    let mut telling: Vec<_> =
        all.into_par_iter().map(test).filter(|&(won, _)| won >= goal).collect();
    telling.sort_by(|a, b| b.0.total_cmp(&a.0));
    telling.into_iter().take(MOST_TELLING).map(|(_, covariate)| covariate).collect()
}

/// The chance that `size` given edges are all blank, if `blanks` of all `edges` are so at random.
fn chance_all_blank(size: usize, blanks: usize, edges: usize) -> f64 {
    let mut chance = 1.0;
    for drawn in 0..size {
        chance *= blanks.saturating_sub(drawn) as f64 / (edges - drawn) as f64;
        if chance < f64::MIN_POSITIVE {
            return 0.0;
        }
    }
    chance
}

/// Whether a node has only blanks, and too many for chance. This finds even a single one.
fn has_blank_node(graph: &Graph, is_blank: &[bool]) -> bool {
    let edges = 0..is_blank.len() as u32;
    let blanks: Vec<_> = edges.clone().filter(|&edge| is_blank[edge as usize]).collect();
    let scopes = Scope::of(graph.kind());
    scopes.iter().any(|scope| {
        let degrees = scope.degrees(graph, edges.clone());
        let chance = |degree: u32| chance_all_blank(degree as usize, blanks.len(), is_blank.len());
        let improbable = improbable_size(&degrees, chance, LEVEL / PARTS / scopes.len() as f64);
        let lost = scope.degrees(graph, blanks.iter().copied());
        degrees.iter().zip(lost).any(|(&degree, lost)| lost == degree && degree >= improbable)
    })
}

/// The chance of a blank to bet on, from an edge's cell, the share of blanks seen there, and the fair one.
type Strategy = fn(u32, f64, f64) -> f64;

fn freely(_: u32, seen: f64, _: f64) -> f64 {
    seen
}

/// The cells for [`on_gathering`]. Those past the last are for ever longer runs of only blanks.
const NONE_BLANK: u32 = 0;
const UNREMARKABLE: u32 = 1;
const MOSTLY_BLANK: u32 = 2;
/// Longer runs than this are too rare to learn from apart.
const LONGEST_RUN: u32 = 4;

/// Blanks that are spread more evenly than by chance, such as every fifth row, need no remedy. So this
/// bets only that blanks follow blanks.
fn on_gathering(cell: u32, seen: f64, fair: f64) -> f64 {
    match cell {
        NONE_BLANK => seen.min(fair),
        UNREMARKABLE => fair,
        _ => seen.max(fair),
    }
}

/// The logarithm of the greatest wealth that a stake of 1 reaches.
fn wealth(facet: &Facet, is_blank: &[bool], strategy: Strategy) -> f64 {
    /// Bets whose gains are multiplied before a logarithm is taken. So few cannot overflow.
    const BATCH: usize = 16;
    let mut blanks_left = is_blank.iter().filter(|&&is_blank| is_blank).count() as f64;
    let mut edges_left = is_blank.len() as f64;
    let mut records = vec![[0.0; 2]; facet.cell_count];
    let (mut wealth, mut greatest) = (0.0, 0.0);
    for (cells, outcomes) in facet.cells.chunks(BATCH).zip(is_blank.chunks(BATCH)) {
        let mut gain = 1.0;
        for (&cell, &is_blank) in cells.iter().zip(outcomes) {
            let fair = blanks_left / edges_left;
            let [edges, blanks] = &mut records[cell as usize];
            let bet = strategy(cell, (*blanks + CAUTION * fair) / (*edges + CAUTION), fair);
            gain *= if is_blank { bet / fair } else { (1.0 - bet) / (1.0 - fair) };
            *edges += 1.0;
            *blanks += f64::from(is_blank);
            edges_left -= 1.0;
            blanks_left -= f64::from(is_blank);
        }
        wealth += f64::ln(gain);
        greatest = f64::max(greatest, wealth);
    }
    greatest
}

/// The cell for an edge after so many others, of which so many were blank.
fn suspicion([seen, blanks]: [u32; 2]) -> u32 {
    match (seen, blanks) {
        (2.., 0) => NONE_BLANK,
        (1.., _) if blanks == seen => MOSTLY_BLANK + seen.min(LONGEST_RUN),
        (1.., _) if 2 * blanks >= seen => MOSTLY_BLANK,
        _ => UNREMARKABLE,
    }
}

/// Whether blanks come in runs: along a pair's times, or at one time along a source's or a target's pairs.
fn gathers_in_time(graph: &Graph, timeline: &Timeline, is_blank: &[bool], goal: f64) -> bool {
    /// The orders, which share one part of the test's level.
    const ORDERS: f64 = 3.0;
    let has_runs = |is_blank: &[bool]| {
        let cell = |at: usize| {
            let earlier = &is_blank[at.saturating_sub(LONGEST_RUN as usize)..at];
            let run = earlier.iter().rev().take_while(|&&is_blank| is_blank).count() as u32;
            if run > 0 { suspicion([run; 2]) } else { NONE_BLANK }
        };
        let cells = Facet::new((0..is_blank.len()).into_par_iter().map(cell).collect());
        wealth(&cells, is_blank, on_gathering) >= goal + ORDERS.ln()
    };
    let positions = timeline.positions();
    let at_end = |end: usize| {
        let key =
            |at: usize| (positions[at].round() as i32, graph.ends_of(at as u32)[end], at as u32);
        let mut order: Vec<_> = (0..is_blank.len()).into_par_iter().map(key).collect();
        order.par_sort_unstable();
        order.into_iter().map(|(.., at)| is_blank[at as usize]).collect::<Vec<_>>()
    };
    has_runs(is_blank) || (0..2).any(|end| has_runs(&at_end(end)))
}

/// Sorts each edge by how many of the *earlier* edges at its ends were blank.
fn history(graph: &Graph, is_blank: &[bool]) -> Facet {
    let mut records = vec![[0u32; 2]; graph.node_count()];
    let cell = |(ends, &is_blank): (&[u32; 2], &bool)| {
        let [a, b] = ends.map(|node| suspicion(records[node as usize]));
        for &node in ends {
            let [seen, blanks] = &mut records[node as usize];
            *seen += 1;
            *blanks += u32::from(is_blank);
        }
        a.max(b)
    };
    Facet::new(graph.ends().iter().zip(is_blank).map(cell).collect())
}

/// Sorts each edge by whether its reverse was blank, if that came earlier.
fn earlier_reverse(graph: &Graph, is_blank: &[bool]) -> Facet {
    if graph.kind() != Kind::Directed {
        return Facet::new(Vec::new());
    }
    let cell = |edge: u32| {
        let ends = graph.ends_of(edge);
        match (ends[0] > ends[1]).then(|| graph.reverse_at(ends, graph.time_of(edge))).flatten() {
            None => UNREMARKABLE,
            Some(reverse) if is_blank[reverse as usize] => MOSTLY_BLANK,
            Some(_) => NONE_BLANK,
        }
    };
    Facet::new((0..is_blank.len() as u32).into_par_iter().map(cell).collect())
}
