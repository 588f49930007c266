//! A typed, columnar table with gaps.
//!
//! Every source of data becomes a [`Table`] before anything asks what its columns mean, and answers
//! leave as one. A [`Column`] is a name and its [`Values`]: text, categories, whole numbers, numbers
//! or dates.
//!
//! ```
//! use edgecp_table::{Column, Table};
//!
//! let table = Table::new([
//!     Column::integers("source", [1, 2]),
//!     Column::text("target", ["b", "c"]),
//!     Column::numbers("weight", [Some(1.5), None]),
//! ])?;
//! let weights = &table.column("weight").unwrap().values;
//! assert_eq!((table.row_count(), weights.cell(0), weights.is_gap(1)), (2, "1.5".into(), true));
//! # Ok::<(), edgecp_table::Error>(())
//! ```

#[cfg(feature = "arrow")]
mod arrow;
mod categories;
mod dates;
mod numbering;
mod places;
mod table;
mod texts;
mod values;

pub use categories::Categories;
pub use dates::{date_at, seconds_since_1970};
pub use jiff::civil::DateTime;
pub use places::{Place, Places};
pub use table::{Column, Error, Table};
pub use texts::Texts;
pub use values::Values;
