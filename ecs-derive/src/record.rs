//! A struct whose fields are handled as one tuple, as by the bundle, query and parameter derives.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Fields, GenericParam, Generics, parse_quote};

use crate::tokens::{crate_path, nested_tuple, rename_lifetime};

pub struct Record<'a> {
    pub ecs: TokenStream,
    pub input: &'a DeriveInput,
    pub fields: &'a Fields,
    /// The declared generics, with every type parameter `'static`.
    pub generics: Generics,
    /// The lifetime for which the fields borrow from the world.
    pub lifetime: Option<&'a Ident>,
}

impl<'a> Record<'a> {
    pub fn parse(input: &'a DeriveInput, derive: &str) -> syn::Result<Self> {
        let Data::Struct(data) = &input.data else {
            let message = format!("`{derive}` can be derived only for a struct");
            return Err(syn::Error::new_spanned(&input.ident, message));
        };
        let mut lifetimes = input.generics.lifetimes();
        let lifetime = lifetimes.next().map(|parameter| &parameter.lifetime.ident);
        if let Some(second) = lifetimes.next() {
            let message =
                format!("a `{derive}` has at most one lifetime: use the first for every field");
            return Err(syn::Error::new_spanned(second, message));
        }
        let (ecs, generics) = (crate_path(&input.attrs)?, with_static_types(&input.generics));
        Ok(Self { ecs, input, fields: &data.fields, generics, lifetime })
    }

    /// `tokens` with the struct's lifetime renamed.
    pub fn borrowing(&self, lifetime: &str, tokens: impl ToTokens) -> TokenStream {
        match self.lifetime {
            Some(own) => rename_lifetime(tokens.into_token_stream(), own, lifetime),
            None => tokens.into_token_stream(),
        }
    }

    /// The fields' types as a tuple.
    pub fn tuple(&self) -> TokenStream {
        nested_tuple(self.fields.iter().map(|field| field.ty.to_token_stream()).collect())
    }

    /// Statements that turn the value `tuple` into a struct called `name`.
    pub fn assemble(&self, name: &Ident, tuple: &TokenStream) -> TokenStream {
        let bindings: Vec<Ident> = (0..self.fields.len())
            .map(|i| format_ident!("__field{i}", span = Span::mixed_site()))
            .collect();
        let pattern = nested_tuple(bindings.iter().map(ToTokens::to_token_stream).collect());
        let members = self.fields.members();
        quote! {
            let #pattern = #tuple;
            #name { #(#members: #bindings),* }
        }
    }
}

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

/// The parameters of `SystemParamIn`.
pub fn world_and_context() -> [GenericParam; 2] {
    [parse_quote!(__W), parse_quote!(__C: ?::core::marker::Sized)]
}
