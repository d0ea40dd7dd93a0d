//! A struct whose fields are handled as one tuple, as by the bundle, query and parameter derives.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Data, DeriveInput, Fields, GenericArgument, GenericParam, Generics, Lifetime, PathArguments,
    Type, parse_quote,
};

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
        self.gated(nested_tuple(
            self.fields.iter().map(|field| field.ty.to_token_stream()).collect(),
        ))
    }

    /// Declares `__VALID`, which fails to compile at each field that lacks the trait `bound`.
    pub fn check_fields(&self, bound: &TokenStream) -> Option<TokenStream> {
        let ecs = &self.ecs;
        let checks = self.fields.iter().map(|field| {
            let ty = self.borrowing("static", &field.ty);
            quote!(__field::<#ty>();)
        });
        self.is_concrete().then(|| {
            quote! {
                const __VALID: ::core::primitive::bool = {
                    const fn __field<T: #ecs::#bound>() {}
                    #(#checks)*
                    true
                };
            }
        })
    }

    /// `ty`, in a form that causes no more errors once `__VALID` has failed.
    pub fn gated(&self, ty: impl ToTokens) -> TokenStream {
        let ecs = &self.ecs;
        if self.is_concrete() {
            quote!(<#ecs::__private::IfValid<__VALID> as #ecs::__private::Gate<#ty>>::Type)
        } else {
            ty.into_token_stream()
        }
    }

    /// Whether a constant can name the fields' types.
    fn is_concrete(&self) -> bool {
        self.generics.params.iter().all(|parameter| matches!(parameter, GenericParam::Lifetime(_)))
    }

    /// Refuses a field that borrows from the world for `'static`, where its spelling shows that.
    pub fn refuse_static_borrows(&self) -> syn::Result<()> {
        let Some(lifetime) = self.fields.iter().find_map(|field| static_borrow(&field.ty)) else {
            return Ok(());
        };
        let message = "a `'static` borrow would outlive the system: use a lifetime of the struct";
        Err(syn::Error::new_spanned(lifetime, message))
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

/// The `'static` of `&'static T` or of `Name<'static, ..>`.
fn static_borrow(ty: &Type) -> Option<&Lifetime> {
    let lifetime = match ty {
        Type::Reference(reference) => reference.lifetime.as_ref()?,
        Type::Path(path) => match &path.path.segments.last()?.arguments {
            PathArguments::AngleBracketed(arguments) => match arguments.args.first()? {
                GenericArgument::Lifetime(lifetime) => lifetime,
                _ => return None,
            },
            _ => return None,
        },
        _ => return None,
    };
    (lifetime.ident == "static").then_some(lifetime)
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
