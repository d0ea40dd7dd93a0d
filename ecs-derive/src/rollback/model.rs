//! A type that derives `Rollback`, as it was written.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Expr, Fields, Member, Type};

use crate::attributes::{crate_path, named, on_variants, set_flag};
use crate::errors::Errors;
use crate::repeated;

pub struct Value<'a> {
    pub ecs: TokenStream,
    pub input: &'a DeriveInput,
    /// A struct has one.
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    /// `Self`, or `Self::Name`.
    pub path: TokenStream,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    pub treatment: Treatment,
}

pub enum Treatment {
    /// By the field's own `Rollback`.
    Own,
    /// Copied by `Clone`, and hashed by this function if at all.
    Cloned(Option<Box<Expr>>),
}

impl<'a> Value<'a> {
    pub fn parse(input: &'a DeriveInput, errors: &mut Errors) -> syn::Result<Self> {
        only_fields_have_options(input, errors);
        repeated::check_bounds(&input.generics, errors);
        let variants = match &input.data {
            Data::Struct(data) => vec![Variant::parse(quote!(Self), &data.fields, errors)],
            Data::Enum(data) => (data.variants.iter())
                .map(|syn::Variant { ident, fields, .. }| {
                    Variant::parse(quote!(Self::#ident), fields, errors)
                })
                .collect(),
            Data::Union(data) => {
                let message = "`Rollback` cannot be derived for a union: implement it instead";
                return Err(syn::Error::new_spanned(data.union_token, message));
            }
        };
        Ok(Self { ecs: crate_path(input, errors), input, variants })
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }
}

impl<'a> Variant<'a> {
    fn parse(path: TokenStream, fields: &'a Fields, errors: &mut Errors) -> Self {
        let parse = |(member, field): (Member, &'a syn::Field)| {
            repeated::check(&field.ty, errors);
            // After a mistake the field is cloned, as was probably meant.
            let treatment = errors.take(Treatment::parse(&field.attrs));
            Field { member, ty: &field.ty, treatment: treatment.unwrap_or(Treatment::Cloned(None)) }
        };
        Self { path, fields: fields.members().zip(fields).map(parse).collect() }
    }
}

impl Treatment {
    fn parse(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut treatment = Self::Own;
        for attribute in named(attributes, "rollback") {
            attribute.parse_nested_meta(|meta| {
                if matches!(treatment, Self::Cloned(_)) {
                    return Err(meta.error("a field takes one `rollback` option: remove one"));
                }
                treatment = if meta.path.is_ident("digest") {
                    Self::Cloned(Some(meta.value()?.parse()?))
                } else if meta.path.is_ident("no_digest") {
                    set_flag(&mut None, &meta)?;
                    Self::Cloned(None)
                } else {
                    return Err(meta.error("expected `digest = function` or `no_digest`"));
                };
                Ok(())
            })?;
        }
        Ok(treatment)
    }
}

fn only_fields_have_options(input: &DeriveInput, errors: &mut Errors) {
    for attribute in named(input.attrs.iter().chain(on_variants(input)), "rollback") {
        let message = "`#[rollback(..)]` belongs on a field: to leave a type out, list it in the \
                       world with `#[rollback(skip)]`";
        errors.add(attribute, message);
    }
}
