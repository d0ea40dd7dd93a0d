//! `world!` and `group!`, which list types in the same way.

mod data;
mod expand_group;
mod expand_world;
mod members;
mod model;
mod observers;
mod rollback;
mod validate;

use proc_macro2::TokenStream;
use quote::quote;

use crate::Expansion;
use crate::errors::Errors;
use model::Declaration;

pub fn world(input: TokenStream) -> Expansion {
    let (mut declaration, mut errors): (Declaration, _) = (syn::parse2(input)?, Errors::default());
    validate::validate(&mut declaration, &mut errors);
    validate::mend_world(&mut declaration, &mut errors);
    let world = expand_world::expand(&declaration);
    Ok(quote!(#errors #world))
}

pub fn group(input: TokenStream) -> Expansion {
    let (mut declaration, mut errors): (Declaration, _) = (syn::parse2(input)?, Errors::default());
    validate::validate(&mut declaration, &mut errors);
    validate::mend_group(&mut declaration, &mut errors);
    let group = expand_group::expand(&declaration);
    Ok(quote!(#errors #group))
}
