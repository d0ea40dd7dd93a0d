//! The derived implementations of `Data` and `EntityFields`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{LitStr, Type};

use super::fields;
use super::model::{Data, Fallback, Options};
use crate::generics::extended;
use crate::tokens::{at, located};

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
    // A value that was read back lacks what serde skips, and so is not equal.
    let eq = fields::all(data).all(|field| !field.serde.is_skipped).then(|| {
        quote!(const EQ: ::core::option::Option<#private::Equal<Self>> = #private::Probe::<Self>::EQ;)
    });
    let skipped =
        fields::all(data).filter(|field| field.serde.is_skipped).map(|field| &field.member);
    let swap_skipped = (eq.is_none() && crate::component::packed(input).is_none() && matches!(input.data, syn::Data::Struct(_))).then(|| {
        quote! {
            const SWAP_SKIPPED: ::core::option::Option<fn(&mut Self, &mut Self)> =
                ::core::option::Option::Some(|__a, __b| { #(::core::mem::swap(&mut __a.#skipped, &mut __b.#skipped);)* });
        }
    });
    let (nested, entity_fields) = (fields::nested(data), fields::entity_fields(data));

    let arguments = input.generics.split_for_impl().1;
    let (parameters, data_bounds) = extended(&input.generics, [], data_bounds(data));
    quote! {
        const _: () = {
            use #private::LacksData as _;

            #plain_check

            impl #parameters #ecs::data::Data for #ident #arguments #data_bounds {
                const NAME: &'static ::core::primitive::str = #name;
                const ALIASES: &'static [&'static ::core::primitive::str] = &[#(#aliases),*];
                const DEFAULT: ::core::option::Option<fn() -> Self> = #default;
                const PROTOTYPE: ::core::option::Option<#private::Share<Self>> =
                    #private::Probe::<Self>::PROTOTYPE;
                const VERSION: ::core::primitive::u32 = { #generic_check #version };
                #eq
                #swap_skipped
                #migration
                #nested
            }

            impl #parameters #private::Holds for #ident #arguments #data_bounds {
                #[inline]
                fn collect(__found: &mut #private::NestedTypes) {
                    __found.add::<Self>();
                }
            }

            #entity_fields
        };
    }
}

fn data_bounds(data @ Data { ecs, input, options, .. }: &Data<'_>) -> Vec<TokenStream> {
    let (mut bounds, private) = (fields::serde_bounds(data), quote!(#ecs::data::__private));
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
        ) -> ::core::result::Result<#data::__private::Vec<Self>, #data::__private::Fault> {
            if __version == <Self as #data::Data>::VERSION {
                __source.read(<Self as #data::Data>::nested)
            } else {
                #data::__private::migrate::<#old, Self, __S>(__version, __source)
            }
        }

        fn formerly_nested(__found: &mut #data::__private::NestedTypes) {
            <#old as #data::Data>::nested(__found);
            <#old as #data::Data>::formerly_nested(__found);
        }
    }
}
