//! The limits that keep a large graph's time and memory down.

#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    pub most_examples: usize,
    pub fewest_epochs: usize,
    /// The 64-byte vectors that one side's node factors may take.
    pub factor_vectors: usize,
}

impl Effort {
    pub const UNLIMITED: Self =
        Self { most_examples: usize::MAX, fewest_epochs: 16, factor_vectors: usize::MAX };

    pub fn usual(edges: usize) -> Self {
        Self { most_examples: 600_000, fewest_epochs: 4, factor_vectors: 200_000 + edges * 2 / 5 }
    }
}
