//! A type that derives `Data`, as it was written.

use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::{
    Attribute, DeriveInput, Error, Expr, Field, Fields, LitInt, LitStr, Member, Result, Token, Type,
};

use super::serde::SerdeOptions;
use crate::attributes::{crate_path, named, on_variants, set_flag, set_once};
use crate::errors::Errors;
use crate::tokens::display;

pub struct Data<'a> {
    pub ecs: TokenStream,
    pub input: &'a DeriveInput,
    pub options: Options,
    /// A struct has one.
    pub variants: Vec<Variant<'a>>,
}

/// The `#[data(..)]` attributes of the type.
#[derive(Default)]
pub struct Options {
    pub name: Option<LitStr>,
    pub aliases: Vec<LitStr>,
    pub default: Option<Fallback>,
    pub version: Option<u32>,
    /// The type that had the version before.
    pub from: Option<Type>,
}

/// What omitted fields are taken from.
pub enum Fallback {
    /// The type's `Default`.
    Default,
    Value(Box<Expr>),
}

pub struct Variant<'a> {
    /// `Self`, or `Self::Name`.
    pub path: TokenStream,
    pub fields: Vec<DataField<'a>>,
}

pub struct DataField<'a> {
    pub member: Member,
    pub ty: &'a Type,
    /// Whether handles are looked for in it.
    pub is_searched: bool,
    pub serde: SerdeOptions,
}

impl<'a> Data<'a> {
    pub fn parse(input: &'a DeriveInput, errors: &mut Errors) -> Result<Self> {
        let mut options = Options::default();
        for attribute in named(&input.attrs, "data") {
            if errors.take(attribute.parse_nested_meta(|meta| options.parse_one(&meta))).is_none() {
                // The mistake may be in the version, which a migration would then find too low.
                options.from = None;
                break;
            }
        }
        for attribute in named(on_variants(input), "data") {
            errors.add(attribute, "put `#[data(..)]` on the enum itself, or on a field");
        }
        let variants = match &input.data {
            syn::Data::Struct(data) => {
                vec![Variant::parse(quote!(Self), &[], &data.fields, errors)]
            }
            syn::Data::Enum(data) => (data.variants.iter())
                .map(|syn::Variant { ident, attrs, fields, .. }| {
                    Variant::parse(quote!(Self::#ident), attrs, fields, errors)
                })
                .collect(),
            syn::Data::Union(data) => {
                let message = "a union cannot be data: use an enum";
                return Err(Error::new(data.union_token.span, message));
            }
        };
        Ok(Self { ecs: crate_path(input, errors), input, options, variants })
    }
}

impl Options {
    fn parse_one(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        match display(&meta.path).as_str() {
            "name" => set_once(&mut self.name, checked_name(meta.value()?.parse()?)?, meta),
            "alias" => checked_name(meta.value()?.parse()?).map(|alias| self.aliases.push(alias)),
            "default" if meta.input.peek(Token![=]) => {
                set_once(&mut self.default, Fallback::Value(meta.value()?.parse()?), meta)
            }
            "default" => set_once(&mut self.default, Fallback::Default, meta),
            "version" => {
                set_once(&mut self.version, checked_version(&meta.value()?.parse()?)?, meta)
            }
            "from" => set_once(&mut self.from, meta.value()?.parse()?, meta),
            word => Err(meta.error(format_args!(
                "unknown `data` attribute `{word}`: expected `name`, `alias`, `default`, \
                 `version` or `from`"
            ))),
        }
    }
}

impl<'a> Variant<'a> {
    fn parse(
        path: TokenStream,
        attributes: &[Attribute],
        fields: &'a Fields,
        errors: &mut Errors,
    ) -> Self {
        let is_skipped = SerdeOptions::parse(attributes).is_skipped;
        let field = |(member, field): (Member, &'a Field)| {
            let mut serde = SerdeOptions::parse(&field.attrs);
            serde.is_skipped |= is_skipped;
            // After a mistake the field is left out, as was probably meant.
            let is_searched = errors.take(is_searched(field)).unwrap_or(false);
            DataField { member, ty: &field.ty, is_searched, serde }
        };
        Self { path, fields: fields.members().zip(fields).map(field).collect() }
    }
}

fn is_searched(field: &Field) -> Result<bool> {
    let mut no_entities = None;
    for attribute in named(&field.attrs, "data") {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("no_entities") {
                return Err(meta.error("a field takes only `#[data(no_entities)]`"));
            }
            set_flag(&mut no_entities, &meta)
        })?;
    }
    Ok(no_entities.is_none())
}

/// A name must do as an XML element, and as the first step of a dotted path.
fn checked_name(name: LitStr) -> Result<LitStr> {
    let text = name.value();
    let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    if text.starts_with(char::is_alphabetic) && text.chars().all(is_allowed) {
        return Ok(name);
    }
    Err(Error::new(
        name.span(),
        "a name starts with a letter, and has only letters, digits, `_` and `-`",
    ))
}

fn checked_version(version: &LitInt) -> Result<u32> {
    match version.base10_parse()? {
        0 => Err(Error::new(version.span(), "versions count from 1")),
        version => Ok(version),
    }
}
