//! SVG plots.

use std::error::Error;
use std::ops::Range;

use edgecp_method::Interval;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

/// Fonts, large enough to read when a page shrinks a plot.
const LABEL: (&str, u32) = ("sans-serif", 15);
const TITLE: (&str, u32) = ("sans-serif", 19);
/// A plot's size in pixels, so that two fit side by side.
const WIDTH: u32 = 540;
const HEIGHT: u32 = 340;
/// Room for the longest name of a method.
const LEGEND_WIDTH: u32 = 140;
/// Room for a title and an axis, and then for each row's label.
const FRAME_HEIGHT: u32 = 100;
const STRIP_HEIGHT: u32 = 22;
/// More labels on an axis would touch.
const TICKS: usize = 7;
/// Faint, so that grid lines stay behind the data.
const GRID_OPACITY: f64 = 0.15;
/// The share of a range that is left free at each end, so that no dot is cut.
const PADDING: f64 = 0.05;
const GREY: RGBColor = RGBColor(97, 110, 124);
const MISS: RGBColor = RGBColor(200, 40, 30);
/// Okabe and Ito's colours, which stay apart for colour-blind readers, and then darker ones.
const COLOURS: [RGBColor; 11] = [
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

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), Box<dyn Error>>;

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

/// A named line.
#[derive(Debug, Clone)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its `[x, y]` points.
    pub points: Vec<[f64; 2]>,
}

/// One row of a [`strips`] plot.
#[derive(Debug, Clone)]
pub struct Strip {
    /// The row's name.
    pub name: String,
    /// A value for each run.
    pub values: Vec<f64>,
    /// A figure to compare them with.
    pub reference: Option<f64>,
}

/// Lines with a legend, and a dashed one between the two points of `ideal`.
pub fn lines(axes: Axes, series: &[Series], ideal: [[f64; 2]; 2]) -> Plot {
    let points = || series.iter().flat_map(|line| &line.points).chain(&ideal);
    let ranges = [0, 1].map(|axis| padded(points().map(|point| point[axis])));
    draw(axes.title, HEIGHT, |area| {
        let (area, legend) = area.split_horizontally(WIDTH - LEGEND_WIDTH);
        let mut chart = chart(&area, axes, ranges, 52, &tick)?;
        chart.draw_series(DashedLineSeries::new(ideal.map(|[x, y]| (x, y)), 6, 4, GREY.into()))?;
        let shown = series
            .iter()
            .zip(COLOURS.into_iter().cycle())
            .filter(|(line, _)| !line.points.is_empty());
        for (top, (line, colour)) in (44..).step_by(20).zip(shown) {
            let points = line.points.iter().map(|&[x, y]| (x, y));
            chart.draw_series(
                LineSeries::new(points, colour.filled().stroke_width(2)).point_size(3),
            )?;
            legend.draw(&Circle::new((6, top + 5), 4, colour.filled()))?;
            legend.draw(&Text::new(line.name.clone(), (15, top), LABEL))?;
        }
        Ok(())
    })
}

/// The horizontal scale of a [`strips`] plot.
#[derive(Debug, Clone, Copy)]
pub enum Ruler {
    /// A window around a dashed line. Values beyond it are written out at its ends.
    Around {
        /// Where the line is.
        ideal: f64,
        /// How far the window reaches on each side.
        reach: f64,
    },
    /// A logarithmic scale that holds every positive value.
    Logarithmic,
}

/// A row of dots for each strip, and a cross for its reference.
pub fn strips(axes: Axes, strips: &[Strip], ruler: Ruler) -> Plot {
    let place = |value: f64| match ruler {
        Ruler::Around { ideal, reach } => value.max(ideal - reach).min(ideal + reach),
        Ruler::Logarithmic => value.max(1e-9).log10(),
    };
    let label = |x: &f64| match ruler {
        Ruler::Around { .. } => tick(x),
        Ruler::Logarithmic => format!("{:.*}", (1.0 - x.floor()).max(0.0) as usize, 10f64.powf(*x)),
    };
    let values = strips.iter().flat_map(|strip| strip.values.iter().chain(&strip.reference));
    let rows = strips.len() as f64;
    let across = match ruler {
        Ruler::Around { ideal, reach } => padded([ideal - reach, ideal + reach].into_iter()),
        Ruler::Logarithmic => padded(values.map(|&value| place(value))),
    };
    draw(axes.title, FRAME_HEIGHT + STRIP_HEIGHT * strips.len() as u32, |area| {
        let mut chart = chart(area, axes, [across.clone(), 0.5 - rows..0.5], 125, &label)?;
        if let Ruler::Around { ideal, .. } = ruler {
            chart.draw_series(DashedLineSeries::new(
                [(ideal, 0.5), (ideal, 0.5 - rows)],
                6,
                4,
                GREY.into(),
            ))?;
        }
        for (row, strip) in (0..).map(|row| -f64::from(row)).zip(strips) {
            let (_, height) = chart.backend_coord(&(0.0, row));
            area.draw(&Text::new(strip.name.clone(), (12, height - 5), LABEL))?;
            chart.draw_series([PathElement::new(
                [(across.start, row), (across.end, row)],
                GREY.mix(GRID_OPACITY),
            )])?;
            chart.draw_series(
                strip
                    .values
                    .iter()
                    .map(|&x| Circle::new((place(x), row), 4, COLOURS[0].mix(0.6).filled())),
            )?;
            chart.draw_series(
                strip.reference.map(|x| Cross::new((place(x), row), 4, COLOURS[4].stroke_width(2))),
            )?;
            let mean = strip.values.iter().sum::<f64>() / strip.values.len() as f64;
            if matches!(ruler, Ruler::Around { .. }) && place(mean) != mean {
                let (x, _) = chart.backend_coord(&(place(mean), row));
                let (text, x) = if mean < place(mean) {
                    (format!("← {mean:.1}"), x + 10)
                } else {
                    (format!("{mean:.1} →"), x - 54)
                };
                area.draw(&Text::new(text, (x, height - 5), LABEL))?;
            }
        }
        Ok(())
    })
}

/// A bar for each interval, with its true value as a dot.
pub fn intervals(title: &str, cases: &[(Interval, f64)]) -> Plot {
    let values =
        cases.iter().flat_map(|(interval, truth)| [interval.lower, interval.upper, *truth]);
    let ranges = [0.0..cases.len() as f64 + 1.0, padded(values)];
    draw(title, HEIGHT, |area| {
        let axes = Axes { title, x: "hidden edges, by prediction", y: "weight" };
        let mut chart = chart(area, axes, ranges, 70, &tick)?;
        for (x, &(interval, truth)) in (1..).map(f64::from).zip(cases) {
            let bar = [(x, interval.lower), (x, interval.upper)];
            chart.draw_series([PathElement::new(bar, COLOURS[5].stroke_width(3))])?;
            let dot = if interval.contains(truth) { BLACK } else { MISS };
            chart.draw_series([Circle::new((x, truth), 2, dot.filled())])?;
        }
        Ok(())
    })
}

fn draw(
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

fn chart<'a, 'b>(
    area: &'a DrawingArea<SVGBackend<'b>, Shift>,
    axes: Axes,
    [x, y]: [Range<f64>; 2],
    left: u32,
    x_label: &dyn Fn(&f64) -> String,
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
    mesh.x_label_formatter(x_label).y_label_formatter(&tick).label_style(LABEL);
    mesh.max_light_lines(0).bold_line_style(GREY.mix(GRID_OPACITY)).axis_style(GREY).draw()?;
    Ok(chart)
}

fn tick(value: &f64) -> String {
    match value.abs() {
        0.0 | 1e-3..1e6 => ((value * 1e6).round() / 1e6).to_string(),
        _ => format!("{value:.1e}"),
    }
}

/// A range with a little room around the values. It is never empty, which plotters cannot divide.
fn padded(values: impl Iterator<Item = f64>) -> Range<f64> {
    let finite = values.filter(|value| value.abs() < 1e300).map(|value| (value, value));
    let (least, most) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
    let room = (PADDING * (most - least)).max(1e-3 * most.abs()).max(1e-12);
    least - room..most + room
}
