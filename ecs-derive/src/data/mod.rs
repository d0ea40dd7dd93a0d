//! `#[derive(Data)]`.

mod expand;
mod fields;
mod model;
mod serde;

use quote::quote;
use syn::DeriveInput;

use crate::Expansion;
use crate::errors::Errors;

pub fn derive(input: &DeriveInput) -> Expansion {
    let mut errors = Errors::default();
    let implementation = expand::expand(&model::Data::parse(input, &mut errors)?);
    Ok(quote!(#errors #implementation))
}
