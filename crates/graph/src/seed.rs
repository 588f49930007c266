//! Seeded random numbers.

use rand::SeedableRng;

/// The project's random number generator. It gives the same numbers on every platform.
pub type Generator = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one purpose. Other purposes draw unrelated numbers from the same seed.
pub fn generator(seed: u64, purpose: &str) -> Generator {
    let mixed = purpose.bytes().fold(seed, |state, byte| {
        (state.rotate_left(23) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    });
    Generator::seed_from_u64(mixed)
}
