//! The rules for the lists of a world or a group.
//!
//! What breaks a rule is reported and taken out, so that the rest expands and its uses do not fail.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

use super::model::{Declaration, Entry, Observer, Role};
use crate::attributes::keep_harmless;
use crate::errors::{Errors, given_twice};
use crate::repeated;
use crate::tokens::{at, display, located};

pub fn validate(declaration: &mut Declaration, errors: &mut Errors) {
    super::rollback::validate(declaration, errors);
    declaration.watch = crate::rollback::take_mark("watch", &mut declaration.attributes, errors);
    let Declaration {
        ecs,
        attributes,
        components,
        resources,
        events,
        groups,
        links,
        states,
        observers,
        ..
    } = declaration;
    keep_harmless(attributes, errors);
    for list in [&mut *components, events, groups, links] {
        only_resources_have_values(list, errors);
    }
    one_source_for_each_resource(resources, errors);
    data_takes_no_arguments(resources, errors);
    event_attributes_parse(events, errors);
    for (list, noun, allowed) in [
        (&mut *components, "component", &["rollback"][..]),
        (&mut *resources, "resource", &["data", "track", "rollback"]),
        (&mut *states, "state", &["within", "rollback"]),
        (events, "event", &["keep", "bubble", "rollback"]),
        (links, "link", &["rollback"]),
        (groups, "group", &["rollback"]),
    ] {
        attributes_are_known(list, noun, allowed, errors);
        nothing_is_listed_twice(list, noun, errors);
        for entry in list {
            attributes_are_given_once(entry, allowed, errors);
            repeated::check(&entry.ty, errors);
        }
    }
    observers_are_listed_once(observers, errors);
    for state in states.iter_mut() {
        if let Some(argument) = state.argument.take() {
            errors.add(
                argument,
                "a state is not passed to `new`: give it a `Default`, or list it as `Type = value`",
            );
        }
        if let Some(pattern) = state.within() {
            errors.take(pattern);
        }
    }
    let wrapped = |entry: &Entry, wrapper: TokenStream, role| {
        let (wrapper, inner) = (located(quote!(#ecs::#wrapper), at(&entry.ty)), &entry.ty);
        let ty = Type::Verbatim(quote_spanned!(at(inner)=> #wrapper<#inner>));
        Entry { attributes: entry.attributes.clone(), argument: None, ty, value: None, role }
    };
    components.extend(
        links
            .iter()
            .map(|link| wrapped(link, quote!(relation::Links), Role::Link(link.ty.clone().into()))),
    );
    for (position, state) in states.iter().enumerate() {
        components.push(wrapped(state, quote!(state::DespawnOnExit), Role::State(position)));
        resources.push(wrapped(state, quote!(state::State), Role::State(position)));
    }
}

pub fn mend_world(world: &mut Declaration, errors: &mut Errors) {
    if let Some(name) = world.world.take() {
        errors.add(name, "only a group needs a name for its world: remove `for`");
    }
}

fn observers_are_listed_once(observers: &mut [Observer], errors: &mut Errors) {
    let mut seen = HashSet::new();
    for Observer { attributes, path } in observers {
        for attribute in attributes.extract_if(.., |attribute| !attribute.path().is_ident("cfg")) {
            if !attribute.path().is_ident("doc") {
                errors.add(attribute, "an observer takes only `cfg` or a doc comment");
            }
        }
        if !seen.insert((display(path), quote!(#(#attributes)*).to_string())) {
            errors.add(
                &*path,
                format!("the observer `{}` is listed twice: remove one", display(path)),
            );
        }
    }
}

pub fn mend_group(group: &mut Declaration, errors: &mut Errors) {
    if let Some(world) = &group.world {
        group.components.iter().for_each(|entry| repeated::refuse_world(&entry.ty, world, errors));
    }
    for entry in group.groups.drain(..) {
        errors.add(entry.ty, "a group cannot include another: list both in the world");
    }
    for entry in group.resources.extract_if(.., |entry| entry.argument.is_some()) {
        errors.add(
            entry.argument,
            "a group has no constructor: use `Default`, `= value` or an `Option`",
        );
    }
}

fn only_resources_have_values(list: &mut [Entry], errors: &mut Errors) {
    for entry in list {
        if let Some(argument) = entry.argument.take() {
            errors.add(argument, "only a resource can be passed to `new`: list the type alone");
        }
        if let Some(value) = entry.value.take() {
            errors.add(value, "only a resource has a starting value: list the type alone");
        }
    }
}

fn one_source_for_each_resource(resources: &mut [Entry], errors: &mut Errors) {
    for entry in resources.iter_mut().filter(|entry| entry.argument.is_some()) {
        if let Some(value) = entry.value.take() {
            errors.add(
                value,
                "this resource is passed to `new`: remove either its name or its value",
            );
        }
    }
}

fn data_takes_no_arguments(resources: &[Entry], errors: &mut Errors) {
    let marks = resources.iter().flat_map(|entry| entry.attributes_named("data"));
    for mark in marks.filter(|mark| mark.meta.require_path_only().is_err()) {
        errors.add(mark, "`#[data]` takes no arguments here: put them on the type's declaration");
    }
}

fn event_attributes_parse(events: &[Entry], errors: &mut Errors) {
    for keep in events.iter().filter_map(Entry::keep) {
        errors.take(keep);
    }
    for relation in events.iter().filter_map(Entry::bubble) {
        errors.take(relation);
    }
}

fn attributes_are_known(list: &[Entry], noun: &str, allowed: &[&str], errors: &mut Errors) {
    let expected: String = allowed.iter().map(|name| format!(", `{name}`")).collect();
    for attribute in list.iter().flat_map(|entry| &entry.attributes) {
        if !["cfg", "doc"].iter().chain(allowed).any(|name| attribute.path().is_ident(name)) {
            let name = display(attribute.path());
            errors.add(attribute, format!("unknown attribute `{name}` on this {noun}: expected `cfg`{expected} or a doc comment"));
        }
    }
}

fn attributes_are_given_once(entry: &Entry, names: &[&str], errors: &mut Errors) {
    for attribute in names.iter().flat_map(|name| entry.attributes_named(name).skip(1)) {
        errors.push(given_twice(attribute.path()));
    }
}

/// Catches repeats that are spelt alike. The compiler catches the rest as conflicting impls.
fn nothing_is_listed_twice(list: &mut Vec<Entry>, noun: &str, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for entry in
        list.extract_if(.., |entry| !seen.insert((display(&entry.ty), entry.cfg().to_string())))
    {
        errors.add(
            &entry.ty,
            format!("the {noun} `{}` is listed twice: remove one", display(&entry.ty)),
        );
    }
}
