//! Answers, and their CSV.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use edgecp_method::Interval;
use rayon::prelude::*;

/// What a pair is to the model, which decides what stands behind its interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// A blank edge of the graph. The guarantee speaks of these.
    Blank,
    /// An edge whose weight the model was given. It is answered without that weight.
    Known,
    /// Two nodes of the graph with no edge between them, described as if they had one.
    NewPair,
    /// A pair with a node that is not in the graph. It gets the range of all weights.
    UnseenNode,
}

/// A pair's prediction and interval, with `lower <= prediction <= upper`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The source's id.
    pub source: &'a str,
    /// The target's id.
    pub target: &'a str,
    /// The best single guess at the weight.
    pub prediction: f64,
    /// The lower bound, which belongs to the interval.
    pub lower: f64,
    /// The upper bound, which belongs to the interval.
    pub upper: f64,
    /// What the pair is to the model.
    pub basis: Basis,
}

impl<'a> Answer<'a> {
    pub(crate) fn new([source, target]: [&'a str; 2], interval: Interval, basis: Basis) -> Self {
        let Interval { prediction, lower, upper } = interval;
        Self { source, target, prediction, lower, upper, basis }
    }
}

/// Writes the columns `source,target,prediction,lower,upper`. An id that a spreadsheet would run
/// as a formula gets a `'` before it.
pub fn write_csv(answers: &[Answer], mut out: impl Write) -> io::Result<()> {
    out.write_all(b"source,target,prediction,lower,upper\n")?;
    for round in answers.chunks(1 << 16) {
        let blocks: io::Result<Vec<_>> = round.par_chunks(1 << 11).map(rows).collect();
        blocks?.iter().try_for_each(|block| out.write_all(block))?;
    }
    out.flush()
}

fn rows(answers: &[Answer]) -> io::Result<Vec<u8>> {
    let (mut writer, mut number) = (csv::Writer::from_writer(Vec::new()), String::new());
    for answer in answers {
        writer.write_field(inert(answer.source).as_bytes())?;
        writer.write_field(inert(answer.target).as_bytes())?;
        for value in [answer.prediction, answer.lower, answer.upper] {
            number.clear();
            let plain = value == 0.0 || (1e-5..1e16).contains(&value.abs());
            let value = value + 0.0;
            if plain { write!(number, "{value}") } else { write!(number, "{value:e}") }
                .map_err(io::Error::other)?;
            writer.write_field(&number)?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn inert(id: &str) -> Cow<'_, str> {
    let is_handle =
        |rest: &str| rest.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    let runs = match id.chars().next() {
        Some('=' | '\t' | '\r' | '\n') => true,
        Some('+' | '-') => id.len() > 1 && !id.parse().is_ok_and(f64::is_finite),
        Some('@') => !is_handle(&id[1..]),
        _ => false,
    };
    if runs { format!("'{id}").into() } else { id.into() }
}
