//! The generics of generated implementations.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, parse_quote};

pub fn with_static_types(generics: &Generics) -> Generics {
    let mut bounded = generics.clone();
    for name in generics.type_params().map(|parameter| &parameter.ident) {
        bounded.make_where_clause().predicates.push(parse_quote!(#name: 'static));
    }
    bounded
}

/// `generics` with more parameters and predicates, for an implementation's header.
pub fn extended(
    generics: &Generics,
    parameters: impl IntoIterator<Item = GenericParam>,
    predicates: impl IntoIterator<Item = TokenStream>,
) -> (TokenStream, TokenStream) {
    let mut generics = generics.clone();
    generics.params.extend(parameters);
    let own = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let predicates = predicates.into_iter();
    (generics.split_for_impl().0.into_token_stream(), quote!(where #(#own,)* #(#predicates,)*))
}

/// Implements `Copy` for the struct `name`, whatever its parameters are.
pub fn always_copy(name: &Ident, generics: &Generics) -> TokenStream {
    let (parameters, arguments, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters ::core::clone::Clone for #name #arguments #where_clause {
            fn clone(&self) -> Self {
                *self
            }
        }

        #[automatically_derived]
        impl #parameters ::core::marker::Copy for #name #arguments #where_clause {}
    }
}

/// The parameters of `SystemParamIn`.
pub fn world_and_context() -> [GenericParam; 2] {
    [parse_quote!(__W), parse_quote!(__C: ?::core::marker::Sized)]
}
