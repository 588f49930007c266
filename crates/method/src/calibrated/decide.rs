//! Calibrated quantiles, chances and p-values for a threshold, from the same peers as an interval's.

use edgecp_conformal::{Alpha, Bet, Chances, Distribution, Grid, Reference, one_sided_bound};

use super::Calibrated;
use super::judge::Peers;
use crate::{Error, Forecast, Forecaster};

/// The weights that are of interest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Threshold {
    /// Those that are greater than this.
    Above(f64),
    /// Those that are less than this.
    Below(f64),
}

impl Threshold {
    /// Whether a weight is of interest.
    pub fn admits(self, weight: f64) -> bool {
        match self {
            Self::Above(limit) => weight > limit,
            Self::Below(limit) => weight < limit,
        }
    }

    /// The logarithm of the odds of that. A weight on a grid stands for the half step on each side of it.
    fn log_odds(self, distribution: &Distribution, grid: Grid) -> f64 {
        match self {
            Self::Above(limit) => {
                distribution.log_odds_above(grid.floor(limit) + grid.step() / 2.0)
            }
            Self::Below(limit) => {
                -distribution.log_odds_above((grid.ceil(limit) - grid.step() / 2.0).next_down())
            }
        }
    }
}

/// What is asked for beyond intervals.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Asks {
    /// The shares of the quantiles.
    pub quantiles: Vec<Alpha>,
    /// The weights whose chance is asked for.
    pub threshold: Option<Threshold>,
}

impl Asks {
    /// Whether nothing is asked for.
    pub fn is_empty(&self) -> bool {
        self.quantiles.is_empty() && self.threshold.is_none()
    }

    /// The fewest calibration weights that give them.
    pub fn calibration_needed(&self) -> usize {
        self.quantiles.iter().map(|share| share.tail().scores_needed()).max().unwrap_or(1)
    }
}

/// The answer to some [`Asks`] for one question.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// A value for each share.
    pub quantiles: Vec<f64>,
    /// The chance that the weight passes the threshold, or NaN without one.
    pub chance: f64,
    /// The p-value against its failing to (Jin and Candès 2023). It is 1 where nothing stands behind the answer.
    pub p_value: f64,
}

/// What some peers make of a distribution.
pub(super) struct Rules {
    grid: Grid,
    /// The least and the greatest known weight.
    range: [f64; 2],
    /// The calibrated place of each quantile.
    places: Vec<f64>,
    threshold: Option<(Threshold, Chances, Reference)>,
}

impl Rules {
    pub fn decide(&self, distribution: &Distribution) -> Decision {
        // Where the peers are too few for a share, or lie beyond a flat end, the known range still bounds it.
        let [least, most] = distribution.ends();
        let bounded = |value: f64| value.max(least.min(self.range[0])).min(most.max(self.range[1]));
        let quantiles =
            self.places.iter().map(|&place| self.grid.floor(bounded(distribution.value_at(place))));
        let mut decision =
            Decision { quantiles: quantiles.collect(), chance: f64::NAN, p_value: 1.0 };
        if let Some((threshold, chances, reference)) = &self.threshold {
            let log_odds = threshold.log_odds(distribution, self.grid);
            decision.chance = chances.of(log_odds);
            decision.p_value = reference.p_value(log_odds);
        }
        decision
    }
}

impl Calibrated {
    /// The rules that some peers give, if anything is asked.
    pub(super) fn rules(&self, peers: Peers, asks: &Asks) -> Result<Option<Rules>, Error> {
        if asks.is_empty() {
            return Ok(None);
        }
        for share in &asks.quantiles {
            let (needed, found) = (share.tail().scores_needed(), self.calibration_size());
            if found < needed {
                return Err(Error::TooFewForQuantile { share: share.get(), needed, found });
            }
        }
        let grid = self.forecaster.grid();
        let case = |forecast: &Forecast, weight: f64, importance: f64| {
            let distribution = forecast.distribution.as_ref()?;
            let log_odds =
                asks.threshold.map_or(0.0, |threshold| threshold.log_odds(distribution, grid));
            let came_true = asks.threshold.is_some_and(|threshold| threshold.admits(weight));
            Some((
                distribution.place_of(grid.ceil(weight)),
                Bet { log_odds, came_true, importance },
            ))
        };
        let cases: Option<(Vec<_>, Vec<_>)> = self.read_peers(peers, case)?.into_iter().collect();
        let (places, bets) = cases.ok_or(Error::NoDistribution)?;
        let places: Vec<_> =
            places.into_iter().zip(&bets).map(|(place, bet)| (place, bet.importance)).collect();
        let as_false_discovery = |bet: &Bet| {
            (if bet.came_true { f64::NEG_INFINITY } else { bet.log_odds }, bet.importance)
        };
        let with_rules = |threshold| {
            (
                threshold,
                Chances::fit(&bets),
                Reference::new(bets.iter().map(as_false_discovery).collect()),
            )
        };
        Ok(Some(Rules {
            grid,
            range: self.known_range.central(0.0),
            places: asks.quantiles.iter().map(|&share| one_sided_bound(&places, share)).collect(),
            threshold: asks.threshold.map(with_rules),
        }))
    }

    /// The decision for a question without a guarantee. It is never selected, and if `is_widened` no quantile lies
    /// nearer the middle than that of all known weights. Without the model's `own`, it is that of all of them.
    pub(super) fn doubted(&self, own: Option<Decision>, asks: &Asks, is_widened: bool) -> Decision {
        let range = &self.known_range;
        let overall = |share: &Alpha| range.quantile(share.get());
        let mut decision = own.unwrap_or_else(|| {
            let log_odds = asks
                .threshold
                .map(|threshold| threshold.log_odds(&range.distribution(), range.grid()));
            let chance = log_odds.map_or(f64::NAN, |log_odds| Chances::fit(&[]).of(log_odds));
            Decision {
                quantiles: asks.quantiles.iter().map(overall).collect(),
                chance,
                p_value: 1.0,
            }
        });
        for (quantile, share) in
            decision.quantiles.iter_mut().zip(&asks.quantiles).filter(|_| is_widened)
        {
            if share.get() < 0.5 {
                *quantile = quantile.min(overall(share));
            } else if share.get() > 0.5 {
                *quantile = quantile.max(overall(share));
            }
        }
        Decision { p_value: 1.0, ..decision }
    }
}
