//! Plots of weights and their intervals.

use std::ops::Range;

use edgecp_method::Interval;
use plotters::prelude::*;

use super::frame::{COLOURS, GREY, HEIGHT, MISS, chart, draw, padded, tick};
use super::{Axes, Plot};

/// Sizes have a heavy tail if the greatest is this many times their median. On a straight axis most would lie flat.
const HEAVY: f64 = 20.0;
/// A logarithmic axis is straight below the size at this share, so that it can hold zero and both signs.
const STRAIGHT_SHARE: f64 = 0.02;
/// Room for the labels of weights.
const LEFT: u32 = 78;

/// An axis of weights, which several plots can share.
#[derive(Debug, Clone, PartialEq)]
pub struct WeightAxis {
    /// For a logarithmic axis, the power of ten within which it is straight.
    straight_within: Option<f64>,
    range: Range<f64>,
}

impl WeightAxis {
    /// The axis that holds these values. It is logarithmic if they have a heavy tail.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let mut sizes: Vec<_> =
            values.clone().map(f64::abs).filter(|size| size.is_normal()).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let size = |share: f64| sizes[(share * (sizes.len() - 1) as f64) as usize];
        let is_heavy = !sizes.is_empty() && size(1.0) > HEAVY * size(0.5);
        let straight_within = is_heavy.then(|| 10f64.powf(size(STRAIGHT_SHARE).log10().floor()));
        let axis = Self { straight_within, range: 0.0..1.0 };
        Self { range: padded(values.map(|value| axis.place(value))), ..axis }
    }

    /// The axis that holds some intervals and their true weights.
    pub fn around<'a>(cases: impl Iterator<Item = &'a (Interval, f64)> + Clone) -> Self {
        let axis =
            Self::of(cases.clone().flat_map(|(interval, truth)| [interval.prediction, *truth]));
        // A bound below weights that are never negative would only take room, and is cut off.
        let floor = if cases.clone().all(|(_, truth)| *truth >= 0.0) { 0.0 } else { f64::MIN };
        let values =
            cases.flat_map(|(interval, truth)| [interval.lower.max(floor), interval.upper, *truth]);
        Self { range: padded(values.map(|value| axis.place(value))), ..axis }
    }

    /// Powers of ten have whole places, where the labels go.
    fn place(&self, value: f64) -> f64 {
        match self.straight_within.map(|unit| value / unit) {
            Some(units) if units.abs() > 1.0 => (1.0 + units.abs().log10()).copysign(units),
            Some(units) => units,
            None => value,
        }
    }

    fn label(&self, place: &f64) -> String {
        let Some(unit) = self.straight_within else {
            return tick(place);
        };
        let units =
            if place.abs() > 1.0 { 10f64.powf(place.abs() - 1.0).copysign(*place) } else { *place };
        tick(&format!("{:.1e}", unit * units).parse().unwrap_or(0.0))
    }

    fn name(&self, name: &str) -> String {
        if self.straight_within.is_some() { format!("{name} (log scale)") } else { name.into() }
    }
}

fn colour_of(interval: &Interval, truth: f64) -> RGBColor {
    if interval.contains(truth) { BLACK } else { MISS }
}

/// A bar for each interval, with its true value as a dot.
pub fn intervals(title: &str, cases: &[(Interval, f64)]) -> Plot {
    intervals_on(&WeightAxis::around(cases.iter()), title, cases)
}

/// The same on a given axis.
pub fn intervals_on(axis: &WeightAxis, title: &str, cases: &[(Interval, f64)]) -> Plot {
    draw(title, HEIGHT, |area| {
        let axes = Axes { title, x: "hidden edges, by prediction", y: &axis.name("weight") };
        let ranges = [0.0..cases.len() as f64 + 1.0, axis.range.clone()];
        let mut chart = chart(area, axes, ranges, LEFT, [&tick, &|y| axis.label(y)])?;
        for (x, (interval, truth)) in (1..).map(f64::from).zip(cases) {
            let bar = [interval.lower, interval.upper].map(|end| (x, axis.place(end)));
            chart.draw_series([PathElement::new(bar, COLOURS[5].stroke_width(3))])?;
            chart.draw_series([Circle::new(
                (x, axis.place(*truth)),
                2,
                colour_of(interval, *truth).filled(),
            )])?;
        }
        Ok(())
    })
}

/// Each prediction against its true weight, beside the line on which they are equal.
pub fn scatter(axis: &WeightAxis, title: &str, cases: &[(Interval, f64)]) -> Plot {
    draw(title, HEIGHT, |area| {
        let axes = Axes { title, x: &axis.name("predicted"), y: &axis.name("true") };
        let label = |place: &f64| axis.label(place);
        let mut chart =
            chart(area, axes, [axis.range.clone(), axis.range.clone()], LEFT, [&label, &label])?;
        let diagonal = [axis.range.start, axis.range.end].map(|place| (place, place));
        chart.draw_series(DashedLineSeries::new(diagonal, 6, 4, GREY.into()))?;
        chart.draw_series(cases.iter().map(|(interval, truth)| {
            let colour = if interval.contains(*truth) { COLOURS[0] } else { MISS };
            Circle::new(
                (axis.place(interval.prediction), axis.place(*truth)),
                2,
                colour.mix(0.45).filled(),
            )
        }))?;
        Ok(())
    })
}

/// One pair's `[position, weight]` series, with a bar for each forecast at its position. `label` names the positions.
pub fn band(
    title: &str,
    series: &[[f64; 2]],
    forecasts: &[(f64, Interval, f64)],
    label: &dyn Fn(&f64) -> String,
) -> Plot {
    let bounds = forecasts.iter().flat_map(|(_, interval, _)| [interval.lower, interval.upper]);
    let axis = WeightAxis::of(series.iter().map(|[_, weight]| *weight).chain(bounds));
    draw(title, HEIGHT, |area| {
        let axes = Axes { title, x: "time", y: &axis.name("weight") };
        let ranges = [padded(series.iter().map(|[at, _]| *at)), axis.range.clone()];
        let mut chart = chart(area, axes, ranges, LEFT, [label, &|y| axis.label(y)])?;
        for (at, interval, _) in forecasts {
            let bar = [interval.lower, interval.upper].map(|end| (*at, axis.place(end)));
            chart.draw_series([PathElement::new(bar, COLOURS[5].mix(0.8).stroke_width(5))])?;
        }
        chart.draw_series(
            LineSeries::new(
                series.iter().map(|&[at, weight]| (at, axis.place(weight))),
                GREY.filled(),
            )
            .point_size(1),
        )?;
        chart.draw_series(forecasts.iter().map(|(at, interval, truth)| {
            Circle::new((*at, axis.place(*truth)), 2, colour_of(interval, *truth).filled())
        }))?;
        Ok(())
    })
}
