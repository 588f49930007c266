//! What stands behind an answer.

use std::fmt;

/// What stands behind an interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guarantee {
    /// The question and the calibration edges are random draws from the same edges.
    Exact,
    /// It is calibrated on edges like this one.
    Approximate,
    /// It is like no calibration edge, or the method is not conformal.
    None,
}

impl Guarantee {
    /// `exact`, `approximate` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Approximate => "approximate",
            Self::None => "none",
        }
    }
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Why nothing stands behind an interval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Doubt {
    /// The method does not end in a conformal calibration.
    NotConformal,
    /// The method cannot describe such a pair, which gets the range of all weights.
    NotDescribed,
    /// An end has no training weight, and calibration met no such end of about its degree.
    ColdEnd,
    /// No known edge has about this value of the graph's edge attribute at this position. The time comes last.
    EdgeAttribute(u32),
    /// An end has no training weight, and its value of the graph's node attribute at this position
    /// lies far from those of all nodes that have one.
    NodeAttribute(u32),
    /// The blanks lie in one part of the rows, and the errors drift along the rows.
    RowOrder,
    /// Too few calibration edges can be seen as this pair is.
    TooFewAlike,
    /// It lies further ahead than the history can show the errors for.
    Horizon,
}

/// A [`Guarantee`], with the cause where there is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// See [`Guarantee::Exact`].
    Exact,
    /// See [`Guarantee::Approximate`].
    Approximate,
    /// See [`Guarantee::None`].
    Doubtful(Doubt),
}

impl Standing {
    /// The guarantee.
    pub fn guarantee(self) -> Guarantee {
        match self {
            Self::Exact => Guarantee::Exact,
            Self::Approximate => Guarantee::Approximate,
            Self::Doubtful(_) => Guarantee::None,
        }
    }

    /// The cause, if there is no guarantee.
    pub fn doubt(self) -> Option<Doubt> {
        if let Self::Doubtful(doubt) = self { Some(doubt) } else { None }
    }
}
