//! Which attributes of a component go together.

use syn::{Attribute, Data, DeriveInput, Fields, Meta};

use super::model::{Component, fields};
use crate::errors::Errors;
use crate::repeated;
use crate::tokens::display;

pub fn check(component: &Component<'_>, errors: &mut Errors) {
    soa_has_named_fields(component, errors);
    soa_needs_no_reference(component, errors);
    soa_fields_can_be_repeated(component, errors);
    relation_has_one_target(component, errors);
    relation_words_need_a_relation(component, errors);
}

fn soa_has_named_fields(component: &Component<'_>, errors: &mut Errors) {
    let Some(soa) = &component.options.soa else { return };
    let has_named_fields = matches!(
        &component.input.data,
        Data::Struct(data) if matches!(data.fields, Fields::Named(_)) && !data.fields.is_empty()
    );
    if !has_named_fields {
        errors.add(soa, "`soa` needs a struct with named fields");
    }
    if let Some(attribute) = packed(component.input) {
        errors.add(attribute, "`soa` needs aligned fields: remove `packed`");
    }
}

/// The attribute that makes the type packed.
pub fn packed(input: &DeriveInput) -> Option<&Attribute> {
    input.attrs.iter().find(|attribute| {
        matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("repr") && list.tokens.to_string().contains("packed"))
    })
}

fn soa_fields_can_be_repeated(component: &Component<'_>, errors: &mut Errors) {
    if component.options.soa.is_some() {
        repeated::check_bounds(&component.input.generics, errors);
        for (_, field) in fields(component.input) {
            repeated::check(&field.ty, errors);
            repeated::refuse_self(&field.ty, &component.input.ident, errors);
        }
    }
}

fn soa_needs_no_reference(component: &Component<'_>, errors: &mut Errors) {
    let options = &component.options;
    if options.soa.is_none() {
        return;
    }
    for word in
        [&options.sparse, &options.hooks, &options.index, &options.relation].into_iter().flatten()
    {
        let problem = "needs the value in one piece, and `soa` splits it: remove one of the two";
        errors.add(word, format!("`{}` {problem}", display(word)));
    }
}

fn relation_has_one_target(component: &Component<'_>, errors: &mut Errors) {
    if let Some(relation) = &component.options.relation
        && component.target().is_none()
    {
        let message = "a relation is a struct with one `Entity` field, or with one marked `#[component(target)]`";
        errors.add(relation, message);
    }
}

fn relation_words_need_a_relation(component: &Component<'_>, errors: &mut Errors) {
    if component.options.relation.is_some() {
        return;
    }
    let options = &component.options;
    for flag in [&options.cascade, &options.cycles, &options.one_to_one].into_iter().flatten() {
        let word = display(flag);
        errors.add(
            flag,
            format!("`{word}` applies to a relation: write `#[component(relation, {word})]`"),
        );
    }
    for (_, field) in &component.marked_targets {
        errors.add(field, "only a relation has a target: add `#[component(relation)]` to the type");
    }
}
