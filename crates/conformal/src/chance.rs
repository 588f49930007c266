//! Calibrated probabilities, by a line through their log odds (Platt 1999). It keeps their order.

/// The precision of the prior that leaves the odds as they are. It is worth a few dozen cases, and keeps the line
/// finite where no case, or every case, came true.
const PRIOR: f64 = 5.0;
/// Log odds count up to this size in the fit, so that a few sure misses cannot flatten the line.
const REACH: f64 = 12.0;
/// Keeps the line rising.
const LEAST_SLOPE: f64 = 0.05;
/// Newton's method settles in fewer steps than this, if each is no longer than the second.
const STEPS: usize = 30;
const LONGEST_STEP: f64 = 0.5;

/// One calibration case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bet {
    /// The logarithm of the odds that a model gave an event.
    pub log_odds: f64,
    /// Whether it happened.
    pub came_true: bool,
    /// How much the case counts.
    pub importance: f64,
}

/// Turns a model's log odds into a probability.
///
/// ```
/// use edgecp_conformal::{Bet, Chances};
///
/// // Even odds came true one time in five.
/// let bets: Vec<_> = (0..5000).map(|i| Bet { log_odds: 0.0, came_true: i % 5 == 0, importance: 1.0 }).collect();
/// assert!((Chances::fit(&bets).of(0.0) - 0.2).abs() < 0.01);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chances {
    intercept: f64,
    slope: f64,
}

impl Chances {
    /// Fits the line by logistic regression.
    pub fn fit(bets: &[Bet]) -> Self {
        let mut line = Self { intercept: 0.0, slope: 1.0 };
        for _ in 0..STEPS {
            let mut gradient = [PRIOR * line.intercept, PRIOR * (line.slope - 1.0)];
            let [mut flat, mut mixed, mut steep] = [PRIOR, 0.0, PRIOR];
            for bet in bets {
                let log_odds = bet.log_odds.clamp(-REACH, REACH);
                let chance = line.of(log_odds);
                let error = bet.importance * (chance - f64::from(bet.came_true));
                let curvature = bet.importance * chance * (1.0 - chance);
                gradient = [gradient[0] + error, gradient[1] + error * log_odds];
                flat += curvature;
                mixed += curvature * log_odds;
                steep += curvature * log_odds * log_odds;
            }
            let determinant = flat * steep - mixed * mixed;
            let step = [
                steep * gradient[0] - mixed * gradient[1],
                flat * gradient[1] - mixed * gradient[0],
            ]
            .map(|part| part / determinant);
            let share = (LONGEST_STEP / step[0].hypot(step[1])).min(1.0);
            line.intercept -= share * step[0];
            line.slope = (line.slope - share * step[1]).max(LEAST_SLOPE);
        }
        line
    }

    /// The probability for some log odds.
    pub fn of(&self, log_odds: f64) -> f64 {
        (1.0 + (-self.intercept - self.slope * log_odds).exp()).recip()
    }
}
