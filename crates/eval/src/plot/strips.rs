//! Rows of dots.

use plotters::prelude::*;

use super::frame::{COLOURS, GREY, GRID_OPACITY, LABEL, chart, draw, padded, tick};
use super::{Axes, Plot};

/// Room for a title and an axis, and then for each row's label.
const FRAME_HEIGHT: u32 = 100;
const STRIP_HEIGHT: u32 = 22;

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
        let mut chart = chart(area, axes, [across.clone(), 0.5 - rows..0.5], 125, [&label, &tick])?;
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
