//! Sixteen numbers that are computed side by side.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

use edgecp_linalg::LANES;

#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

/// The upper halves of some lanes' bits, which keep two decimal digits in half of the memory.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct RoughLanes(pub [u16; LANES]);

impl RoughLanes {
    #[inline(always)]
    pub fn of(lanes: Lanes) -> Self {
        let mut halves = [0; LANES];
        for (half, value) in halves.iter_mut().zip(lanes.0) {
            *half = (value.to_bits() >> u16::BITS) as u16;
        }
        Self(halves)
    }

    #[inline(always)]
    pub fn widened(self) -> Lanes {
        let mut lanes = Lanes::ZERO;
        for (value, half) in lanes.0.iter_mut().zip(self.0) {
            *value = f32::from_bits(u32::from(half) << u16::BITS);
        }
        lanes
    }
}

/// The lane that leaves out the weights between two nodes, in both directions. It is the top
/// four bits of a hash of the pair, and stored models depend on it.
#[inline(always)]
pub(crate) fn lane_of(a: u32, b: u32) -> usize {
    let mixed =
        (u64::from(a.min(b)) << 32 | u64::from(a.max(b))).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 60) as usize
}

static ALL_BUT: [Lanes; LANES] = {
    let mut masks = [Lanes([1.0; LANES]); LANES];
    let mut lane = 0;
    while lane < LANES {
        masks[lane].0[lane] = 0.0;
        lane += 1;
    }
    masks
};

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// The numbers of several in turn.
    pub fn flatten(all: &[Self]) -> Vec<f32> {
        all.iter().flat_map(|lanes| lanes.0).collect()
    }

    /// The inverse of [`flatten`](Self::flatten).
    pub fn gather(numbers: &[f32]) -> Vec<Self> {
        numbers.as_chunks().0.iter().copied().map(Self).collect()
    }

    /// One in every lane that may see the weight between two nodes, and zero in the other.
    #[inline(always)]
    pub fn seeing(a: u32, b: u32) -> Self {
        ALL_BUT[lane_of(a, b)]
    }

    #[inline(always)]
    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.0 {
            *value = change(*value);
        }
        self
    }
}

macro_rules! lanewise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Mul mul, Div div);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
