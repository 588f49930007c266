//! Why a method gives no intervals.

/// Why a method gives no intervals.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The calibration fold is too small for the level.
    #[error(
        "alpha {alpha} needs at least {needed} calibration weights, but there are {found}; a model that is fitted for this alpha sets more aside"
    )]
    TooFewToCalibrate {
        /// The alpha asked for.
        alpha: f64,
        /// How many the method needs for it.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// The calibration fold is too small for a quantile.
    #[error(
        "the quantile {share} needs at least {needed} calibration weights, but there are {found}"
    )]
    TooFewForQuantile {
        /// The quantile's share.
        share: f64,
        /// How many it needs.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// The user's own split marks too few rows to calibrate.
    #[error(
        "this alpha and method need at least {needed} known rows that are marked to calibrate, but there are {found}"
    )]
    TooFewMarked {
        /// How many are needed.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// The graph has too few known weights to train and calibrate at the level.
    #[error("this alpha and method need at least {needed} known weights, but there are {found}")]
    TooFewKnown {
        /// How many are needed.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// Too few calibration edges resemble the questions.
    #[error("alpha {alpha} needs at least {needed} calibration edges that resemble the blanks")]
    TooFewAlike {
        /// The alpha asked for.
        alpha: f64,
        /// How many it needs.
        needed: usize,
    },
    /// A method without a final calibration was asked for another level.
    #[error("this method serves only the alpha that it was trained for, {0}")]
    FixedAlpha(f64),
    /// Quantiles or chances were asked of a model that gives only intervals.
    #[error("this method gives no distribution, which quantiles and chances need")]
    NoDistribution,
    /// The method needs the user's own predictions, and the graph has none.
    #[error("this method puts intervals around a column of predictions, and none was named")]
    NoPredictions,
    /// The fit fold or the validation fold is empty.
    #[error("there are too few known weights to train on")]
    NothingToTrainOn,
    /// A fold holds an edge that is not in the graph or has no weight.
    #[error("edge {0} has no known weight")]
    NoWeight(u32),
    /// A split has an edge twice, which would leak its weight.
    #[error("edge {0} is in two folds")]
    InTwoFolds(u32),
    /// An edge was asked about that is not in the graph.
    #[error("the graph has no edge {0}")]
    NoEdge(u32),
    /// A node was asked about that the model has no embedding for.
    #[error("the model has no node {0}")]
    NoNode(u32),
    /// The graph is larger than the method can hold.
    #[error("this method takes at most {limit} edges, but the graph has {found}")]
    TooManyEdges {
        /// The graph's edges.
        found: usize,
        /// The most that the method takes.
        limit: usize,
    },
    /// A loss, a prediction or a bound is not finite.
    #[error("training diverged: the model's numbers are not finite")]
    Diverged,
    /// The work was stopped through a [`Cancel`](crate::Cancel).
    #[error("the work was cancelled")]
    Cancelled,
    /// Stored parts of a model do not fit together.
    #[error("the model's {0} are inconsistent")]
    Inconsistent(&'static str),
    /// A stored array is missing, or has the wrong type, length or values.
    #[error("the array {0:?} is missing or malformed")]
    BadArray(String),
    /// A library beneath the method failed.
    #[error("the model failed")]
    Backend(#[source] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps the error of a library beneath a method.
    pub fn backend(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Backend(Box::new(error))
    }

    /// Refuses a calibration fold of `found` weights where `alpha` takes `needed`.
    pub fn unless_enough(found: usize, needed: usize, alpha: crate::Alpha) -> Result<(), Self> {
        let alpha = alpha.get();
        if found >= needed { Ok(()) } else { Err(Self::TooFewToCalibrate { alpha, needed, found }) }
    }

    /// Refuses stored parts of a model, named `what`, unless they are `sound`.
    pub fn unless(sound: bool, what: &'static str) -> Result<(), Self> {
        if sound { Ok(()) } else { Err(Self::Inconsistent(what)) }
    }
}
