//! Random numbers that are a hash of a position, and so the same on whichever thread asks.

use edgecp_linalg::vectorized;

/// Two rounds of xor-shift and multiply, with the constants of MurmurHash3's finaliser.
#[inline(always)]
pub(crate) fn scramble(counter: u32) -> u32 {
    let bits = (counter ^ (counter >> 16)).wrapping_mul(0x85EB_CA6B);
    (bits ^ (bits >> 13)).wrapping_mul(0xC2B2_AE35)
}

/// Adds noise from ±`reach` to each value.
pub fn jitter(values: &mut [f32], reach: f32, seed: u32) {
    let unit = reach / i32::MAX as f32;
    vectorized(
        #[inline(always)]
        move || {
            let mut counter = seed;
            for value in values {
                *value += unit * scramble(counter).cast_signed() as f32;
                counter = counter.wrapping_add(1);
            }
        },
    );
}
