//! Quantiles, chances, and both false discovery rates.

use edgecp_conformal::{
    Alpha, Bet, Chances, Distribution, Reference, Ruler, SHARES, benjamini_hochberg,
    one_sided_bound,
};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::{RngExt, SeedableRng};

const TRIALS: usize = 4000;
const RATE: f64 = 0.1;

fn alpha(value: f64) -> Alpha {
    Alpha::new(value).unwrap()
}

/// The mean false discovery proportion, and the mean share of the true discoveries that is found. `draw` gives a case's
/// score and whether it is a true discovery, for a calibration case or for a new one.
fn rates(draw: impl Fn(&mut Generator, bool) -> (f64, bool)) -> [f64; 2] {
    let random = &mut Generator::seed_from_u64(1);
    let mut totals = [0.0; 2];
    for _ in 0..TRIALS {
        let known = (0..300).map(|_| draw(random, false));
        let reference = Reference::new(
            known
                .map(|(score, is_true)| (if is_true { f64::NEG_INFINITY } else { score }, 1.0))
                .collect(),
        );
        let (scores, truths): (Vec<_>, Vec<_>) = (0..100).map(|_| draw(random, true)).unzip();
        let p_values: Vec<_> = scores.iter().map(|&score| reference.p_value(score)).collect();
        let selected = benjamini_hochberg(&p_values, alpha(RATE));
        let count = |wanted: (bool, bool)| {
            selected.iter().zip(&truths).filter(|&(&a, &b)| (a, b) == wanted).count() as f64
        };
        let [right, wrong, missed] = [(true, true), (true, false), (false, true)].map(count);
        totals[0] += wrong / (right + wrong).max(1.0);
        totals[1] += right / (right + missed).max(1.0);
    }
    totals.map(|total| total / TRIALS as f64)
}

/// Each way to see a score: as it is, and with many ties.
const ROUNDINGS: [fn(f64) -> f64; 2] = [|score| score, |score| (4.0 * score).round()];

#[test]
fn selection_above_a_threshold_keeps_its_rate() {
    for (round, least_rate) in ROUNDINGS.into_iter().zip([0.08, 0.0]) {
        let above = |limit: f64| {
            rates(|random, _| {
                let signal: f64 = random.random();
                (round(signal), signal + random.random_range(-0.15..0.15) > limit)
            })
        };
        let [rate, power] = above(0.7);
        assert!((least_rate..RATE + 0.004).contains(&rate) && power > 0.4, "{rate}, {power}");
        let [with_nothing_to_find, _] = above(2.0);
        assert!(with_nothing_to_find < RATE + 0.015, "{with_nothing_to_find}");
    }
}

#[test]
fn flagging_outliers_keeps_its_rate() {
    for (round, least_rate) in ROUNDINGS.into_iter().zip([0.06, 0.0]) {
        let with_share = |share: f64| {
            rates(|random, is_new| {
                let is_outlier = is_new && random.random_bool(share);
                (round(random.random::<f64>() + f64::from(is_outlier)), is_outlier)
            })
        };
        let [rate, power] = with_share(0.2);
        assert!((least_rate..RATE).contains(&rate) && power > 0.8, "{rate}, {power}");
        let [with_nothing_to_find, _] = with_share(0.0);
        assert!(with_nothing_to_find < RATE + 0.015, "{with_nothing_to_find}");
    }
}

/// The example of Benjamini and Hochberg (1995), in which the rule at 0.05 rejects four hypotheses.
#[test]
fn the_rule_selects_what_its_authors_did() {
    let p_values = [
        0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459, 0.324, 0.4262,
        0.5719, 0.6528, 0.759, 1.0,
    ];
    assert_eq!(
        benjamini_hochberg(&p_values, alpha(0.05)),
        (0..15).map(|at| at < 4).collect::<Vec<_>>()
    );
}

#[test]
fn a_one_sided_bound_takes_the_rank_that_keeps_its_promise() {
    let scores: Vec<_> = (1..=19).map(|score| (f64::from(score), 1.0)).collect();
    let bounds = [0.04, 0.05, 0.12, 0.5, 0.88, 0.9, 0.95, 0.96]
        .map(|share| one_sided_bound(&scores, alpha(share)));
    assert_eq!(bounds, [f64::NEG_INFINITY, 1.0, 2.0, 10.0, 18.0, 18.0, 19.0, f64::INFINITY]);
}

#[test]
fn odds_that_are_too_sure_are_tempered() {
    let random = &mut Generator::seed_from_u64(2);
    let chance = |log_odds: f64| (1.0 + (-log_odds).exp()).recip();
    let bet = |_| {
        let truth = random.random_range(-4.0..4.0);
        Bet {
            log_odds: 3.0 * truth + 1.0,
            came_true: random.random_bool(chance(truth)),
            importance: 1.0,
        }
    };
    let chances = Chances::fit(&(0..20_000).map(bet).collect::<Vec<_>>());
    assert!(
        [-3.0, 0.0, 2.0]
            .iter()
            .all(|&truth| (chances.of(3.0 * truth + 1.0) - chance(truth)).abs() < 0.02)
    );
}

proptest! {
    #[test]
    fn a_distributions_chances_fall_and_its_places_invert_its_values(
        steps in prop::collection::vec(prop_oneof![Just(0.0), 0.0..3.0], SHARES.len()),
        values in prop::array::uniform2(-50.0..150.0f64),
    ) {
        let knots = std::array::from_fn(|at| steps[..=at].iter().sum::<f64>());
        let distribution = Distribution::new(knots, Ruler::new(|share| 100.0 * share, f64::INFINITY));
        let [lower, upper] = [values[0].min(values[1]), values[0].max(values[1])];
        prop_assert!(distribution.log_odds_above(lower) >= distribution.log_odds_above(upper) - 1e-9);
        prop_assert!((0.0..=1.0).contains(&distribution.chance_so_far_out(lower, 0.0)));
        let place = distribution.place_of(lower);
        prop_assert!(!place.is_finite() || (distribution.value_at(place) - lower).abs() < 1e-6);
    }
}
