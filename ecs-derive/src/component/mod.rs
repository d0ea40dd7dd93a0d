//! `#[derive(Component)]`.

mod expand;
mod handles;
mod model;
mod soa;
mod validate;

use quote::quote;
use syn::DeriveInput;

use crate::Expansion;
use crate::errors::Errors;
use model::{Component, Options};
pub use validate::packed;

pub fn derive(input: &DeriveInput) -> Expansion {
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(syn::Error::new_spanned(
            lifetime,
            "a component owns its data: remove the lifetime",
        ));
    }
    let mut errors = Errors::default();
    let mut component = Component::parse(input, &mut errors);
    validate::check(&component, &mut errors);
    if !errors.is_empty() {
        // A plain component stands in, so that its uses do not fail too.
        component.options = Options::default();
    }
    let implementation = expand::expand(&component);
    Ok(quote!(#errors #implementation))
}
