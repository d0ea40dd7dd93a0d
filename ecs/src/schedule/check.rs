//! The rules that a schedule's steps must keep, enforced in const code.

use super::plan::Routine;
use super::step::{Action, Step};
use crate::access::{Access, Mode, Traits, Use, clash_between};
use crate::schema::{check_access, refuse, spell};
use crate::storage::WorldInfo;
use crate::system::Returns;

/// Fails the build if the step, or one inside it, breaks a rule.
#[track_caller]
pub const fn check_step(step: &Step, world: &WorldInfo) {
    match step.action {
        Action::System(routine) => check_system(step, routine, world),
        Action::Condition(routine) => check_condition(step, routine, world),
        _ => {}
    }
    check_steps(step.inside, world);
    if let Some(splice) = step.splice {
        check_steps(splice.steps, world);
    }
    let mut parts = if let Action::Combine(_) = step.action { step.inside } else { &[] };
    while let [part, rest @ ..] = parts {
        if matches!(part.routine(), Some(routine) if routine.access.has(Traits::EXCLUSIVE)) {
            refuse(&[&[
                "the condition `",
                part.name,
                "` takes `Exclusive`: give it a `run_if` of its own",
            ]]);
        }
        parts = rest;
    }
    if matches!(step.action, Action::Fuse) {
        check_fused(step.inside, world);
    }
}

#[track_caller]
pub(super) const fn check_steps(mut steps: &[Step], world: &WorldInfo) {
    while let [step, rest @ ..] = steps {
        check_step(step, world);
        steps = rest;
    }
}

/// Checks the conditions of a `{ .. }`. Returns its steps, to be checked where each is written.
#[track_caller]
pub const fn check_block(mut step: &Step, world: &WorldInfo) -> &'static [Step] {
    loop {
        step = match (step.action, step.inside) {
            (Action::Condition(routine), [inner, ..]) => {
                check_condition(step, routine, world);
                inner
            }
            (Action::When, [test, inner, ..]) => {
                check_step(test, world);
                inner
            }
            (_, [_, head]) if head.repeats() => head,
            (_, steps) => return steps,
        };
    }
}

#[track_caller]
const fn check_system(step: &Step, routine: &Routine, world: &WorldInfo) {
    let subject = ["system `", step.name, "`"];
    check_access(&subject, routine.access, world);
    if matches!(routine.returns, Returns::Verdict) {
        refuse(&[&subject, &[" returns `bool`, as a condition does: use it in `run_if`"]]);
    }
    if step.batch.is_some() {
        check_tiled(&subject, routine, "`parallel`");
        check_parallel(&subject, routine.access, world);
    }
}

#[track_caller]
const fn check_condition(step: &Step, routine: &Routine, world: &WorldInfo) {
    let subject = ["system `", step.name, "`"];
    check_access(&subject, routine.access, world);
    if !matches!(routine.returns, Returns::Verdict) {
        refuse(&[&subject, &[" is used in `run_if`, so it must return `bool`"]]);
    }
    if routine.access.has(Traits::PER_ENTITY) {
        refuse(&[&subject, &[" is used in `run_if`, so it runs once: take a `Query` instead"]]);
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
        let reason = " cannot stop at the first error: return nothing, and send an event instead";
        refuse(&[subject, &[" returns a `Result`, but ", keyword, reason]]);
    }
}

/// Checks each member alone, and then against those before it.
#[track_caller]
const fn check_fused(mut members: &[Step], world: &WorldInfo) {
    let all = members;
    while let [member, later @ ..] = members
        && let Some(routine) = member.routine()
    {
        check_tiled(&["system `", member.name, "`"], routine, "`fuse`");
        let mut earlier = all.split_at(all.len() - members.len()).0;
        while let [first, rest @ ..] = earlier {
            check_fused_pair(first, member, world);
            earlier = rest;
        }
        members = later;
    }
}

#[track_caller]
const fn check_fused_pair(first: &Step, second: &Step, world: &WorldInfo) {
    if let (Some(a), Some(b)) = (first.routine(), second.routine())
        && let Some(clash) = clash_between(a.access, b.access)
    {
        refuse(&[
            &["fusing `", first.name, "` and `", second.name, "` could change the result: "],
            &["the first has "],
            &spell(clash.first.what, world),
            &[" and the second "],
            &spell(clash.second.what, world),
            &[", and these can meet across entities, so move one out of the `fuse`"],
        ]);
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
            Use::Ids => Some(": take `ParCommands`, which gives no ids"),
            Use::Component(_, Mode::Write) if in_query => {
                Some(" in a `Query`: write only its own entity")
            }
            Use::Component(component, Mode::Marks) if in_query && writes(access, component) => {
                Some(" in a `Query` while it writes that component: split it into two systems")
            }
            Use::Component(_, Mode::Restructure) => {
                Some(": insert and remove through `ParCommands`")
            }
            Use::WriteResource(_) | Use::Take(_) | Use::Local | Use::Context => {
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
                &[": make it so, or remove `.parallel()`"],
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
