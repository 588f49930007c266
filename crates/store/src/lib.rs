//! Files that are written whole or not at all, and stored values that are distrusted.
//!
//! A [`Destination`] is checked before the work starts, and replaced in one step when it ends. An
//! [`Envelope`] wraps a value's bincode in a signature, a version, a length and a checksum.
//!
//! ```
//! use edgecp_store::{Envelope, Error};
//!
//! let envelope = Envelope { signature: *b"EXAMPLE\0", version: 1 };
//! let bytes = envelope.seal(&vec![1.5f64, 2.5])?;
//! assert_eq!(envelope.open::<Vec<f64>>(&bytes[..])?, [1.5, 2.5]);
//! assert!(matches!(envelope.open::<Vec<f64>>(&bytes[..30]), Err(Error::Truncated)));
//! # Ok::<(), Error>(())
//! ```

mod destination;
mod envelope;

pub use destination::Destination;
pub use envelope::{Envelope, Error, Payload};
