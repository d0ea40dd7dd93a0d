//! What a library needs beyond [`group!`](crate::group!) and [`systems!`](crate::systems!).

pub use crate::schedule::Standalone;
