//! The words by which every front end names a setting's choices.

use crate::{DateOrder, Decimal, Hiding, Repeats, Side};

/// Each choice with its name.
pub type Names<T> = &'static [(&'static str, T)];

/// For `combine`.
pub const REPEATS: Names<Repeats> =
    &[("sum", Repeats::Sum), ("mean", Repeats::Mean), ("min", Repeats::Min), ("max", Repeats::Max)];
/// For `node_side`.
pub const SIDES: Names<Side> = &[("source", Side::Source), ("target", Side::Target)];
/// For `decimal`.
pub const DECIMALS: Names<Decimal> = &[("point", Decimal::Point), ("comma", Decimal::Comma)];
/// For `date_order`.
pub const DATE_ORDERS: Names<DateOrder> =
    &[("dmy", DateOrder::DayFirst), ("mdy", DateOrder::MonthFirst)];
/// For `blank`.
pub const HIDINGS: Names<Hiding> = &[
    ("random", Hiding::Random),
    ("nodes", Hiding::Nodes),
    ("hubs", Hiding::Hubs),
    ("leaves", Hiding::Leaves),
    ("region", Hiding::Region),
];
