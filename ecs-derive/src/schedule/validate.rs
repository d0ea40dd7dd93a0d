//! The rules for steps that their syntax shows. The library checks those that need types.

use std::collections::HashSet;

use syn::Ident;

use super::condition::Condition;
use super::model::{Action, Declaration, Step};
use crate::attributes::keep_harmless;
use crate::errors::Errors;
use crate::repeated;
use crate::tokens::display;

pub fn check(declaration: &mut Declaration, errors: &mut Errors) {
    keep_harmless(&mut declaration.attributes, errors);
    repeated::check(&declaration.world, errors);
    repeated::check(&declaration.context, errors);
    nothing_runs_itself(&declaration.name, &declaration.steps, errors);
    check_steps(&declaration.steps, &mut HashSet::new(), errors);
}

fn check_steps(steps: &[Step], earlier: &mut HashSet<String>, errors: &mut Errors) {
    for step in steps {
        attributes_are_cfg(step, errors);
        paths_can_be_repeated(step, errors);
        after_names_an_earlier_step(step, earlier, errors);
        parallel_has_entities_to_split(step, errors);
        fuse_holds_plain_systems(step, errors);
        check_steps(step.inside(), earlier, errors);
        step.splices
            .iter()
            .for_each(|(_, inserted)| check_steps(std::slice::from_ref(inserted), earlier, errors));
        earlier.insert(step.name());
    }
}

fn nothing_runs_itself(name: &Ident, steps: &[Step], errors: &mut Errors) {
    for step in steps {
        if let Action::Nested(path) = &step.action
            && (path.path.is_ident(name) || path.path.is_ident("Self"))
        {
            errors.add(path, format!("`{name}` cannot run itself: call `run` in a loop instead"));
        }
        nothing_runs_itself(name, step.inside(), errors);
    }
}

fn attributes_are_cfg(step: &Step, errors: &mut Errors) {
    for attribute in step.attributes.iter().filter(|attribute| !attribute.path().is_ident("cfg")) {
        errors.add(attribute, "a step takes only `#[cfg]`");
    }
}

fn paths_can_be_repeated(step: &Step, errors: &mut Errors) {
    if let Action::System(path) | Action::Nested(path) = &step.action {
        repeated::check(path, errors);
    }
    for condition in step.conditions.iter().chain(&step.repeat) {
        if let Condition::Named(path) = condition {
            repeated::check(path, errors);
        }
    }
}

fn after_names_an_earlier_step(step: &Step, earlier: &HashSet<String>, errors: &mut Errors) {
    for path in step.after.iter().filter(|path| !earlier.contains(&display(path))) {
        let (target, name) = (display(path), step.name());
        errors.add(path, format!("`{target}` is not listed before `{name}`: steps run in written order, so list it first, spelt the same"));
    }
}

fn parallel_has_entities_to_split(step: &Step, errors: &mut Errors) {
    if let Some(parallel) = &step.parallel
        && !matches!(step.action, Action::System(_) | Action::Fuse(_))
    {
        errors.add(&parallel.word, "`parallel` applies to a per-entity system or a `fuse`");
    }
}

fn fuse_holds_plain_systems(step: &Step, errors: &mut Errors) {
    let Action::Fuse(members) = &step.action else { return };
    for member in members {
        let is_modified = !member.conditions.is_empty()
            || !member.after.is_empty()
            || member.parallel.is_some()
            || member.repeat.is_some();
        if is_modified || !matches!(member.action, Action::System(_)) {
            let message =
                "`fuse` holds only the names of per-entity systems: put modifiers after its braces";
            errors.push(syn::Error::new(member.span, message));
        }
    }
}
