//! The derived implementation of `Rollback`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::model::{Field, Treatment, Value, Variant};
use crate::generics::extended;
use crate::tokens::{any_word, at, located};

pub fn expand(value: &Value<'_>) -> TokenStream {
    let Value { ecs, input, variants } = value;
    let (name, arguments) = (&input.ident, input.generics.split_for_impl().1);
    let (parameters, where_clause) = extended(&input.generics, [], bounds(value));
    let bitwise = value.fields().map(|field| is_bitwise(ecs, field));
    let duplicates = variants.iter().map(|variant| duplicate(ecs, variant));
    let assigns = variants.iter().map(|variant| assign(ecs, variant));
    let position = |position: u64| (variants.len() > 1).then_some(position);
    let digests = variants.iter().zip(0..).map(|(variant, at)| digest(ecs, variant, position(at)));
    let other_variant = (variants.len() != 1)
        .then(|| quote!((__target, _) => *__target = #ecs::Rollback::duplicate(__source),));
    quote! {
        #[automatically_derived]
        impl #parameters #ecs::Rollback for #name #arguments #where_clause {
            const BITWISE: #ecs::rollback::Bitwise<Self> = {
                use #ecs::__private::Lacks as _;
                let __parts = true #(&& #bitwise)*;
                unsafe { #ecs::rollback::Bitwise::of_parts(__parts) }
            };

            #[inline]
            fn duplicate(&self) -> Self {
                match *self { #(#duplicates)* }
            }

            #[inline]
            fn assign(&mut self, __source: &Self) {
                match (self, __source) { #(#assigns)* #other_variant }
            }

            #[inline]
            fn digest(&self, __digest: &mut #ecs::rollback::Digest<'_>) {
                match *self { #(#digests)* }
            }
        }
    }
}

/// Bounds the types of the fields that are generic, so that a marker in a `PhantomData` needs
/// nothing. Where a field holds the type itself that would be circular, so its parameters are bound.
fn bounds(value @ Value { ecs, input, .. }: &Value<'_>) -> Vec<TokenStream> {
    let mut bounds = Vec::new();
    for Field { ty, treatment, .. } in value.fields() {
        let bound = match treatment {
            Treatment::Own => quote!(#ecs::Rollback),
            Treatment::Cloned(_) => quote!(::core::clone::Clone),
        };
        let has = |name: &Ident| any_word(ty.to_token_stream(), &|word| name == word);
        let mut parameters = input.generics.type_params().map(|parameter| &parameter.ident);
        if has(&input.ident) || has(&format_ident!("Self")) {
            bounds.extend(parameters.map(|parameter| quote!(#parameter: #bound)));
        } else if parameters.any(has) {
            bounds.push(quote!(#ty: #bound));
        }
    }
    bounds
}

/// The trait that copies a field, with errors shown at the field's type.
fn copier(ecs: &TokenStream, Field { ty, treatment, .. }: &Field<'_>) -> TokenStream {
    let ecs = located(ecs, at(ty));
    match treatment {
        Treatment::Own => quote_spanned!(at(ty)=> <#ty as #ecs::Rollback>),
        Treatment::Cloned(_) => quote_spanned!(at(ty)=> <#ty as ::core::clone::Clone>),
    }
}

fn is_bitwise(ecs: &TokenStream, field: &Field<'_>) -> TokenStream {
    let (ty, copier) = (field.ty, copier(ecs, field));
    match field.treatment {
        Treatment::Own => quote!(#copier::BITWISE.get()),
        Treatment::Cloned(_) => quote!(#ecs::__private::Probe::<#ty>::COPY),
    }
}

/// A pattern that binds each field in `mode`, and the names that it binds.
fn pattern(variant: &Variant<'_>, mode: TokenStream, stem: &str) -> (TokenStream, Vec<Ident>) {
    let names: Vec<_> = (0..variant.fields.len()).map(|i| format_ident!("__{stem}{i}")).collect();
    let (path, members) = (&variant.path, variant.fields.iter().map(|field| &field.member));
    (quote!(#path { #(#members: #mode #names),* }), names)
}

fn duplicate(ecs: &TokenStream, variant: &Variant<'_>) -> TokenStream {
    let (path, (pattern, names)) = (&variant.path, pattern(variant, quote!(ref), "field"));
    let fields = variant.fields.iter().zip(names).map(|(field, name)| {
        let (member, copier) = (&field.member, copier(ecs, field));
        match field.treatment {
            Treatment::Own => quote!(#member: #copier::duplicate(#name)),
            Treatment::Cloned(_) => quote!(#member: #copier::clone(#name)),
        }
    });
    quote!(#pattern => #path { #(#fields),* },)
}

fn assign(ecs: &TokenStream, variant: &Variant<'_>) -> TokenStream {
    let [(target, targets), (source, sources)] =
        ["target", "source"].map(|stem| pattern(variant, quote!(), stem));
    let steps = variant.fields.iter().map(|field| {
        let copier = copier(ecs, field);
        match field.treatment {
            Treatment::Own => quote!(#copier::assign),
            Treatment::Cloned(_) => quote!(#copier::clone_from),
        }
    });
    quote!((#target, #source) => { #(#steps(#targets, #sources);)* })
}

/// An enum's variants are told apart by their `position`.
fn digest(ecs: &TokenStream, variant: &Variant<'_>, position: Option<u64>) -> TokenStream {
    let (pattern, names) = pattern(variant, quote!(ref), "field");
    let position = position.map(|position| quote!(__digest.write_u64(#position);));
    let steps = variant.fields.iter().zip(names).map(|(field, name)| {
        let (ty, copier) = (field.ty, copier(ecs, field));
        match &field.treatment {
            Treatment::Own => quote!(#copier::digest(#name, __digest);),
            Treatment::Cloned(Some(function)) => quote! {
                let __add: fn(&#ty, &mut #ecs::rollback::Digest<'_>) = #function;
                __add(#name, __digest);
            },
            Treatment::Cloned(None) => quote!(),
        }
    });
    quote!(#pattern => { #position #(#steps)* })
}
