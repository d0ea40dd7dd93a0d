//! Code that the examples share.

mod canvas;
mod checksum;
mod flags;
mod progress;

pub use canvas::{Canvas, PngFile, rainbow};
pub use checksum::Checksum;
pub use flags::{count_up_to, exit_code};
pub use progress::time_frames;
