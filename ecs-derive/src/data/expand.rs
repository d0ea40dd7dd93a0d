//! The derived implementations of `Data` and `EntityFields`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{LitStr, Type};

use super::model::{Data, Fallback, Options, Variant};
use crate::generics::extended;
use crate::tokens::{any_word, at, last_segment, located};

pub fn expand(data @ Data { ecs, input, options, .. }: &Data<'_>) -> TokenStream {
    let Options { name, aliases, default, version, from } = options;
    let private = quote!(#ecs::data::__private);
    let ident = &input.ident;
    let name =
        name.clone().unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span()));
    let default = match default {
        Some(Fallback::Default) => {
            quote!(::core::option::Option::Some(::core::default::Default::default))
        }
        Some(Fallback::Value(value)) => quote!(::core::option::Option::Some(|| #value)),
        None => quote!(#private::Probe::<Self>::DEFAULT),
    };
    let version = version.unwrap_or(1);
    let migration = from.as_ref().map(|old| migration(old, ecs));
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
    let visit = entity_arms(data, &quote!(visit_entities), &quote!(ref));
    let map = entity_arms(data, &quote!(map_entities), &quote!(ref mut));

    let arguments = input.generics.split_for_impl().1;
    let (parameters, bounds) = extended(&input.generics, [], entity_bounds(data));
    let (_, data_bounds) = extended(&input.generics, [], data_bounds(data));
    quote! {
        const _: () = {
            use #private::LacksData as _;

            #plain_check

            impl #parameters #ecs::data::Data for #ident #arguments #data_bounds {
                const NAME: &'static ::core::primitive::str = #name;
                const ALIASES: &'static [&'static ::core::primitive::str] = &[#(#aliases),*];
                const DEFAULT: ::core::option::Option<fn() -> Self> = #default;
                const PROTOTYPE: ::core::option::Option<fn(Self) -> #private::Prototype<Self>> =
                    #private::Probe::<Self>::PROTOTYPE;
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
    }
}

/// A parameter may stand for handles, unless it is only in markers and in fields that are left out.
fn entity_bounds(Data { ecs, input, variants, .. }: &Data<'_>) -> Vec<TokenStream> {
    let fields = variants.iter().flat_map(|variant| &variant.searched);
    let holders: TokenStream =
        fields.filter(|(_, ty)| !is_marker(ty)).map(|(_, ty)| ty.to_token_stream()).collect();
    (input.generics.type_params().map(|parameter| &parameter.ident))
        .filter(|name| any_word(holders.clone(), &|word| *name == word))
        .map(|name| quote!(#name: #ecs::data::EntityFields))
        .collect()
}

fn is_marker(ty: &Type) -> bool {
    last_segment(ty).is_some_and(|segment| segment.ident == "PhantomData")
}

fn data_bounds(data @ Data { ecs, input, options, .. }: &Data<'_>) -> Vec<TokenStream> {
    let (mut bounds, private) = (entity_bounds(data), quote!(#ecs::data::__private));
    if !input.generics.params.is_empty() {
        bounds.push(quote!(Self: #private::Serialize + #private::DeserializeOwned + 'static));
        if let Some(Fallback::Default) = options.default {
            bounds.push(quote!(Self: ::core::default::Default));
        }
    }
    bounds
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

/// A match arm for each variant, which binds its fields by `binding` and calls `method` on them.
fn entity_arms(
    Data { ecs, variants, .. }: &Data<'_>,
    method: &TokenStream,
    binding: &TokenStream,
) -> TokenStream {
    let arm = |Variant { path, searched }: &Variant<'_>| {
        let (mut patterns, mut calls) = (Vec::new(), Vec::new());
        for (index, (member, ty)) in searched.iter().enumerate() {
            let local = format_ident!("__field{index}");
            patterns.push(quote!(#member: #binding #local));
            // A type that plainly holds handles must not be passed over in silence.
            calls.push(if any_word(ty.to_token_stream(), &|word| word == "Entity") {
                quote_spanned!(at(ty)=> <#ty as #ecs::data::EntityFields>::#method(#local, __each);)
            } else {
                quote!(#ecs::data::__private::Probe::<#ty>::#method(#local, __each);)
            });
        }
        quote!(#path { #(#patterns,)* .. } => { #(#calls)* })
    };
    variants.iter().map(arm).collect()
}
