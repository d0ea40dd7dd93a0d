//! The compile errors that const evaluation raises.

use crate::access::{Access, Clash, Mode, Traits, Use, clash_within};
use crate::component::{Component, Misuse, Need};
use crate::storage::{Observer, WorldInfo};

/// Fails the build with the parts joined into one message.
#[track_caller]
pub(crate) const fn refuse(parts: &[&[&str]]) -> ! {
    let mut text = [0; 2048];
    let (mut len, mut phrase) = (0, 0);
    while phrase < parts.len() {
        let mut words = parts[phrase];
        while let [word, rest @ ..] = words {
            if len + word.len() <= text.len() {
                let (_, unused) = text.split_at_mut(len);
                unused.split_at_mut(word.len()).0.copy_from_slice(word.as_bytes());
                len += word.len();
            }
            words = rest;
        }
        phrase += 1;
    }
    match str::from_utf8(text.split_at(len).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

/// A use as its author would have written it.
pub(crate) const fn spell(what: Use, world: &WorldInfo) -> [&'static str; 3] {
    match what {
        Use::Component(index, mode) => {
            let (before, after) = match mode {
                Mode::Read => ("`&", "`"),
                Mode::Write => ("`&mut ", "`"),
                Mode::With => ("`With<", ">`"),
                Mode::Without => ("`Without<", ">`"),
                Mode::Marks => ("a change filter on `", "`"),
                Mode::Structure => ("the index, links or removals of `", "`"),
                Mode::Restructure => ("`ViewMut<", ">`"),
            };
            [before, world.components[index].name, after]
        }
        Use::ReadShared(index) => ["read access to `", world.shared[index].name, "`"],
        Use::WriteResource(index) => ["`ResMut<", world.shared[index].name, ">`"],
        Use::SharedMarks(index) => ["`ResRef<", world.shared[index].name, ">`"],
        Use::Take(index) => ["`EventDrain<", world.shared[index].name, ">`"],
        Use::Send(index) => ["`EventWriter<", world.shared[index].name, ">`"],
        Use::Entity => ["`Entity`", "", ""],
        Use::Local => ["a `Local`, `EventReader` or `RemovedComponents`", "", ""],
        Use::Queue => ["commands", "", ""],
        Use::Ids => ["`Commands`", "", ""],
        Use::Context => ["`RunContext`", "", ""],
        Use::Trigger(_) => ["`On`", "", ""],
        Use::World => ["`Exclusive`", "", ""],
    }
}

/// Refuses a call that needs of `T` what its attributes rule out.
#[track_caller]
pub(crate) const fn require<T: Component>(need: Need) {
    check_call(need.unmet_by::<T>());
}

/// Refuses a call that makes this mistake.
#[track_caller]
pub(crate) const fn check_call(misuse: Option<Misuse>) {
    if let Some(Misuse(words)) = misuse {
        refuse(&[&["this call "], &words]);
    }
}

/// Refuses a system, query or hook whose uses are mistaken or conflict. `subject` says which it is.
#[track_caller]
pub(crate) const fn check_access(subject: &[&str], access: &Access, world: &WorldInfo) {
    if access.has(Traits::TRIGGERED) {
        refuse(&[
            subject,
            &[" takes `On`, as an observer does: list it under `observers` in the `world!`"],
        ]);
    }
    check_uses(subject, access, world);
}

#[track_caller]
const fn check_uses(subject: &[&str], access: &Access, world: &WorldInfo) {
    if let Some(Misuse(words)) = access.misuse() {
        refuse(&[subject, &[" "], &words]);
    }
    // A step that is skipped is no barrier, so it cannot have the world to itself.
    if access.has(Traits::EXCLUSIVE) && access.has(Traits::ALWAYS_CALLED) {
        refuse(&[subject, &[" is called even when it is skipped, so it cannot take `Exclusive`"]]);
    }
    let mut position = 0;
    while (access.has(Traits::VIEWS) || access.has(Traits::READS_MARKS)) && position < access.len()
    {
        if let Use::SharedMarks(index) = access.get(position).what
            && !world.shared[index].is_tracked
        {
            let name = world.shared[index].name;
            refuse(&[
                subject,
                &[
                    " watches for changes to `",
                    name,
                    "`, which is not tracked: list it with `#[track]`",
                ],
            ]);
        }
        if let Use::Component(index, Mode::Restructure) = access.get(position).what
            && let [observer, ..] = world.components[index].observers
        {
            let name = world.components[index].name;
            let advice = "` observes: use `Commands` instead";
            refuse(&[
                subject,
                &[" takes a `ViewMut` of `", name, "`, which `", observer.name, advice],
            ]);
        }
        position += 1;
    }
    if let Some(clash) = clash_within(access) {
        let (first, second) = (spell(clash.first.what, world), spell(clash.second.what, world));
        refuse(&[
            subject,
            &[" asks for both "],
            &first,
            &[" and "],
            &second,
            &[": ", remedy(&clash)],
        ]);
    }
}

const fn remedy(clash: &Clash) -> &'static str {
    match (clash.first.what, clash.second.what) {
        (Use::World, _) | (_, Use::World) => "reach everything through `Exclusive` instead",
        (Use::Component(_, Mode::Restructure), _) | (_, Use::Component(_, Mode::Restructure)) => {
            "a view needs its column to itself, so use the view alone, or `Commands`"
        }
        (Use::Component(..), _) if !clash.is_in_one_query() => {
            "one entity could match both, so keep them apart with `With` and `Without`, or use one query"
        }
        (Use::Take(_), _) | (_, Use::Take(_)) => "take the events in a system of its own",
        (Use::Send(_), Use::ReadShared(_)) | (Use::ReadShared(_), Use::Send(_)) => {
            "read and send in two systems"
        }
        (Use::Context, _) | (Use::Send(_), Use::Send(_)) => "keep only one",
        _ => "keep only one, since write access can read too",
    }
}

/// Refuses a bundle that has a component twice.
#[track_caller]
pub(crate) const fn check_bundle(access: &Access, world: &WorldInfo) {
    if let Some(clash) = clash_within(access)
        && let Use::Component(index, _) = clash.first.what
    {
        let name = world.components[index].name;
        refuse(&[&[
            "this bundle has `",
            name,
            "` twice: an entity holds one of each, so remove one",
        ]]);
    }
}

#[track_caller]
const fn check_observer(Observer { name, access, .. }: &Observer, world: &WorldInfo) {
    let subject = ["the observer `", name, "`"];
    match access.triggers().1 {
        0 => refuse(&[
            &subject,
            &[
                " does not say what it observes: give it a parameter `On<Event>` or `On<Add, Component>`",
            ],
        ]),
        1 => check_uses(&subject, access, world),
        _ => refuse(&[&subject, &[" takes `On` twice: write one observer for each"]]),
    }
    let mut position = 0;
    while position < access.len() {
        let what = access.get(position).what;
        let advice = match what {
            Use::Component(_, Mode::Restructure) | Use::World => {
                Some(": change the world through `Commands`")
            }
            Use::Local | Use::Context | Use::SharedMarks(_) | Use::Component(_, Mode::Marks) => {
                Some(", since it belongs to no schedule: keep what it needs in a resource")
            }
            _ => None,
        };
        if let Some(advice) = advice {
            refuse(&[&subject, &[" cannot take "], &spell(what, world), &[advice]]);
        }
        position += 1;
    }
}

/// Refuses a world in which a hook or an observer asks for what it cannot have.
#[track_caller]
pub const fn check_reactions(world: &WorldInfo) {
    let mut observers = world.observers;
    while let [observer, rest @ ..] = observers {
        check_observer(observer, world);
        observers = rest;
    }
    let mut component = 0;
    while component < world.components.len() {
        let info = &world.components[component];
        if let Some(wiring) = info.wiring
            && let Some(hook) = wiring.hook
        {
            let subject = ["the `Hooks` of `", info.name, "`"];
            check_access(&subject, hook.access, world);
            if hook.access.has(Traits::SINGLE) {
                refuse(&[
                    &subject,
                    &[" cannot take a `Single`, since a hook is never skipped: take a `Query`"],
                ]);
            }
            let mut position = 0;
            while position < hook.access.len() {
                let placed = hook.access.get(position);
                let allowed = match placed.what {
                    Use::Component(index, Mode::Write) if index == component => false,
                    Use::Component(_, Mode::Restructure)
                    | Use::Local
                    | Use::SharedMarks(_)
                    | Use::Context
                    | Use::World => false,
                    Use::Component(_, Mode::Structure) => true,
                    Use::Component(..) | Use::Entity => placed.query.is_some(),
                    _ => true,
                };
                if !allowed {
                    let advice = ": a hook takes resources, event writers, commands, lookups, and \
                                  queries that do not write its own component";
                    refuse(&[&subject, &[" cannot take "], &spell(placed.what, world), &[advice]]);
                }
                position += 1;
            }
        }
        component += 1;
    }
}
