//! The known weights of a graph over time, as a series for each pair, each node and the whole graph.

use edgecp_graph::{Buckets, Graph, Kind, Scope, Timeline};
use edgecp_method::{Arrays, Error, Progress};

use super::seasons::find_seasons;
use super::totals::{AllSeries, Totals};

/// The ticks in a period, where times are not regular. Where they are, a tick is a period.
const IRREGULAR_TICKS: f32 = 32.0;
/// In a pair's usual weight, each row counts this much of the next nearer one.
pub(super) const LEVEL_DECAY: f32 = 0.7;
/// The same in the size of its usual change, which needs more rows.
const VARIANCE_DECAY: f32 = 0.9;
/// A change counts as at most this many of its pair's usual ones, so that one wild row moves no mean.
const REACH: f32 = 3.0;
/// No pair is taken to have less than this share of the typical variance, lest one that hardly moves decide all.
const LEAST_VARIANCE_SHARE: f32 = 0.3;
/// A smaller change is none. A weight that stays on a floor says nothing of how the others move.
const ROUNDING: f32 = 1e-5;
/// A change counts by the exponential of this times its pair's scaled weight, since large pairs matter most.
const SIZE_POWER: f32 = 1.5;
/// Enough successive rows to know the typical step between them, which is never taken for less than the second.
const SAMPLE: usize = 100_000;
const LEAST_STEP: f32 = 1e-3;
/// So many rows show how the whole graph moves.
const MOST_WHOLE_ROWS: usize = 1_000_000;
/// New pairs are usual if pairs have fewer known rows than this on average.
const FEW_ROWS: usize = 3;

/// One known weight of a pair.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Point {
    pub at: f32,
    pub scaled: f32,
    pub observation: u32,
}

/// What the training weights say about the series as a whole.
#[derive(Debug, Clone, Copy)]
pub(super) struct Habits {
    /// The typical difference between a pair's successive scaled weights.
    pub step: f32,
    /// The lengths of up to two seasons in periods, or zero.
    pub seasons: [u32; 2],
    /// Whether many rows have little or no history of their own pair.
    pub has_new_pairs: bool,
}

impl Habits {
    pub fn of(graph: &Graph, scaled_weights: &[f32]) -> Result<Self, Error> {
        let timeline = graph.timeline().ok_or(Error::Inconsistent("times"))?;
        let points = points(graph, timeline, scaled_weights);
        let series = || (0..points.key_count()).map(|edge| points.get(edge));
        let steps =
            series().flat_map(|own| own.array_windows()).map(|[a, b]| (a.scaled - b.scaled).abs());
        let mut steps: Vec<_> =
            steps.step_by(scaled_weights.len() / SAMPLE + 1).filter(|&step| step > 0.0).collect();
        steps.sort_unstable_by(f32::total_cmp);
        let known_pairs = series().filter(|own| !own.is_empty()).count();
        Ok(Self {
            step: steps.get(steps.len() / 2).map_or(1.0, |step| step.max(LEAST_STEP)),
            seasons: if timeline.clock().is_regular() { find_seasons(&points) } else { [0; 2] },
            has_new_pairs: series().map(<[_]>::len).sum::<usize>() < FEW_ROWS * known_pairs,
        })
    }

    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("habits.step", [self.step]);
        arrays.put("habits.seasons", self.seasons);
        arrays.put("habits.has_new_pairs", [self.has_new_pairs]);
    }

    pub fn take(arrays: &mut Arrays) -> Result<Self, Error> {
        let [step] = arrays.take_fixed("habits.step")?;
        let [has_new_pairs] = arrays.take_fixed("habits.has_new_pairs")?;
        Ok(Self { step, seasons: arrays.take_fixed("habits.seasons")?, has_new_pairs })
    }
}

#[derive(Debug)]
pub(super) struct History {
    pub habits: Habits,
    pub points: Buckets<Point>,
    pub pairs: AllSeries,
    /// The rows that leave each node, and in a directed graph those that arrive.
    pub nodes: Vec<AllSeries>,
    /// The rows of every so many edges.
    pub whole: AllSeries,
    pub whole_stride: u32,
    pub ticks_in_period: f32,
    /// The end of the graph's last tick.
    pub end: f32,
}

impl History {
    /// For forecasts a row's change is measured against earlier rows only.
    pub fn new(
        graph: &Graph,
        timeline: &Timeline,
        scaled_weights: &[f32],
        habits: Habits,
        is_forecast: bool,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let ticks_in_period = if timeline.clock().is_regular() { 1.0 } else { IRREGULAR_TICKS };
        let points = points(graph, timeline, scaled_weights);
        let mut pairs = AllSeries::default();
        let mut others = Vec::new();
        for edge in 0..graph.edge_count() {
            progress.check()?;
            let own = points.get(edge);
            sum_others(own, is_forecast, &mut others);
            let totals = row_totals(own, &others, habits.step);
            pairs.push(
                own.iter().map(|point| (point.at * ticks_in_period).ceil() as i32).zip(totals),
            );
        }

        let sum_over = |scope: Scope| {
            let owned = (0..)
                .zip(graph.ends())
                .flat_map(|(edge, &ends)| scope.owners(ends).map(move |node| (node as u32, edge)));
            let edges = Buckets::new(graph.node_count(), owned);
            let mut nodes = AllSeries::default();
            for node in 0..graph.node_count() {
                progress.check()?;
                nodes.push_sum(&pairs, edges.get(node).iter().copied());
            }
            Ok::<_, Error>(nodes)
        };
        let (leaving, arriving) = match graph.kind() {
            Kind::Undirected => (sum_over(Scope::All), None),
            _ => rayon::join(|| sum_over(Scope::Leaving), || Some(sum_over(Scope::Arriving))),
        };
        let nodes = [leaving].into_iter().chain(arriving).collect::<Result<_, _>>()?;
        let whole_stride = (graph.observation_count() / MOST_WHOLE_ROWS + 1) as u32;
        let mut whole = AllSeries::default();
        whole.push_sum(&pairs, (0..graph.edge_count() as u32).step_by(whole_stride as usize));
        let last = timeline.clock().position(timeline.span()[1]) as f32;
        let end = (last * ticks_in_period).ceil() / ticks_in_period;
        Ok(Self { habits, points, pairs, nodes, whole, whole_stride, ticks_in_period, end })
    }

    /// Frees its memory, which a history that takes its place will need.
    pub fn clear(&mut self) {
        self.points = Buckets::new(0, std::iter::empty());
        (self.pairs, self.nodes) = Default::default();
    }

    /// The known weights of an edge, from the earliest.
    pub fn of(&self, edge: Option<u32>) -> &[Point] {
        edge.map_or(&[], |edge| self.points.get(edge as usize))
    }
}

fn points(graph: &Graph, timeline: &Timeline, scaled_weights: &[f32]) -> Buckets<Point> {
    let positions = timeline.positions();
    let known = (0..positions.len()).filter(|&at| scaled_weights[at].is_finite());
    let point =
        |at: usize| Point { at: positions[at], scaled: scaled_weights[at], observation: at as u32 };
    Buckets::new(graph.edge_count(), known.map(|at| (timeline.edges()[at], point(at))))
}

/// For each point, the weighted sum of the nearby others and their mass.
fn sum_others(points: &[Point], is_forecast: bool, others: &mut Vec<[f32; 2]>) {
    let fold_in = |[sum, mass]: [f32; 2], point: &Point| {
        [LEVEL_DECAY * sum + point.scaled, LEVEL_DECAY * mass + 1.0]
    };
    others.clear();
    let mut earlier = [0.0; 2];
    for point in points {
        others.push(earlier);
        earlier = fold_in(earlier, point);
    }
    let mut later = [0.0; 2];
    for (point, [sum, mass]) in points.iter().zip(others).rev().filter(|_| !is_forecast) {
        *sum += later[0];
        *mass += later[1];
        later = fold_in(later, point);
    }
}

/// Each point as totals. `others` has the weighted sum and the mass of its pair's other points.
fn row_totals(points: &[Point], others: &[[f32; 2]], step: f32) -> impl Iterator<Item = Totals> {
    let typical = step * step;
    // One made-up change of the typical size starts the pair's variance.
    let (mut squares, mut count) = (typical, 1.0);
    points.iter().zip(others).map(move |(point, [sum, mass])| {
        let scaled = f64::from(point.scaled);
        let mut totals = Totals {
            count: 1.0,
            scaled,
            squares: scaled * scaled,
            surprise: 1.0,
            ..Totals::default()
        };
        if *mass > 0.0 {
            let change = point.scaled - sum / mass;
            let variance = squares / count + LEAST_VARIANCE_SHARE * typical;
            let limited = change.max(-REACH * variance.sqrt()).min(REACH * variance.sqrt());
            let size = (SIZE_POWER * (sum / mass).min(REACH)).exp();
            totals.mass =
                if change.abs() < ROUNDING { 0.0 } else { (size * typical / variance).into() };
            totals.change = totals.mass * f64::from(limited);
            totals.surprise = (limited.abs() / variance.sqrt()).into();
            squares = VARIANCE_DECAY * squares + change * change;
            count = VARIANCE_DECAY * count + 1.0;
        }
        totals
    })
}
