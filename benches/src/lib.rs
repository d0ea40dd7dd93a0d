//! The comparison's workloads on `ecs`, through its public interface only.
#![forbid(unsafe_code)]

mod subject;

use ecs_bench_harness::{Contender, Role};

use crate::subject::Subject;

/// `ecs`, followed by the other libraries in this build.
pub fn contenders() -> Vec<Contender> {
    let mut contenders = vec![
        Contender::new::<Subject<false>>("ecs", Role::Subject),
        Contender::new::<Subject<true>>("ecs (for loop)", Role::SubjectForLoop),
    ];
    contenders.extend(ecs_bench_peers::contenders());
    contenders
}
