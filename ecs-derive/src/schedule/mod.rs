//! `schedule!` and `systems!`, which list steps in the same way.

mod condition;
mod expand;
mod model;
mod steps;
mod validate;

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;
use crate::{Expansion, rollback};
use model::Declaration;

pub fn schedule(input: TokenStream) -> Expansion {
    let (mut declaration, mut errors): (Declaration, _) = (syn::parse2(input)?, Errors::default());
    if let Some(clause) = declaration.where_clause.take() {
        errors.add(clause, "a schedule is for one world: use `systems!` for a set that names none");
    }
    let rollback = rollback::take_mark("rollback", &mut declaration.attributes, &mut errors)
        .then(|| rollback::schedule(&declaration.ecs, &declaration.name));
    validate(&mut declaration, &mut errors);
    let schedule = expand::schedule(&declaration);
    Ok(quote!(#errors #schedule #rollback))
}

pub fn systems(input: TokenStream) -> Expansion {
    let (mut declaration, mut errors): (Declaration, _) = (syn::parse2(input)?, Errors::default());
    let world = &declaration.world;
    let parameter = syn::parse2(quote!(#world)).map_err(|_| {
        syn::Error::new_spanned(world, "expected a name for any world, such as `W`")
    })?;
    validate(&mut declaration, &mut errors);
    let systems = expand::systems(&declaration, &parameter);
    Ok(quote!(#errors #systems))
}

/// After a mistake an empty list stands in, so that uses of the struct do not fail too.
fn validate(declaration: &mut Declaration, errors: &mut Errors) {
    validate::check(declaration, errors);
    if !errors.is_empty() {
        declaration.steps.clear();
    }
}
