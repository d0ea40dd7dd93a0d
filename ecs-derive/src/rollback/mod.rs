//! `#[derive(Rollback)]`, and the `#[rollback]` mark of worlds, groups and schedules.

mod expand;
mod model;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Attribute, DeriveInput, Meta};

use crate::Expansion;
use crate::errors::{Errors, given_twice};
use crate::tokens::{at, located};

pub fn derive(input: &DeriveInput) -> Expansion {
    let mut errors = Errors::default();
    let value = expand::expand(&model::Value::parse(input, &mut errors)?);
    Ok(quote!(#errors #value))
}

/// Takes `#[rollback]` off a declaration, and says whether it was there.
pub fn take_mark(name: &str, attributes: &mut Vec<Attribute>, errors: &mut Errors) -> bool {
    let marks: Vec<_> = attributes.extract_if(.., |a| a.path().is_ident(name)).collect();
    for mark in marks.iter().filter(|mark| !matches!(mark.meta, Meta::Path(_))) {
        errors.add(mark, format!("`#[{name}]` takes no arguments here"));
    }
    for mark in marks.iter().skip(1) {
        errors.push(given_twice(mark.path()));
    }
    !marks.is_empty()
}

/// Makes the schedule `name` a value that can be rolled back.
pub fn schedule(ecs: &TokenTree, name: &Ident) -> TokenStream {
    let check = {
        let ecs = located(ecs, at(name));
        quote_spanned! {at(name)=>
            const _: () = #ecs::rollback::__private::check_locals(<#name as #ecs::Planned>::__STEPS);
        }
    };
    quote! {
        #check

        impl #ecs::Rollback for #name {
            fn duplicate(&self) -> Self {
                Self { state: #ecs::Rollback::duplicate(&self.state) }
            }

            fn assign(&mut self, __source: &Self) {
                #ecs::Rollback::assign(&mut self.state, &__source.state);
            }

            fn digest(&self, __digest: &mut #ecs::rollback::Digest<'_>) {
                #ecs::Rollback::digest(&self.state, __digest);
            }
        }
    }
}
