//! The rules that a schedule's steps must keep, enforced in const code.

use super::routine::Routine;
use super::step::{Action, Step};
use crate::access::{Access, Mode, Traits, Use, clash_between};
use crate::diagnose::{check_access, refuse, spell};
use crate::storage::WorldInfo;
use crate::system::Returns;

/// Fails the build if the step, or one inside it, breaks a rule.
#[track_caller]
pub const fn check_step(step: &Step, world: &WorldInfo) {
    let subject = ["system `", step.name, "`"];
    if let Some(routine) = step.routine() {
        check_access(&subject, routine.access, world);
    }
    let mut inside = step.inside;
    while let [inner, rest @ ..] = inside {
        check_step(inner, world);
        inside = rest;
    }
    match step.action {
        Action::System(routine) => {
            if matches!(routine.returns, Returns::Verdict) {
                refuse(&[&subject, &[" returns `bool`, as a condition does: use it in `run_if`"]]);
            }
            if step.batch.is_some() {
                check_tiled(&subject, routine, "`parallel`");
                check_parallel(&subject, routine.access, world);
            }
        }
        Action::Condition(routine) => {
            if !matches!(routine.returns, Returns::Verdict) {
                refuse(&[&subject, &[" is used in `run_if`, so it must return `bool`"]]);
            }
            if routine.access.has(Traits::PER_ENTITY) {
                refuse(&[
                    &subject,
                    &[" is used in `run_if`, so it runs once: take a `Query` instead"],
                ]);
            }
        }
        Action::Fuse => check_fused(step.inside, world),
        Action::Group | Action::Flush => {}
    }
}

/// The rules for a system that is run over one range of entities at a time.
#[track_caller]
const fn check_tiled(subject: &[&str], routine: &Routine, keyword: &str) {
    if !routine.access.has(Traits::PER_ENTITY) {
        let advice =
            " needs a per-entity system: take components directly, as in `fn f(a: &mut A)`";
        refuse(&[subject, &[" runs once, but ", keyword, advice]]);
    }
    if !matches!(routine.returns, Returns::Nothing) {
        let reason = " could not stop where a plain run would: return nothing";
        refuse(&[subject, &[" may fail, and ", keyword, reason]]);
    }
}

#[track_caller]
const fn check_fused(mut members: &[Step], world: &WorldInfo) {
    while let [first, later @ ..] = members
        && let Some(routine) = first.routine()
    {
        check_tiled(&["system `", first.name, "`"], routine, "`fuse`");
        let mut others = later;
        while let [second, rest @ ..] = others
            && let Some(other) = second.routine()
        {
            if let Some(clash) = clash_between(routine.access, other.access) {
                refuse(&[
                    &[
                        "fusing `",
                        first.name,
                        "` and `",
                        second.name,
                        "` could change the result: ",
                    ],
                    &["the first has "],
                    &spell(clash.first.what, world),
                    &[" and the second "],
                    &spell(clash.second.what, world),
                    &[", beyond the entity that they are called for. Move one out of the `fuse`"],
                ]);
            }
            others = rest;
        }
        members = later;
    }
}

/// The rules for a system whose calls run side by side.
#[track_caller]
const fn check_parallel(subject: &[&str], access: &Access, world: &WorldInfo) {
    let mut position = 0;
    while position < access.len() {
        let placed = access.get(position);
        let in_query = placed.query.is_some();
        let problem = match placed.what {
            Use::Ids => Some(": take `Deferred`, which gives no ids"),
            Use::Component(_, Mode::Write) if in_query => {
                Some(" in a `Query`: write only its own entity")
            }
            Use::Component(component, Mode::Marks) if in_query && writes(access, component) => {
                Some(" in a `Query` while it writes that component")
            }
            Use::Component(_, Mode::Restructure)
            | Use::WriteResource(_)
            | Use::Local
            | Use::Context => {
                Some(", which threads cannot share: send events, or use `Query::par` and `fold`")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            let spelled = spell(placed.what, world);
            refuse(&[subject, &[" is `parallel`, so it cannot take "], &spelled, &[problem]]);
        }
        if let Some(name) = world.thread_bound(placed.what) {
            refuse(&[
                subject,
                &[" is `parallel`, but can reach `", name, "`, which is not `Send` and `Sync`"],
            ]);
        }
        position += 1;
    }
}

const fn writes(access: &Access, component: usize) -> bool {
    let mut position = 0;
    while position < access.len() {
        if matches!(access.get(position).what, Use::Component(index, Mode::Write) if index == component)
        {
            return true;
        }
        position += 1;
    }
    false
}
