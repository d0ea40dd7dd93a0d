//! The attributes that several macros share, and where attributes may stand.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Data, DeriveInput, LitStr, Meta, Path, Token};

use crate::errors::{Errors, given_twice};
use crate::tokens::display;

pub fn named<'a>(
    attributes: impl IntoIterator<Item = &'a Attribute>,
    name: &str,
) -> impl Iterator<Item = &'a Attribute> {
    attributes.into_iter().filter(move |attribute| attribute.path().is_ident(name))
}

pub fn on_variants(input: &DeriveInput) -> Vec<&Attribute> {
    match &input.data {
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.attrs).collect(),
        Data::Struct(_) | Data::Union(_) => Vec::new(),
    }
}

pub fn on_fields(input: &DeriveInput) -> Vec<&Attribute> {
    let fields: Vec<_> = match &input.data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields).collect(),
        Data::Union(data) => data.fields.named.iter().collect(),
    };
    fields.into_iter().flat_map(|field| &field.attrs).collect()
}

/// Refuses `#[name(..)]` on a variant or a field, where the compiler would let it pass unread.
pub fn only_on_the_type(input: &DeriveInput, name: &str, errors: &mut Errors) {
    for attribute in named([on_variants(input), on_fields(input)].concat(), name) {
        errors.add(attribute, format!("put `#[{name}(..)]` on the type itself"));
    }
}

/// Records the value of an option that can be given once.
pub fn set_once<T>(
    option: &mut Option<T>,
    value: T,
    meta: &ParseNestedMeta<'_>,
) -> syn::Result<()> {
    if option.is_some() {
        return Err(given_twice(&meta.path));
    }
    *option = Some(value);
    Ok(())
}

/// Records an option that takes no value as the word that set it, for errors to point at.
pub fn set_flag(flag: &mut Option<Path>, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
    if !meta.input.is_empty() && !meta.input.peek(Token![,]) {
        return Err(meta.error(format_args!("`{}` takes no value", display(&meta.path))));
    }
    set_once(flag, meta.path.clone(), meta)
}

/// The path of the `ecs` crate for a derive: `#[ecs(crate = path)]`, or else `::ecs`.
pub fn crate_path(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    only_on_the_type(input, "ecs", errors);
    let mut path = None;
    for attribute in named(&input.attrs, "ecs") {
        errors.take(attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("crate") {
                return Err(meta.error("unknown `ecs` attribute: expected `crate = path`"));
            }
            let value = meta.value()?;
            if let Some(text) = value.parse::<Option<LitStr>>()? {
                path = text.parse_with(Path::parse_mod_style).ok();
                return Err(syn::Error::new(text.span(), "write the path without quotes"));
            }
            if value.peek(Token![Self]) {
                return Err(value.error("expected the path of a crate"));
            }
            set_once(&mut path, value.call(Path::parse_mod_style)?, &meta)
        }));
    }
    path.map_or_else(|| quote!(::ecs), ToTokens::into_token_stream)
}

/// Takes off the struct of a function-like macro every attribute that could remove or rewrite it.
/// The macro's `unsafe` implementations would then be of whatever else had the struct's name.
pub fn keep_harmless(attributes: &mut Vec<Attribute>, errors: &mut Errors) {
    attributes.retain(|attribute| errors.take(check_harmless(&attribute.meta)).is_some());
}

fn check_harmless(meta: &Meta) -> syn::Result<()> {
    let message = match display(meta.path()).as_str() {
        "doc" | "derive" | "allow" | "expect" | "warn" | "deny" | "forbid" => return Ok(()),
        "cfg_attr" => return meta.require_list()?.parse_args_with(check_conditional),
        "cfg" => "put `#[cfg]` on the macro call, so that it covers all that is generated".into(),
        "rollback" => "`#[rollback]` goes directly on a world, a group or a schedule".into(),
        name => format!(
            "`{name}` cannot be put on this struct: expected a doc comment, `derive` or a lint level"
        ),
    };
    Err(syn::Error::new_spanned(meta, message))
}

/// Checks the arguments of a `cfg_attr`.
fn check_conditional(input: ParseStream<'_>) -> syn::Result<()> {
    while input.parse::<Option<Token![,]>>()?.is_none() {
        input.parse::<TokenTree>()?;
    }
    input.parse_terminated(Meta::parse, Token![,])?.iter().try_for_each(check_harmless)
}
