//! Lines with a legend.

use plotters::prelude::*;

use super::frame::{COLOURS, GREY, HEIGHT, LABEL, WIDTH, chart, draw, padded, tick};
use super::{Axes, Plot};

/// Room for the longest name of a method.
const LEGEND_WIDTH: u32 = 140;
/// Each line's error bars are moved aside by this share of the plot, so that they do not hide each other.
const DODGE: f64 = 0.012;

/// A named line.
#[derive(Debug, Clone)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its `[x, y]` points.
    pub points: Vec<[f64; 2]>,
}

/// Lines with a legend, and a dashed one between the two points of `ideal`.
pub fn lines(axes: Axes, series: &[Series], ideal: [[f64; 2]; 2]) -> Plot {
    lines_with_errors(axes, series, &[], Some(ideal), &[], &tick)
}

/// Like [`lines`], with a bar that reaches so far above and below each point. The vertical axis also holds the
/// values in `shared`, so that several plots can have one scale, and `label` names the places on the other.
pub fn lines_with_errors(
    axes: Axes,
    series: &[Series],
    errors: &[Vec<f64>],
    ideal: Option<[[f64; 2]; 2]>,
    shared: &[f64],
    label: &dyn Fn(&f64) -> String,
) -> Plot {
    let points = || series.iter().flat_map(|line| &line.points).chain(ideal.iter().flatten());
    let across = padded(points().map(|[x, _]| *x));
    let up = padded(points().map(|[_, y]| *y).chain(shared.iter().copied()));
    let dodge = if errors.is_empty() { 0.0 } else { DODGE * (across.end - across.start) };
    draw(axes.title, HEIGHT, |area| {
        let (area, legend) = area.split_horizontally(WIDTH - LEGEND_WIDTH);
        let mut chart = chart(&area, axes, [across, up.clone()], 60, [label, &tick])?;
        if let Some(ideal) = ideal {
            chart.draw_series(DashedLineSeries::new(
                ideal.map(|[x, y]| (x, y)),
                6,
                4,
                GREY.into(),
            ))?;
        }
        let shown = series
            .iter()
            .zip(COLOURS.into_iter().cycle())
            .enumerate()
            .filter(|(_, (line, _))| !line.points.is_empty());
        for (top, (at, (line, colour))) in (44..).step_by(20).zip(shown) {
            let points = line.points.iter().map(|&[x, y]| (x + dodge * at as f64, y));
            for ((x, y), error) in points.clone().zip(errors.get(at).into_iter().flatten()) {
                let bar = [(x, (y - error).max(up.start)), (x, (y + error).min(up.end))];
                chart.draw_series([PathElement::new(bar, colour)])?;
            }
            chart.draw_series(
                LineSeries::new(points, colour.filled().stroke_width(2)).point_size(3),
            )?;
            legend.draw(&Circle::new((6, top + 5), 4, colour.filled()))?;
            legend.draw(&Text::new(line.name.clone(), (15, top), LABEL))?;
        }
        Ok(())
    })
}
