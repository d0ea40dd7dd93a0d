//! Running and timing frames.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

const BAR_WIDTH: usize = 30;

/// Calls `frame` so many times, and returns the mean time of a call.
///
/// Progress goes to standard error: a bar on a terminal, and otherwise a line for each tenth.
pub fn time_frames(frames: usize, mut frame: impl FnMut()) -> Duration {
    let is_terminal = stderr().is_terminal();
    let updates = if is_terminal { 100 } else { 10 };
    let mut total = Duration::ZERO;
    for done in 1..=frames {
        let start = Instant::now();
        frame();
        total += start.elapsed();

        if done * updates / frames != (done - 1) * updates / frames {
            let bar = "#".repeat(done * BAR_WIDTH / frames);
            let end = if is_terminal && done < frames { '\r' } else { '\n' };
            eprint!("[{bar:BAR_WIDTH$}] frame {done} of {frames}{end}");
        }
    }
    total.div_f64(frames.max(1) as f64)
}
