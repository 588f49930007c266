//! The loss whose minimum is a quantile.

/// The pinball loss of a guess at the quantile with `share` of the distribution below it, and the
/// loss's derivative by the guess.
#[inline(always)]
pub fn pinball(share: f32, guess: f32, target: f32) -> (f32, f32) {
    let slope = if guess > target { 1.0 - share } else { -share };
    (slope * (guess - target), slope)
}
