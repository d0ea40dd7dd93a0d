//! A struct whose fields are handled as one tuple, as by the bundle, query and parameter derives.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Data, DeriveInput, Fields, GenericArgument, GenericParam, Generics, Lifetime, PathArguments,
    Type,
};

use crate::attributes::crate_path;
use crate::errors::Errors;
use crate::generics::with_static_types;
use crate::repeated;
use crate::tokens::{gated, nested_tuple, rename_lifetime};

pub struct Record<'a> {
    pub ecs: TokenStream,
    pub input: &'a DeriveInput,
    pub fields: &'a Fields,
    /// The declared generics, with every type parameter `'static`.
    pub generics: Generics,
    /// The lifetime for which the fields borrow from the world.
    pub lifetime: Option<&'a Ident>,
    pub errors: Errors,
}

impl<'a> Record<'a> {
    pub fn parse(input: &'a DeriveInput, derive: &str) -> syn::Result<Self> {
        let Data::Struct(data) = &input.data else {
            let message = format!("`{derive}` can be derived only for a struct");
            return Err(syn::Error::new_spanned(&input.ident, message));
        };
        let mut errors = Errors::default();
        repeated::check_bounds(&input.generics, &mut errors);
        data.fields.iter().for_each(|field| repeated::check(&field.ty, &mut errors));
        let (ecs, generics) = (crate_path(input, &mut errors), with_static_types(&input.generics));
        let lifetime = input.generics.lifetimes().next().map(|own| &own.lifetime.ident);
        Ok(Self { ecs, input, fields: &data.fields, generics, lifetime, errors })
    }

    /// Parses a struct whose fields borrow from the world.
    pub fn parse_borrowing(input: &'a DeriveInput, derive: &str) -> syn::Result<Self> {
        let mut record = Self::parse(input, derive)?;
        for field in record.fields {
            repeated::refuse_self(&field.ty, &input.ident, &mut record.errors);
        }
        if let Some(second) = input.generics.lifetimes().nth(1) {
            let message =
                format!("a `{derive}` has at most one lifetime: use the first for every field");
            record.errors.add(second, message);
        }
        // The borrow checker refuses these too, and those behind an alias, but less clearly.
        for lifetime in record.fields.iter().filter_map(|field| static_borrow(&field.ty)) {
            let message =
                "a `'static` borrow would outlive the system: use a lifetime of the struct";
            record.errors.add(lifetime, message);
        }
        Ok(record)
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

    /// Declares `__VALID`, which fails to compile with the errors found so far, or else at each
    /// field that lacks the trait `bound`.
    pub fn check_fields(&self, bound: &TokenStream) -> Option<TokenStream> {
        let Self { ecs, errors, .. } = self;
        let checks = if errors.is_empty() {
            let types = self.fields.iter().map(|field| self.borrowing("static", &field.ty));
            quote!(const fn __field<T: #ecs::#bound>() {} #(__field::<#types>();)*)
        } else {
            errors.to_token_stream()
        };
        self.is_gated().then(|| quote!(const __VALID: ::core::primitive::bool = { #checks true };))
    }

    /// `ty`, in a form that causes no more errors once `__VALID` has failed.
    pub fn gated(&self, ty: impl ToTokens) -> TokenStream {
        if self.is_gated() { gated(&self.ecs, "__VALID", ty) } else { ty.into_token_stream() }
    }

    /// Whether there is a `__VALID`. It cannot name the fields' types if they are generic.
    fn is_gated(&self) -> bool {
        let is_lifetime = |parameter| matches!(parameter, &GenericParam::Lifetime(_));
        !self.errors.is_empty() || self.generics.params.iter().all(is_lifetime)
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
