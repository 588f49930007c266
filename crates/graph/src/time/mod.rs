//! Graphs whose edges are observed at several times.

mod axis;
mod clock;
mod timeline;
mod value;

pub use clock::Clock;
pub use timeline::Timeline;
pub use value::Time;
