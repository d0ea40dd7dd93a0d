//! `#[derive(Data)]`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{
    Attribute, DeriveInput, Error, Expr, Field, Fields, LitInt, LitStr, Result, Token, Type,
    parse_quote,
};

use crate::tokens::{at, crate_path, located};

/// The `#[data(..)]` attributes of a type.
#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    aliases: Vec<LitStr>,
    /// A `fn() -> Self`.
    default: Option<Expr>,
    version: Option<u32>,
    /// The type that had the version before.
    from: Option<Type>,
}

impl Options {
    fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("data")) {
            attribute.parse_nested_meta(|meta| {
                let is_repeated = if meta.path.is_ident("name") {
                    options.name.replace(checked_name(meta.value()?.parse()?)?).is_some()
                } else if meta.path.is_ident("alias") {
                    options.aliases.push(checked_name(meta.value()?.parse()?)?);
                    false
                } else if meta.path.is_ident("default") && meta.input.peek(Token![=]) {
                    let value: Expr = meta.value()?.parse()?;
                    options.default.replace(parse_quote!(|| #value)).is_some()
                } else if meta.path.is_ident("default") {
                    options
                        .default
                        .replace(parse_quote!(::core::default::Default::default))
                        .is_some()
                } else if meta.path.is_ident("version") {
                    options.version.replace(checked_version(&meta.value()?.parse()?)?).is_some()
                } else if meta.path.is_ident("from") {
                    options.from.replace(meta.value()?.parse()?).is_some()
                } else {
                    return Err(
                        meta.error("expected `name`, `alias`, `default`, `version` or `from`")
                    );
                };
                if is_repeated {
                    Err(meta.error("this is given twice: remove one"))
                } else {
                    Ok(())
                }
            })?;
        }
        Ok(options)
    }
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

/// The items that read what `old`, and the types before it, wrote.
fn migration(old: &Type, ecs: &TokenStream) -> TokenStream {
    let ecs = located(ecs, at(old));
    let (data, u32) = (quote_spanned!(at(old)=> #ecs::data), quote!(::core::primitive::u32));
    quote_spanned! {at(old)=>
        fn has_version(__version: #u32) -> ::core::primitive::bool {
            __version == <Self as #data::Data>::VERSION || <#old as #data::Data>::has_version(__version)
        }

        fn read_version<__S: #data::__private::Source>(
            __version: #u32,
            __source: __S,
        ) -> ::core::result::Result<#data::__private::Vec<Self>, __S::Error> {
            if __version == <Self as #data::Data>::VERSION {
                __source.read()
            } else {
                #data::__private::migrate::<#old, Self, __S>(__version, __source)
            }
        }
    }
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let Options { name, aliases, default, version, from } = Options::parse(&input.attrs)?;
    let ecs = crate_path(&input.attrs)?;
    let private = quote!(#ecs::data::__private);
    let ident = &input.ident;
    let name = name.unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span()));
    let default = match default {
        Some(function) => quote!(::core::option::Option::Some(#function)),
        None => quote!(#private::DataProbe::<Self>::DEFAULT),
    };
    let version = version.unwrap_or(1);
    let migration = from.as_ref().map(|old| migration(old, &ecs.to_token_stream()));
    let version_check = from.as_ref().map(|old| {
        let message = format!("`{ident}` needs a `#[data(version = ..)]` above that of the type it migrates from");
        quote_spanned!(at(old)=> ::core::assert!(<#old as #ecs::data::Data>::VERSION < #version, #message);)
    });
    // A constant of its own is checked even if nothing is saved, but cannot name parameters.
    let (generic_check, plain_check) = if input.generics.params.is_empty() {
        (None, version_check)
    } else {
        (version_check, None)
    };
    let visit = entity_arms(input, &ecs, &quote!(visit_entities), &quote!(ref))?;
    let map = entity_arms(input, &ecs, &quote!(map_entities), &quote!(ref mut))?;

    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#ecs::data::EntityFields));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let mut data_bounds = bounds.cloned().unwrap_or_else(|| parse_quote!(where));
    if !generics.params.is_empty() {
        data_bounds
            .predicates
            .push(parse_quote!(Self: #private::Serialize + #private::DeserializeOwned + 'static));
    }
    Ok(quote! {
        const _: () = {
            use #private::{LacksData as _, OpaqueField as _};

            #plain_check

            impl #parameters #ecs::data::Data for #ident #arguments #data_bounds {
                const NAME: &'static ::core::primitive::str = #name;
                const ALIASES: &'static [&'static ::core::primitive::str] = &[#(#aliases),*];
                const DEFAULT: ::core::option::Option<fn() -> Self> = #default;
                const COPY: ::core::option::Option<#private::IsCopy<Self>> = #private::DataProbe::<Self>::COPY;
                const PROTOTYPE: ::core::option::Option<fn(Self) -> #private::Prototype<Self>> =
                    #private::DataProbe::<Self>::PROTOTYPE;
                const VERSION: ::core::primitive::u32 = { #generic_check #version };
                #migration
            }

            impl #parameters #ecs::data::EntityFields for #ident #arguments #bounds {
                #[inline]
                fn visit_entities(&self, __each: &mut dyn ::core::ops::FnMut(#ecs::Entity)) {
                    match *self { #visit }
                }

                #[inline]
                fn map_entities(&mut self, __each: &mut dyn ::core::ops::FnMut(#ecs::Entity) -> #ecs::Entity) {
                    match *self { #map }
                }
            }
        };
    })
}

/// A match arm for each variant, which binds its fields by `binding` and calls `method` on them.
fn entity_arms(
    input: &DeriveInput,
    ecs: &TokenStream,
    method: &TokenStream,
    binding: &TokenStream,
) -> Result<TokenStream> {
    let arm = |path: TokenStream, fields: &Fields| {
        let (mut patterns, mut calls) = (Vec::new(), Vec::new());
        for (index, (member, field)) in fields.members().zip(fields).enumerate() {
            if has_no_entities(field)? {
                continue;
            }
            let (ty, local) = (&field.ty, format_ident!("__field{index}"));
            patterns.push(quote!(#member: #binding #local));
            // A type that plainly holds handles must not be passed over in silence.
            calls.push(if mentions_entity(ty.to_token_stream()) {
                let span = at(ty);
                quote_spanned!(span=> <#ty as #ecs::data::EntityFields>::#method(#local, __each);)
            } else {
                quote!(#ecs::data::__private::FieldProbe::<#ty>::#method(#local, __each);)
            });
        }
        Ok(quote!(#path { #(#patterns,)* .. } => { #(#calls)* }))
    };
    match &input.data {
        syn::Data::Struct(data) => arm(quote!(Self), &data.fields),
        syn::Data::Enum(data) => {
            let arms = data
                .variants
                .iter()
                .map(|syn::Variant { ident, fields, .. }| arm(quote!(Self::#ident), fields));
            arms.collect()
        }
        syn::Data::Union(data) => {
            Err(Error::new(data.union_token.span, "a union cannot be data: use an enum"))
        }
    }
}

fn has_no_entities(field: &Field) -> Result<bool> {
    let mut is_marked = false;
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("data")) {
        attribute.parse_nested_meta(|meta| {
            is_marked = meta.path.is_ident("no_entities");
            if is_marked { Ok(()) } else { Err(meta.error("expected `no_entities`")) }
        })?;
    }
    Ok(is_marked)
}

fn mentions_entity(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == "Entity",
        TokenTree::Group(group) => mentions_entity(group.stream()),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
