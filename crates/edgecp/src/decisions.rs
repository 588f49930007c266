//! What can be asked for beyond an interval: quantiles, chances and a selection.

use edgecp_conformal::benjamini_hochberg;
use edgecp_method::{Alpha, Asks, Decision, Method, Threshold};

use crate::methods::GENERAL;
use crate::{Answer, Error, Guarantee};

/// Each quantile is a column, and a hundred are the finest that calibration can tell apart.
const MOST_QUANTILES: usize = 100;

/// What is asked for beyond intervals. Each setting is checked when it is set.
///
/// ```
/// let decisions = edgecp::Decisions::default().quantiles(&[0.1, 0.9])?.above(100.0)?.fdr(0.1)?;
/// let options = edgecp::Options::default().decisions(decisions);
/// # Ok::<(), edgecp::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decisions {
    pub(crate) asks: Asks,
    rate: Option<Alpha>,
}

/// A share that must lie strictly between 0 and 1.
pub(crate) fn share(what: &'static str, value: f64) -> Result<Alpha, Error> {
    Alpha::new(value).map_err(|_| Error::BadShare { what, value })
}

impl Decisions {
    /// All settings at once: the quantiles, a threshold to be above or one to be below, and a false discovery rate.
    pub fn new(
        quantiles: &[f64],
        [above, below]: [Option<f64>; 2],
        fdr: Option<f64>,
    ) -> Result<Self, Error> {
        let decisions = Self::default().quantiles(quantiles)?;
        let decisions = above.into_iter().try_fold(decisions, Self::above)?;
        let decisions = below.into_iter().try_fold(decisions, Self::below)?;
        fdr.into_iter().try_fold(decisions, Self::fdr)
    }

    /// Asks for calibrated quantiles. One from a half up is an upper bound that holds with at least that
    /// chance, and any other is a lower bound that fails with at most that chance.
    pub fn quantiles(mut self, shares: &[f64]) -> Result<Self, Error> {
        if shares.len() > MOST_QUANTILES {
            let (count, limit) = (shares.len() as u64, MOST_QUANTILES as u64);
            return Err(edgecp_graph::Error::TooLarge { what: "quantiles", count, limit }.into());
        }
        let distinct = shares.iter().enumerate().filter(|&(at, own)| !shares[..at].contains(own));
        self.asks.quantiles =
            distinct.map(|(_, &own)| share("a quantile", own)).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// Asks for the chance that each weight is greater than `limit`.
    pub fn above(self, limit: f64) -> Result<Self, Error> {
        self.threshold(limit, Threshold::Above)
    }

    /// Asks for the chance that each weight is less than `limit`.
    pub fn below(self, limit: f64) -> Result<Self, Error> {
        self.threshold(limit, Threshold::Below)
    }

    fn threshold(mut self, limit: f64, side: fn(f64) -> Threshold) -> Result<Self, Error> {
        if !limit.is_finite() {
            return Err(Error::BadThreshold(limit));
        }
        match self.asks.threshold.replace(side(limit)) {
            Some(_) => Err(Error::TwoThresholds),
            None => Ok(self),
        }
    }

    /// Asks which weights pass the threshold, such that on average at most this share of those do not.
    pub fn fdr(self, rate: f64) -> Result<Self, Error> {
        self.asks.threshold.ok_or(Error::NoThreshold)?;
        Ok(Self { rate: Some(share("the false discovery rate", rate)?), ..self })
    }

    pub(crate) fn check_method(&self, method: Method) -> Result<(), Error> {
        if self.asks.is_empty() || GENERAL.contains(&method.name) {
            Ok(())
        } else {
            Err(Error::NoDistribution(method.name))
        }
    }

    /// Joins some answers and their decisions, and makes the selection among them all.
    pub(crate) fn join<'a>(&self, answers: Vec<Answer<'a>>, decisions: &[Decision]) -> Decided<'a> {
        let of_all =
            |value: &dyn Fn(&Decision) -> f64| decisions.iter().map(value).collect::<Vec<_>>();
        let quantiles = self.asks.quantiles.iter().enumerate();
        let select = |rate: Alpha| {
            // Where calibration edges are only like the questions, odds may be higher than all of theirs and yet tiny.
            let least_chance = (1.0 - rate.get()) / 2.0;
            let p_value = |(answer, own): (&Answer, &Decision)| {
                if answer.guarantee == Guarantee::Exact || own.chance >= least_chance {
                    own.p_value
                } else {
                    1.0
                }
            };
            benjamini_hochberg(
                &answers.iter().zip(decisions).map(p_value).collect::<Vec<_>>(),
                rate,
            )
        };
        Decided {
            selected: self.rate.map(select),
            answers,
            quantiles: quantiles
                .map(|(at, share)| (share.get(), of_all(&|own| own.quantiles[at])))
                .collect(),
            chances: self.asks.threshold.map(|threshold| (threshold, of_all(&|own| own.chance))),
        }
    }
}

/// Answers, and the [`Decisions`] about them. Each list has a value for each answer.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Decided<'a> {
    /// The answers.
    pub answers: Vec<Answer<'a>>,
    /// Each quantile's share, and its values.
    pub quantiles: Vec<(f64, Vec<f64>)>,
    /// The threshold, and the chances of passing it.
    pub chances: Option<(Threshold, Vec<f64>)>,
    /// Whether each is selected. One without a guarantee never is.
    pub selected: Option<Vec<bool>>,
}
