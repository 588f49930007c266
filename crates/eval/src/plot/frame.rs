//! What all plots share: their size, colours, axes and labels.

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::{Axes, Plot};

/// Fonts, large enough to read when a page shrinks a plot.
pub(super) const LABEL: (&str, u32) = ("sans-serif", 15);
pub(super) const TITLE: (&str, u32) = ("sans-serif", 19);
/// A plot's size in pixels, so that two fit side by side.
pub(super) const WIDTH: u32 = 540;
pub(super) const HEIGHT: u32 = 340;
/// More labels on an axis would touch.
pub(super) const TICKS: usize = 7;
/// Faint, so that grid lines stay behind the data.
pub(super) const GRID_OPACITY: f64 = 0.15;
/// The share of a range that is left free at each end, so that no dot is cut.
pub(super) const PADDING: f64 = 0.05;
pub(super) const GREY: RGBColor = RGBColor(97, 110, 124);
pub(super) const MISS: RGBColor = RGBColor(200, 40, 30);
/// Okabe and Ito's colours, which stay apart for colour-blind readers, and then darker ones.
pub(super) const COLOURS: [RGBColor; 11] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(51, 34, 136),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(17, 119, 51),
];

pub(super) type Chart<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub(super) type Drawn = Result<(), Box<dyn Error>>;

pub(super) fn draw(
    title: &str,
    height: u32,
    content: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Drawn,
) -> Plot {
    let mut svg = String::new();
    let drawn = (|| {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        area.fill(&WHITE)?;
        content(&area)?;
        Drawn::Ok(area.present()?)
    })();
    if let Err(error) = drawn {
        svg = maud::html! { svg { text y="20" { "This plot could not be drawn: " (error) } } }
            .into_string();
    }
    Plot { title: title.into(), svg }
}

pub(super) fn chart<'a, 'b>(
    area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    axes: Axes,
    [x, y]: [Range<f64>; 2],
    left: u32,
    [x_label, y_label]: [&dyn Fn(&f64) -> String; 2],
) -> Result<Chart<'a, 'b>, Box<dyn Error>> {
    let mut builder = ChartBuilder::on(area);
    builder.caption(axes.title, TITLE).margin(12).x_label_area_size(42).y_label_area_size(left);
    let mut chart = builder.build_cartesian_2d(x, y)?;
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(axes.x).y_desc(axes.y).x_labels(TICKS).y_labels(if axes.y.is_empty() {
        0
    } else {
        TICKS
    });
    mesh.x_label_formatter(x_label).y_label_formatter(y_label).label_style(LABEL);
    mesh.max_light_lines(0).bold_line_style(GREY.mix(GRID_OPACITY)).axis_style(GREY).draw()?;
    Ok(chart)
}

pub(super) fn tick(value: &f64) -> String {
    match value.abs() {
        0.0 | 1e-3..1e6 => ((value * 1e6).round() / 1e6).to_string(),
        _ => format!("{value:.1e}"),
    }
}

/// A range with a little room around the values. It is never empty, which plotters cannot divide.
pub(super) fn padded(values: impl Iterator<Item = f64>) -> Range<f64> {
    let finite = values.filter(|value| value.abs() < 1e300).map(|value| (value, value));
    let (least, most) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
    let room = (PADDING * (most - least)).max(1e-3 * most.abs()).max(1e-12);
    least - room..most + room
}
