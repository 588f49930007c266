//! What the known edges are like, and so how each question stands to them. No weight enters it.

mod holes;
mod time;

use edgecp_graph::{Graph, Kind, Question, Scope, Timeline};

use self::holes::{Holes, Values, are_outnumbered};
pub(crate) use self::time::{Novelty, Recency};
use crate::{Arrays, Doubt, End, Error, Fold, Training, View, improbable_size};

/// A cold end or an unknown category among random blanks is put down to chance, unless fewer than this
/// many of its size were to be expected.
const BY_CHANCE: f64 = 0.02;
/// Random blanks may hold a column's extreme, but hardly one this many spans beyond all known values.
const RANDOM_MARGIN: f64 = 3.0;
/// The same for a node. Nodes are few, so a new one often lies a little beyond the others.
const NODE_MARGIN: f64 = 0.5;
/// In a wider node table, every node is unlike the others in some column.
const MOST_NODE_COLUMNS: usize = 32;
/// New categories are nothing special if one known edge or node in this many is alone in its category.
const ALONE_ONE_IN: usize = 50;
/// Degrees within this factor count as alike. A tighter one would widen more intervals.
const DEGREE_RATIO: u32 = 4;
/// Cold ends on no more than one calibration edge in this many are taken for strays.
const ODD_ONE_IN: usize = 200;
/// More cold ends than this are evidence, however large the fold is.
const MOST_ODD_ENDS: usize = 20;
/// Calibration vouches for new pairs at cold ends if one of its edges in this many has one.
const COLD_ONE_IN: usize = 4;

#[derive(Debug)]
pub(crate) struct Support {
    /// For each node, whether it has a training weight as a source, and as a target. An end that has
    /// none is *cold*.
    warm: Vec<[bool; 2]>,
    /// For each node, whether calibration has met cold ends of about its degree.
    met_if_cold: Vec<bool>,
    /// If the blanks are random, the degree from which a cold end among them is no accident.
    improbable_degree: Option<u32>,
    /// Whether whole nodes were held out to calibrate.
    pub holds_whole_nodes: bool,
    /// For each edge attribute, whether a known edge lacks it.
    has_gaps: Vec<bool>,
    /// Values of edge attributes that put a blank in doubt, and those that put a new pair in doubt.
    blank_holes: Holes,
    pair_holes: Holes,
    /// Values of node attributes that put a cold end in doubt.
    node_holes: Holes,
    degrees: Vec<u32>,
    greatest_warm_degree: u32,
    /// Present for a graph over time.
    pub recency: Option<Recency>,
}

/// The chances that an edge is blank, and that it has no training weight, if both fall at random.
#[derive(Clone, Copy)]
struct Chances {
    blank: f64,
    untrained: f64,
}

impl Chances {
    /// From this size, random blanks are hardly ever in a group of edges without a training weight.
    fn improbable_size(self, sizes: &[u32]) -> u32 {
        let expected = |size| f64::from(size) * self.blank * self.untrained.powi(size as i32 - 1);
        improbable_size(sizes, expected, BY_CHANCE)
    }
}

impl Support {
    pub fn new(training: &Training, calibration: &Fold) -> Self {
        let graph = &*training.graph;
        let is_random = training.shift.is_none();
        let share = |count: usize| count as f64 / graph.observation_count() as f64;
        let chances = Chances {
            blank: share(training.is_blank.iter().filter(|&&is_blank| is_blank).count()),
            untrained: 1.0 - share(training.known().count()),
        };
        let trained = || training.known().map(|(edge, _)| edge);
        let scopes = Scope::of_ends(graph.kind());
        let [sources, targets] = scopes.map(|scope| scope.degrees(graph, trained()));
        let mut support = Self {
            warm: sources.into_iter().zip(targets).map(|(out, into)| [out > 0, into > 0]).collect(),
            met_if_cold: Vec::new(),
            improbable_degree: None,
            holds_whole_nodes: false,
            has_gaps: Vec::new(),
            blank_holes: Holes::default(),
            pair_holes: Holes::default(),
            node_holes: Holes::default(),
            degrees: Vec::new(),
            greatest_warm_degree: 0,
            recency: graph
                .timeline()
                .map(|timeline| Recency::new(graph, timeline, is_seen(training))),
        }
        .with_degrees(graph);
        support.meet_cold_ends(graph, calibration, is_random);
        support.add_edge_attributes(training, chances);
        support.add_node_attributes(graph);
        if is_random {
            support.improbable_degree = Some(chances.improbable_size(&support.degrees));
        }
        if training.questions_are_drawn {
            support.improbable_degree = Some(u32::MAX);
            support.has_gaps.fill(true);
            support.blank_holes = Holes::default();
        }
        support
    }

    fn with_degrees(self, graph: &Graph) -> Self {
        let degrees = Scope::All.degrees(graph, 0..graph.observation_count() as u32);
        let warm = degrees.iter().zip(&self.warm).filter(|(_, warm)| warm.contains(&true));
        let greatest_warm_degree = warm.map(|(&degree, _)| degree).max().unwrap_or(0);
        Self { degrees, greatest_warm_degree, ..self }
    }

    fn meet_cold_ends(&mut self, graph: &Graph, calibration: &Fold, is_random: bool) {
        let ends = || calibration.edges.iter().map(|&edge| graph.ends_of(edge));
        let cold_nodes = ends().flat_map(|ends| self.cold(ends).map(move |end| ends[end] as usize));
        let mut met: Vec<_> = cold_nodes.map(|node| self.degrees[node]).collect();
        met.sort_unstable();
        let strays = (calibration.edges.len() / ODD_ONE_IN).min(MOST_ODD_ENDS);
        let is_met = |&degree: &u32| {
            let below = met.partition_point(|&other| other < degree / DEGREE_RATIO);
            met.partition_point(|&other| other / DEGREE_RATIO <= degree) - below > strays
        };
        self.holds_whole_nodes = !is_random && met.len() * COLD_ONE_IN >= calibration.edges.len();
        self.met_if_cold = self.degrees.iter().map(is_met).collect();
    }

    fn add_edge_attributes(&mut self, training: &Training, chances: Chances) {
        let is_blank = &training.is_blank;
        // Without series of its own pairs, a model knows a time only as it does an attribute.
        let timeline = training
            .graph
            .timeline()
            .filter(|timeline| !timeline.has_repeats() && !training.is_forecast);
        let columns = training.graph.edge_attributes();
        self.has_gaps = columns
            .iter()
            .map(|column| {
                column
                    .values()
                    .iter()
                    .zip(is_blank)
                    .any(|(value, is_blank)| value.is_nan() && !is_blank)
            })
            .collect();
        for (at, column) in columns.iter().chain(timeline.map(Timeline::column)).enumerate() {
            let rows = || column.values().iter().copied().zip(is_blank);
            let known = || rows().filter(|&(_, &is_blank)| !is_blank).map(|(value, _)| value);
            let Some(categories) = column.categories() else {
                let values = Values::of(column, is_blank);
                let inner = values.inner_holes();
                let known = || values.known.iter().copied();
                match training.shift {
                    Some(_) => self.blank_holes.add_numbers(at, known(), 0.0, &inner),
                    None => self.blank_holes.add_numbers(at, known(), RANDOM_MARGIN, &[]),
                }
                // An attribute that grows with time soon passes its known values, and is seen by its changes.
                let (margin, inner) =
                    if training.is_forecast { (RANDOM_MARGIN, &[][..]) } else { (0.0, &inner[..]) };
                self.pair_holes.add_numbers(at, known(), margin, inner);
                continue;
            };
            let sizes = category_sizes(categories.len(), column.values().iter().copied());
            let known_sizes = category_sizes(categories.len(), known());
            let odds = chances.blank / (1.0 - chances.blank);
            let is_unknown = |&code: &usize| {
                let known = known_sizes[code] as usize;
                known == 0 || are_outnumbered(known, sizes[code] as usize - known, odds)
            };
            let unknown = || (0..sizes.len()).filter(is_unknown);
            let improbable = chances.improbable_size(&sizes);
            let are_new_ones_usual = are_new_ones_usual(&known_sizes);
            let is_large = |&code: &usize| sizes[code] >= improbable;
            let is_odd = |code: &usize| is_large(code) || !are_new_ones_usual;
            self.pair_holes.add_categories(at, unknown().filter(is_odd));
            match training.shift {
                Some(_) => self.blank_holes.add_categories(at, unknown().filter(is_odd)),
                None => self.blank_holes.add_categories(at, unknown().filter(is_large)),
            }
        }
    }

    fn add_node_attributes(&mut self, graph: &Graph) {
        if graph.node_attributes().len() > MOST_NODE_COLUMNS {
            return;
        }
        for (at, column) in graph.node_attributes().iter().enumerate() {
            let warm =
                column.values().iter().zip(&self.warm).filter(|(_, warm)| warm.contains(&true));
            let values = warm.map(|(&value, _)| value);
            match column.categories() {
                None => self.node_holes.add_numbers(at, values, NODE_MARGIN, &[]),
                Some(categories) => {
                    let sizes = category_sizes(categories.len(), values);
                    let unknown = (0..sizes.len()).filter(|&code| sizes[code] == 0);
                    self.node_holes
                        .add_categories(at, unknown.filter(|_| !are_new_ones_usual(&sizes)));
                }
            }
        }
    }

    /// The ends, of 0 and 1, that have no training weight.
    pub fn cold(&self, ends: [u32; 2]) -> impl Iterator<Item = usize> {
        (0..2).filter(move |&end| self.warm.get(ends[end] as usize).is_none_or(|warm| !warm[end]))
    }

    /// Whether an end is cold, and unlike those that calibration has met or chance would bring.
    pub fn is_strange(&self, question: &Question, end: usize) -> bool {
        let node = question.ends[end] as usize;
        let Some(warm) = self.warm.get(node) else {
            return true;
        };
        // A node with many edges may have few one way, which random blanks easily take.
        let is_accident = self
            .improbable_degree
            .is_some_and(|degree| self.degrees[node] < degree || warm[1 - end]);
        !(warm[end] || self.met_if_cold[node] || (question.edge.is_some() && is_accident))
    }

    /// Whether a cold end has far more edges than any node with a training weight.
    pub fn is_outsized(&self, question: &Question) -> bool {
        let degree =
            |end: usize| self.degrees.get(question.ends[end] as usize).copied().unwrap_or(0);
        self.cold(question.ends).any(|end| degree(end) / DEGREE_RATIO > self.greatest_warm_degree)
    }

    /// What a question cannot see, though the calibration edges can.
    pub fn view(&self, graph: &Graph, question: &Question) -> View {
        let is_pair = question.edge.is_none();
        let end = |end: usize| {
            let has_edges = self.degrees.get(question.ends[end] as usize).is_some_and(|&d| d > 0);
            if has_edges && !self.is_strange(question, end) {
                End::Linked
            } else {
                End::unlinked(graph, question, end)
            }
        };
        let mut view = View { ends: [0, 1].map(end), gaps: self.gaps(question), ..View::default() };
        if view.has_new_end() {
            return view;
        }
        let mut lacks_reverse = is_pair && graph.reverse(question.ends).is_none();
        let is_like_any_row = !is_pair && self.improbable_degree.is_some();
        let has_series = graph.timeline().is_some_and(Timeline::has_repeats);
        if let Some(recency) = self.recency.as_ref().filter(|_| has_series && !is_like_any_row) {
            view.blackout = recency.blackout(graph, question);
            lacks_reverse = !recency.sees_reverse(graph, question);
        }
        let [source, target] = question.ends;
        view.hides_reverse = lacks_reverse && graph.kind() == Kind::Directed && source != target;
        view
    }

    /// The [gaps](View::gaps) in a question's attributes, but for those that a blank shares with known edges.
    pub fn gaps(&self, question: &Question) -> u8 {
        let is_pair = question.edge.is_none();
        let mut gaps = 0;
        for (column, (value, &is_usual)) in
            question.attributes.iter().zip(&self.has_gaps).enumerate()
        {
            if value.is_nan() && (is_pair || !is_usual) {
                gaps |= View::gap(column);
            }
        }
        gaps
    }

    /// An attribute in which a question is like no known edge.
    pub fn doubt(&self, graph: &Graph, question: &Question) -> Option<Doubt> {
        let holes = if question.edge.is_some() { &self.blank_holes } else { &self.pair_holes };
        let of_edge = holes.find(question.attributes.iter().copied().chain([question.time]));
        let of_end = |end: usize| {
            let columns = 0..graph.node_attributes().len();
            self.node_holes.find(columns.map(|column| question.node_value(graph, end, column)))
        };
        let may_be_accident = question.edge.is_some() && self.improbable_degree.is_some();
        let mut cold =
            self.cold(question.ends).filter(|_| !self.node_holes.is_empty() && !may_be_accident);
        of_edge
            .map(Doubt::EdgeAttribute)
            .or_else(|| cold.find_map(of_end).map(Doubt::NodeAttribute))
    }

    pub fn put(&self, arrays: &mut Arrays) {
        arrays.put("support.warm", self.warm.as_flattened());
        arrays.put("support.met_if_cold", self.met_if_cold.clone());
        arrays.put("support.improbable_degree", self.improbable_degree.as_slice());
        arrays.put("support.holds_whole_nodes", [self.holds_whole_nodes]);
        arrays.put("support.has_gaps", self.has_gaps.clone());
        self.blank_holes.put(arrays, "support.blank_holes");
        self.pair_holes.put(arrays, "support.pair_holes");
        self.node_holes.put(arrays, "support.node_holes");
        self.recency.iter().for_each(|recency| recency.put(arrays));
    }

    pub fn take(arrays: &mut Arrays, graph: &Graph) -> Result<Self, Error> {
        let warm = arrays.take_exactly("support.warm", 2 * graph.node_count())?;
        let improbable_degree = arrays.take("support.improbable_degree")?.pop();
        let [holds_whole_nodes] = arrays.take_fixed("support.holds_whole_nodes")?;
        Ok(Self {
            warm: warm.as_chunks().0.to_vec(),
            met_if_cold: arrays.take_exactly("support.met_if_cold", graph.node_count())?,
            improbable_degree,
            holds_whole_nodes,
            has_gaps: arrays.take_exactly("support.has_gaps", graph.edge_attributes().len())?,
            blank_holes: Holes::take(arrays, "support.blank_holes")?,
            pair_holes: Holes::take(arrays, "support.pair_holes")?,
            node_holes: Holes::take(arrays, "support.node_holes")?,
            degrees: Vec::new(),
            greatest_warm_degree: 0,
            recency: graph
                .timeline()
                .map(|timeline| Recency::take(arrays, graph, timeline))
                .transpose()?,
        }
        .with_degrees(graph))
    }
}

/// For each observation, whether a model sees its weight. One for forecasts is shown them all in the end.
fn is_seen(training: &Training) -> Vec<bool> {
    let mut is_seen: Vec<_> =
        training.is_blank.iter().map(|is_blank| training.is_forecast && !is_blank).collect();
    training.known().for_each(|(edge, _)| is_seen[edge as usize] = true);
    is_seen
}

/// How many of the `codes` stand for each of `count` categories, and last for those that the graph lacks.
fn category_sizes(count: usize, codes: impl Iterator<Item = f64>) -> Vec<u32> {
    let mut sizes = vec![0; count + 1];
    codes.filter(|code| !code.is_nan()).for_each(|code| sizes[(code as usize).min(count)] += 1);
    sizes
}

fn are_new_ones_usual(sizes: &[u32]) -> bool {
    sizes.iter().filter(|&&size| size == 1).count() * ALONE_ONE_IN
        >= sizes.iter().sum::<u32>() as usize
}
