//! From weights to the numbers that a network works in, and back.

/// The map weight ↦ (weight − centre) / spread.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The weight that becomes zero.
    pub centre: f64,
    /// The difference that becomes one.
    pub spread: f64,
}

impl Scale {
    /// Leaves weights as they are.
    pub const IDENTITY: Self = Self { centre: 0.0, spread: 1.0 };

    /// The mean and the standard deviation. Equal weights get a spread of their own size.
    pub fn of(weights: &[f64]) -> Self {
        // In units of the largest weight, so that no square overflows or vanishes.
        let unit = weights.iter().fold(0.0, |most: f64, weight| most.max(weight.abs()));
        if unit == 0.0 {
            return Self::IDENTITY;
        }
        let count = weights.len() as f64;
        let mean = weights.iter().map(|weight| weight / unit).sum::<f64>() / count;
        let squares: f64 = weights.iter().map(|weight| (weight / unit - mean).powi(2)).sum();
        let deviation = if squares > 0.0 { (squares / count).sqrt() } else { 1.0 };
        Self { centre: mean * unit, spread: deviation * unit }
    }

    /// A weight in the network's units.
    pub fn shrink(&self, weight: f64) -> f32 {
        ((weight - self.centre) / self.spread) as f32
    }

    /// A network's output as a weight.
    pub fn restore(&self, output: f32) -> f64 {
        self.centre + self.spread * f64::from(output)
    }
}
