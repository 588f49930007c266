//! What a question about a graph over time cannot see around its own time.

use edgecp_graph::Timeline;

/// Each class of distance begins this many times as far out as the last. Finer ones would multiply the
/// views to calibrate.
const DISTANCE_RATIO: f32 = 3.0;
/// Where times are not regular, the shortest horizon is this share of a period.
const SHORTEST_IRREGULAR: f32 = 0.125;
/// The longest horizon, as a share of the history's span. Few known rows have more than that before them.
const LONGEST_HORIZON: f32 = 2.0 / 3.0;

/// What is seen of other pairs in a question's own period.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    /// All that is known.
    #[default]
    Seen,
    /// Nothing at the question's ends.
    WithoutEnds,
    /// Nothing.
    Hidden,
}

/// The part of a [`View`](crate::View) that concerns time. By default it hides nothing from a gap in the
/// history, and a forecast has the shortest horizon.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blackout {
    /// The classes of the [distances](Self::distance) to the pair's nearest rows that are seen, before the
    /// question and after it.
    pub pair: [u8; 2],
    /// What is seen of other pairs in its period.
    pub period: Period,
    /// The class of a forecast's [horizon](Self::periods_ahead).
    pub horizon: u8,
}

impl Blackout {
    /// The class of distance at which no row is seen.
    pub const ALL: u8 = u8::MAX;

    /// The periods within which a class of distance hides rows.
    pub fn distance(class: u8) -> f32 {
        match class {
            0 => 0.0,
            Self::ALL => f32::INFINITY,
            _ => DISTANCE_RATIO.powi(class.into()),
        }
    }

    /// The number of classes of distance that a history has room for, beside [`ALL`](Self::ALL).
    pub fn distance_classes(timeline: &Timeline) -> u8 {
        let half_span = span(timeline) / 2.0;
        (1..Self::ALL).find(|&class| Self::distance(class) > half_span).unwrap_or(1)
    }

    /// The class of a distance in periods.
    pub(crate) fn class_of(distance: f32, classes: u8) -> u8 {
        (0..classes).find(|&class| distance < Self::distance(class + 1)).unwrap_or(Self::ALL)
    }

    /// The horizons that a history has room for, in periods: 1, 2, 3, 4, 6, 8, 12 and so on, or eighths of those
    /// where times are not regular. A class of horizon is a position in this list.
    pub fn horizons(timeline: &Timeline) -> Vec<f32> {
        let shortest = if timeline.clock().is_regular() { 1.0 } else { SHORTEST_IRREGULAR };
        let longer = (0..)
            .flat_map(|doublings| [2.0, 3.0].map(|first| first * shortest * 2f32.powi(doublings)));
        let longest = LONGEST_HORIZON * span(timeline);
        [shortest].into_iter().chain(longer.take_while(|&horizon| horizon <= longest)).collect()
    }

    /// Its horizon among a history's [`horizons`](Self::horizons).
    pub fn periods_ahead(self, horizons: &[f32]) -> f32 {
        horizons.get(usize::from(self.horizon)).or(horizons.last()).copied().unwrap_or(1.0)
    }
}

/// The periods from the first time to the last.
fn span(timeline: &Timeline) -> f32 {
    let span = timeline.clock().position(timeline.span()[1]) as f32;
    if span.is_nan() { 0.0 } else { span.clamp(0.0, f32::MAX) }
}
