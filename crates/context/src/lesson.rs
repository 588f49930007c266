//! The kinds of question that have networks of their own.

use edgecp_graph::{Generator, Graph, Kind};
use edgecp_method::{Blackout, End, Pattern, View, node_part};
use rand::RngExt;

/// The chances that an example for new nodes has two new ends, and that a new end has no attributes.
/// Both are the rarer question.
const BOTH_NEW: f64 = 0.12;
const BARE: f64 = 0.25;
/// The chance that an example lacks attributes, where it also has something else to do without.
const GAPS: f64 = 0.3;

/// The questions that some networks are trained for.
#[derive(Clone, Copy)]
pub(crate) enum Lesson<'a> {
    /// The blanks, in their pattern if they have one, and any other question that sees all.
    Blanks(Option<&'a dyn Pattern>),
    /// Pairs with an end whose edges are not seen.
    NewEnds,
    /// Pairs of a graph over time whose own history is not seen.
    NewPairs,
    /// Other questions that do without their reverse edge, an attribute or some of their history.
    Lacking,
    /// Known weights, each judged by a network that did not train on it.
    Audit,
}

impl Lesson<'_> {
    /// The lesson for a view that lacks something.
    pub fn for_view(view: View) -> Self {
        if view.has_new_end() {
            Self::NewEnds
        } else if view.blackout.pair == [Blackout::ALL; 2] {
            Self::NewPairs
        } else {
            Self::Lacking
        }
    }

    /// The parts that an observation is in, if the lesson has a network for each part that never trains on it. A
    /// network would otherwise know by heart the node, the pair's series or the weight that is hidden from it.
    pub fn parts(self, graph: &Graph, observation: u32) -> Option<[usize; 2]> {
        let keys = match self {
            Self::NewEnds => graph.ends_of(observation),
            Self::NewPairs => [graph.edge_of(observation); 2],
            Self::Lacking if graph.observation_count() > graph.edge_count() => {
                [graph.edge_of(observation); 2]
            }
            Self::Audit => [observation; 2],
            Self::Blanks(_) | Self::Lacking => return None,
        };
        Some(keys.map(node_part))
    }

    /// One of its views.
    pub fn typical_view(self) -> View {
        View { gaps: u8::from(!matches!(self, Self::Blanks(_) | Self::Audit)), ..View::default() }
    }

    /// One of its views at random.
    pub fn draw_view(self, graph: &Graph, random: &mut Generator) -> View {
        let mut view = View::default();
        let has_attributes = !graph.edge_attributes().is_empty();
        let has_gaps = match self {
            Self::Blanks(_) | Self::Audit => return view,
            Self::NewEnds => {
                let first = usize::from(random.random_bool(0.5));
                let count = 1 + usize::from(random.random_bool(BOTH_NEW));
                for end in [first, 1 - first].into_iter().take(count) {
                    view.ends[end] = if random.random_bool(BARE) { End::Bare } else { End::New };
                }
                random.random_bool(GAPS)
            }
            Self::NewPairs => {
                view.blackout.pair = [Blackout::ALL; 2];
                view.hides_reverse = graph.kind() == Kind::Directed && random.random_bool(0.5);
                random.random_bool(GAPS)
            }
            Self::Lacking if graph.kind() == Kind::Directed => {
                let has_gaps = has_attributes && random.random_bool(GAPS);
                view.hides_reverse = !has_gaps || random.random_bool(0.5);
                has_gaps
            }
            Self::Lacking => true,
        };
        if has_gaps {
            // A file of pairs often has no attributes at all, and else lacks a few.
            let few = random.random::<u8>() & random.random::<u8>();
            view.gaps = if random.random_bool(0.5) { u8::MAX } else { few };
        }
        view
    }
}
