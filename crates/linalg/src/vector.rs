//! Loops that the compiler can turn into vector instructions.

/// The floats in the widest vector register.
pub const LANES: usize = 16;

/// Runs `work` with the best vector instructions of this processor. Only code that is inlined into
/// it gains, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// The greater of two numbers, in one instruction. It is `b` if either is NaN.
#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The lesser of two numbers, in one instruction. It is `b` if either is NaN.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Merges `map(a[i], b[i])` over all `i`, in an order that suits vectors and never varies.
#[inline(always)]
pub fn reduce(
    [a, b]: [&[f32]; 2],
    identity: f32,
    map: impl Fn(f32, f32) -> f32,
    merge: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (a, a_rest) = a.as_chunks::<LANES>();
    let (b, b_rest) = b.as_chunks::<LANES>();
    let mut lanes = [identity; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] = merge(lanes[lane], map(a[lane], b[lane]));
        }
    }
    // Hidden from the optimiser, which would otherwise narrow the loop above to suit the merging.
    let lanes = std::hint::black_box(lanes);
    let quarter: [f32; 4] = std::array::from_fn(|i| {
        merge(merge(lanes[i], lanes[i + 8]), merge(lanes[i + 4], lanes[i + 12]))
    });
    let whole = merge(merge(quarter[0], quarter[2]), merge(quarter[1], quarter[3]));
    a_rest.iter().zip(b_rest).fold(whole, |total, (&a, &b)| merge(total, map(a, b)))
}

/// The dot product.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    reduce([a, b], 0.0, |a, b| a * b, |a, b| a + b)
}

/// eˣ to a relative 2e-5, for x in ±80, beyond which it is constant. Unlike [`f32::exp`] it
/// vectorises.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Keeps the result a normal, finite float.
    const LIMIT: f32 = 80.0;
    // Adding 1.5·2²³ rounds to a whole number, and leaves that number in the low bits.
    const SHIFT: f32 = 12_582_912.0;
    let x = lesser(LIMIT, greater(-LIMIT, x));
    let shifted = x * std::f32::consts::LOG2_E + SHIFT;
    let rest = x - (shifted - SHIFT) * std::f32::consts::LN_2;
    let series = 1.0
        + rest
            * (1.0
                + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0)))));
    // 2ⁿ is n plus the bias of 127, in the exponent above the 23 bits of the mantissa.
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}
