//! Which kinds of question calibration has met.

use edgecp_graph::{Graph, Question, Questions, Scope};

use crate::{Arrays, Error, Fold, Training};

/// With a smaller share of the questions at blank nodes, too few whole nodes are held out to vouch
/// for new pairs at such nodes.
const LEAST_COLD_SHARE: f64 = 0.25;
/// Degrees within this factor count as alike. A tighter one would widen more intervals.
const DEGREE_RATIO: u32 = 4;
/// Cold ends on no more than one calibration edge in this many are taken for strays.
const ODD_ONE_IN: usize = 200;
/// More cold ends than this are evidence, however large the fold is.
const MOST_ODD_ENDS: usize = 20;

/// What the training and calibration edges were like. No weight enters it.
#[derive(Debug)]
pub(crate) struct Familiar {
    /// For each node, whether it has a training weight as a source, and as a target. An end that
    /// has none is *cold*.
    warm: Vec<[bool; 2]>,
    /// Whether whole nodes were held out to calibrate.
    pub holds_whole_nodes: bool,
    /// For each node, whether calibration has met cold ends of about its degree.
    met_if_cold: Vec<bool>,
    /// For each edge attribute, whether a training edge lacks it.
    has_gaps: Vec<bool>,
}

impl Familiar {
    pub fn new(training: &Training, calibration: &Fold, uses_attributes: bool) -> Self {
        let graph = &*training.graph;
        let known = || training.known().map(|(edge, _)| edge);
        let [sources, targets] =
            Scope::of_ends(graph.kind()).map(|scope| scope.degrees(graph, known()));
        let drawn = training.questions_are_drawn;
        let has_gap = |values: &[f64]| {
            known().any(|edge| values.get(edge as usize).is_none_or(|value| value.is_nan()))
        };
        let mut familiar = Self {
            warm: sources.into_iter().zip(targets).map(|(out, into)| [out > 0, into > 0]).collect(),
            holds_whole_nodes: training
                .shift
                .as_ref()
                .is_some_and(|shift| shift.cold_share() >= LEAST_COLD_SHARE),
            met_if_cold: Vec::new(),
            has_gaps: graph
                .edge_attributes()
                .iter()
                .map(|column| drawn || !uses_attributes || has_gap(column.values()))
                .collect(),
        };
        let degrees = graph.degrees();
        let questions = Questions::about_edges(graph, &calibration.edges);
        let questions = questions.to_vec();
        let cold = questions.iter().flat_map(|question| familiar.cold_nodes(question));
        let mut met: Vec<_> = cold.filter_map(|node| degrees.get(node).copied()).collect();
        met.sort_unstable();
        // The odd cold end says nothing about how such edges fare.
        let alike = |&degree: &u32| {
            let within = met.partition_point(|&other| other / DEGREE_RATIO <= degree)
                - met.partition_point(|&other| other < degree / DEGREE_RATIO);
            drawn || within > (questions.len() / ODD_ONE_IN).min(MOST_ODD_ENDS)
        };
        familiar.met_if_cold = degrees.iter().map(alike).collect();
        familiar
    }

    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("calibration.warm", self.warm.as_flattened());
        arrays.put("calibration.holds_whole_nodes", [self.holds_whole_nodes]);
        arrays.put("calibration.met_if_cold", self.met_if_cold.clone());
        arrays.put("calibration.has_gaps", self.has_gaps.clone());
    }

    pub fn take(arrays: &mut Arrays, graph: &Graph) -> Result<Self, Error> {
        let warm = arrays.take_exactly("calibration.warm", 2 * graph.node_count())?;
        let [holds_whole_nodes] = arrays.take_fixed("calibration.holds_whole_nodes")?;
        Ok(Self {
            warm: warm.as_chunks().0.to_vec(),
            holds_whole_nodes,
            met_if_cold: arrays.take_exactly("calibration.met_if_cold", graph.node_count())?,
            has_gaps: arrays.take_exactly("calibration.has_gaps", graph.edge_attributes().len())?,
        })
    }

    fn cold_nodes(&self, question: &Question) -> impl Iterator<Item = usize> {
        let ends = question.ends.map(|node| node as usize).into_iter().enumerate();
        ends.filter(|&(end, node)| self.warm.get(node).is_none_or(|warm| !warm[end]))
            .map(|(_, node)| node)
    }

    pub fn cold_ends(&self, question: &Question) -> usize {
        self.cold_nodes(question).count()
    }

    /// Whether the model was trained and calibrated on anything like a question.
    pub fn has_met(&self, question: &Question) -> bool {
        let mut gaps = question.attributes.iter().zip(&self.has_gaps);
        self.cold_nodes(question).all(|node| self.met_if_cold.get(node) == Some(&true))
            && gaps.all(|(value, &met)| met || !value.is_nan())
    }
}
