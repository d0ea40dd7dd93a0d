//! Pools to run on, and ways of steering the threads in them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, Once};
use std::thread;
use std::time::Duration;

use rayon::ThreadPoolBuilder;

pub const THREAD_COUNTS: [usize; 4] = [1, 2, 3, 8];

pub fn in_pool<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Runs `test` with at least two threads: from outside the global pool, then from inside others.
pub fn with_several_threads(test: impl Fn() + Sync) {
    static GLOBAL: Once = Once::new();
    GLOBAL.call_once(|| ThreadPoolBuilder::new().num_threads(4).build_global().unwrap());
    test();
    for threads in [2, 3, 8] {
        in_pool(threads, &test);
    }
}

/// A hash in which order matters.
pub fn mix(state: u64, value: u64) -> u64 {
    let product = (state.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 31
}

/// Sleeps in about one call of `one_in`, and not in the same calls from run to run.
pub fn dawdle(one_in: u64) {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let roll = mix(1, CALLS.fetch_add(1, Relaxed));
    if roll.is_multiple_of(one_in) {
        thread::sleep(Duration::from_micros(roll >> 56));
    }
}

/// Holds each thread that arrives until a second one has. So it is passed only by real overlap.
#[derive(Default)]
pub struct Meeting {
    arrivals: Mutex<usize>,
    arrived: Condvar,
}

impl Meeting {
    pub fn attend(&self) {
        // The limit turns a hang into a failure. A passing run never waits for it.
        const PATIENCE: Duration = Duration::from_secs(60);
        let mut arrivals = self.arrivals.lock().unwrap();
        *arrivals += 1;
        let complete = arrivals.next_multiple_of(2);
        self.arrived.notify_all();
        let waited = self.arrived.wait_timeout_while(arrivals, PATIENCE, |n| *n < complete);
        assert!(!waited.unwrap().1.timed_out(), "nothing ran beside this");
    }

    pub fn held(&self) -> usize {
        *self.arrivals.lock().unwrap() / 2
    }
}

/// Records when systems start and end, through a shared reference, which orders nothing.
#[derive(Default)]
pub struct Diary(Mutex<Vec<(&'static str, bool)>>);

impl Diary {
    /// Takes long enough for a system that wrongly runs beside this one to show.
    pub fn visit(&self, name: &'static str) {
        self.0.lock().unwrap().push((name, true));
        thread::sleep(Duration::from_millis(2));
        self.0.lock().unwrap().push((name, false));
    }

    #[track_caller]
    pub fn assert_one_by_one(&self, names: &[&str]) {
        let expected: Vec<_> = names.iter().flat_map(|&n| [(n, true), (n, false)]).collect();
        assert_eq!(*self.0.lock().unwrap(), expected);
    }
}
