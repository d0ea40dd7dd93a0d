//! Timing that holds up on a noisy machine.

use std::time::{Duration, Instant};

/// Times one call.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Returns the mean time of `steps` calls, after one more that warms the caches.
pub fn time_warm(steps: u32, mut step: impl FnMut()) -> Duration {
    step();
    time(|| (0..steps).for_each(|_| step())) / steps
}

/// Returns the middle sample.
///
/// # Panics
/// If there are no samples.
pub fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort_unstable();
    samples[samples.len() / 2]
}

/// Samples each subject once a round, and returns each one's median in nanoseconds.
///
/// A slow spell of the machine then falls on all subjects alike, and leaves their ratios alone.
/// Each round starts one subject later than the one before.
pub fn interleaved_medians<T>(
    rounds: usize,
    subjects: &mut [T],
    mut sample: impl FnMut(&mut T) -> Duration,
) -> Vec<f64> {
    let mut samples = vec![Vec::with_capacity(rounds); subjects.len()];
    for round in 0..rounds {
        for turn in 0..subjects.len() {
            let index = (round + turn) % subjects.len();
            samples[index].push(sample(&mut subjects[index]));
        }
    }
    samples.into_iter().map(|samples| median(samples).as_secs_f64() * 1e9).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_does_not_move_a_median() {
        let mut subjects = [[2, 900, 1].into_iter(), [5, 7, 6].into_iter()];
        let medians = interleaved_medians(3, &mut subjects, |seconds| {
            Duration::from_secs(seconds.next().unwrap())
        });
        assert_eq!(medians, [2e9, 6e9]);
    }
}
