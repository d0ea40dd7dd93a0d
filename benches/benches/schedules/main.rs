//! What a compile-time schedule buys: threads, cheap dispatch, fused passes and split fields.
#![forbid(unsafe_code)]

mod fields;
mod fusion;
mod overhead;
#[cfg(feature = "peers")]
mod overhead_in_bevy;
mod threads;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();

    threads::within_a_system(&mut criterion);
    threads::across_systems(&mut criterion);
    overhead::measure(&mut criterion);
    fusion::measure(&mut criterion);
    fields::measure(&mut criterion);
    criterion.final_summary();
}
