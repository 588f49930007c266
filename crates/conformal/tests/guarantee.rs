//! The rank, and the coverage that follows from it.

use edgecp_conformal::{
    Alpha, Bins, Grid, Ladder, Scored, Strata, calibrate_groups, quantile, weighted_quantile,
};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SPLITS: usize = 40_000;

fn alpha(value: f64) -> Alpha {
    Alpha::new(value).unwrap()
}

/// The share of seeded trials in which `covers` holds.
fn coverage(mut covers: impl FnMut(&mut Xoshiro256PlusPlus) -> bool) -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..SPLITS).filter(|_| covers(&mut random)).count() as f64 / SPLITS as f64
}

/// Four standard errors at 90%.
const TOLERANCE: f64 = 0.006;

/// A rank that is off by one, as rounding (n + 1)(1 − α) can make it, shifts the coverage.
#[test]
fn the_rank_is_exact_for_every_decimal_alpha() {
    for thousandths in 1..1000 {
        let alpha = alpha(thousandths as f64 / 1000.0);
        for n in (0..1200).chain([999_999, 9_999_999]) {
            assert_eq!(
                alpha.rank(n),
                ((n + 1) * (1000 - thousandths)).div_ceil(1000),
                "{n}, {alpha:?}"
            );
        }
        let needed = alpha.scores_needed();
        assert!(alpha.rank(needed) <= needed && alpha.rank(needed - 1) > needed - 1, "{alpha:?}");
    }
}

/// Coverage is rank / (n + 1), so a rank that is off by one moves it by far more than the
/// tolerance.
#[test]
fn coverage_over_many_splits_is_what_the_rank_implies() {
    for (n, miss, expected) in [
        (9, 0.1, 0.9),
        (10, 0.1, 10.0 / 11.0),
        (19, 0.1, 0.9),
        (24, 0.2, 0.8),
        (39, 0.05, 0.95),
        (49, 0.1, 0.9),
    ] {
        let found = coverage(|random| {
            let ladder = Ladder::around(0.0, 1.0, 3.0);
            let mut draw = || random.random::<f64>().powi(3) - 0.2;
            let scores: Vec<_> = (0..n).map(|_| ladder.score(draw())).collect();
            ladder.interval(quantile(&scores, alpha(miss))).contains(draw())
        });
        assert!((found - expected).abs() < TOLERANCE, "n = {n}: {found}");
    }
}

#[test]
fn thirds_cover_exactly_and_tied_sizes_only_add_to_it() {
    // With 240 cases in all, each third has 80, of which 6, 8 and 9 may miss.
    let exact = 1.0 - 23.0 / 240.0;
    for steps in [1e9, 12.0, 2.0] {
        let found = coverage(|random| {
            let mut draw = || {
                let size = (random.random::<f64>() * steps).floor() / steps;
                Scored { score: (0.1 + size) * random.random::<f64>(), size, importance: 1.0 }
            };
            let (cases, new): (Vec<_>, _) = ((0..239).map(|_| draw()).collect(), draw());
            let strata = Strata::in_thirds(&cases, alpha(0.1))
                .unwrap_or_else(|| Strata::new(&cases, alpha(0.1)));
            new.score <= strata.threshold(new.size)
        });
        assert!(found > 0.9 - TOLERANCE, "{steps}: {found}");
        assert!(steps < 1e9 || (found - exact).abs() < TOLERANCE, "{found}");
    }
}

#[test]
fn weights_undo_a_known_shift() {
    // New cases are hard four times in five, and calibration cases one time in five.
    let found = coverage(|random| {
        let mut draw = |share| {
            let hard = random.random_bool(share);
            (random.random::<f64>() * if hard { 10.0 } else { 1.0 }, if hard { 4.0 } else { 0.25 })
        };
        let (cases, (score, own)): (Vec<_>, _) = ((0..200).map(|_| draw(0.2)).collect(), draw(0.8));
        score <= weighted_quantile(&cases, own, alpha(0.1))
    });
    assert!((0.9 - TOLERANCE..0.92).contains(&found), "{found}");
}

/// With too few scores, overall or in a group, the largest one passes for a bound that it is not.
#[test]
fn too_few_scores_never_give_a_finite_bound() {
    assert_eq!(quantile(&[1.0; 8], alpha(0.1)), f64::INFINITY);
    let cases = |count: u32, offset: f64| -> Vec<_> {
        (1..=count)
            .map(|i| Scored { score: offset + f64::from(i), size: 0.0, importance: 1.0 })
            .collect()
    };
    assert!(
        !calibrate_groups(&[cases(3, 0.0), cases(5, 0.0)], alpha(0.1), alpha(0.1))[0].is_bounded()
    );
    let strata = calibrate_groups(
        &[cases(99, 0.0), cases(96, 1003.0), cases(3, 1000.0)],
        alpha(0.1),
        alpha(0.1),
    );
    assert_eq!([strata[0].threshold(0.0), strata[2].threshold(0.0)], [90.0, 1090.0]);
}

#[test]
fn no_threshold_falls_as_the_level_rises() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let groups = [1500, 70, 10].map(|count| -> Vec<_> {
        let case = |_| {
            let size = random.random::<f64>();
            Scored { score: random.random::<f64>() / size, size, importance: 1.0 }
        };
        (0..count).map(case).collect()
    });
    let at = |thousandths: u32| {
        calibrate_groups(&groups, alpha(0.1), alpha(f64::from(thousandths) / 1e3))
    };
    let all: Vec<_> = (1..1000).rev().map(at).collect();
    for group in 0..3 {
        for size in [0.1, 0.5, 0.9] {
            assert!(all.iter().map(|strata| strata[group].threshold(size)).is_sorted());
        }
    }
}

/// A cut through a run of equal values would put like cases in different groups.
#[test]
fn equal_values_share_a_bin() {
    let values = [[1.0; 70].as_slice(), &[2.0; 20], &[3.0; 10]].concat();
    let bins = Bins::new(values, 10);
    assert_eq!([1.0, 2.0, 3.0, f64::NAN].map(|value| bins.of(value)), [0, 1, 2, 4]);
}

#[test]
fn alpha_is_checked() {
    assert!([0.0, 1.0, -0.1, 90.0, f64::NAN].iter().all(|&value| Alpha::new(value).is_err()));
}

#[test]
fn the_grid_is_the_coarsest_that_fits() {
    let step = |values: &[f64]| Grid::of(values).step();
    assert_eq!(
        [
            step(&[3000.0, -9000.0, 0.0]),
            step(&[0.1, 0.35]),
            step(&[2e-9, 6e-9]),
            step(&[1.0 / 3.0])
        ],
        [3000.0, 0.05, 2e-9, 0.0]
    );
}

proptest! {
    #[test]
    fn equal_weights_give_the_plain_quantile(scores in prop::collection::vec(-9.0..9.0, 0..200), percent in 1..100) {
        let alpha = alpha(f64::from(percent) / 100.0);
let weighted = scores.iter().map(|&score| (score, 1.0));
        prop_assert_eq!(weighted_quantile(&weighted.collect::<Vec<_>>(), 1.0, alpha), quantile(&scores, alpha));
    }

    /// The guarantee rests on this, also for values off the grid. The rungs may cross.
    #[test]
    fn a_value_is_inside_from_its_score_on(
        rungs in prop::collection::vec([-9.0..9.0f64, -9.0..9.0f64], 1..6),
        value in prop_oneof![-20.0..20.0f64, (-20..20).prop_map(f64::from)],
        further in prop_oneof![Just(0.0), 0.0..3.0],
        whole: bool,
    ) {
        let ladder = Ladder::new(0.3, rungs[0], rungs[1..].iter().copied().chain([[-10.0, 10.0]]));
        let grid = if whole { Grid::of(&[1.0]) } else { Grid::default() };
        let interval = grid.interval(&ladder, grid.score(&ladder, value) + further);
        prop_assert!(interval.contains(value) && interval.contains(interval.prediction), "{interval:?}");
        prop_assert!(!whole || (interval.lower.fract(), interval.upper.fract()) == (0.0, 0.0));
        let below = ladder.interval(ladder.score(value) - 1e-6);
        prop_assert!(!below.contains(value) || ladder.score(value).is_infinite());
    }
}
