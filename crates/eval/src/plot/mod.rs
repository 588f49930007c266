//! SVG plots.

mod frame;
mod lines;
mod strips;
mod weights;

pub use lines::{Series, lines, lines_with_errors};
pub use strips::{Ruler, Strip, strips};
pub use weights::{WeightAxis, band, intervals, intervals_on, scatter};

/// A finished plot.
#[derive(Debug, Clone)]
pub struct Plot {
    pub(crate) title: String,
    pub(crate) svg: String,
}

impl Plot {
    /// The plot as an SVG document.
    pub fn svg(&self) -> &str {
        &self.svg
    }
}

/// A plot's title and the names of its axes.
#[derive(Debug, Clone, Copy)]
pub struct Axes<'a> {
    /// The title.
    pub title: &'a str,
    /// The horizontal axis.
    pub x: &'a str,
    /// The vertical axis.
    pub y: &'a str,
}
