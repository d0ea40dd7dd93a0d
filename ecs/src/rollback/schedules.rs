//! Rolling back what a schedule keeps: last runs, readers' cursors and `Local`s.

use core::ptr;

use crate::access::{Mode, Traits, Use};
use crate::diagnose::refuse;
use crate::rewindable::{Digest, Rollback};
use crate::schedule::{Node, Planned, Progress, ScheduleState};

/// Refuses a schedule in which a system's `Local` would silently stay as it is.
#[track_caller]
pub const fn check_locals(mut nodes: &[Node]) {
    while let [node, rest @ ..] = nodes {
        if let Some(routine) = node.step.routine()
            && !routine.contents.is_declared()
        {
            let advice = "` has a plain `Local<T>`, in a schedule that is rolled back: write \
                          `Local<T, Restored>`, or `Local<T, Skipped>` for scratch space";
            refuse(&[&["the system `", node.step.name, advice]]);
        }
        nodes = rest;
    }
}

impl<S: Planned> Rollback for ScheduleState<S> {
    fn duplicate(&self) -> Self {
        let mut copy = Self::default();
        copy.assign(self);
        copy
    }

    fn assign(&mut self, source: &Self) {
        // SAFETY: both are of `S`.
        unsafe { assign(&mut self.0, &source.0) };
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        add_progress(&self.0, digest);
    }
}

/// # Safety
///
/// Both are of one schedule.
unsafe fn assign(target: &mut Progress, source: &Progress) {
    target.next = source.next;
    for ((node, target), source) in source.nodes.iter().zip(&mut target.states).zip(&source.states)
    {
        target.last_run = source.last_run;
        if let (Some(routine), Some(target), Some(source)) =
            (node.step.routine(), target.params.as_deref_mut(), source.params.as_deref())
        {
            let (target, source) = (ptr::from_mut(target).cast(), ptr::from_ref(source).cast());
            // SAFETY: both are states of this routine, which has such a value at the offset.
            routine.contents.for_each(0, &mut |offset, cast| unsafe {
                (*cast.at(target, offset)).assign_any(&*cast.at(source, offset));
            });
        }
    }
}

fn add_progress(progress: &Progress, digest: &mut Digest<'_>) {
    progress.next.digest(digest);
    for (node, state) in progress.nodes.iter().zip(&progress.states) {
        let Some(routine) = node.step.routine() else { continue };
        if let Some(params) = state.params.as_deref() {
            // SAFETY: it is a state of this routine, which has such a value at the offset.
            routine.contents.for_each(0, &mut |offset, cast| unsafe {
                (*cast.at(ptr::from_ref(params).cast(), offset)).add_to(digest);
            });
        }
        if node.has(Traits::READS_MARKS) {
            for position in 0..routine.access.len() {
                if let Use::Component(component, Mode::Marks) = routine.access.get(position).what {
                    add_news(component, state.last_run, digest);
                }
            }
        }
    }
}

/// Adds which values are new or changed to a system. That is all it can observe of the marks, and
/// unlike their ticks it does not depend on how often other schedules have run.
fn add_news(component: usize, last_run: u64, digest: &mut Digest<'_>) {
    let world = digest.world;
    let (Some(column), Some(Some(_))) =
        (world.columns.get(component), world.copiers.get(component))
    else {
        return;
    };
    let since = if last_run < world.tick { last_run } else { 0 };
    for news in column.occupied_blocks().filter_map(|block| column.news(block, since)) {
        news.digest(digest);
    }
}
