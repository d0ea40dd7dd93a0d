//! Reaching the entity handles in a component's fields, for copies and moves of trees.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, Field, Fields, Type};

use super::model::Component;
use super::validate::packed;
use crate::attributes::named;
use crate::generics::extended;
use crate::tokens::any_word;

/// Types that are spelt with these words alone hold no handle, and need no code.
const PLAIN_WORDS: [&str; 6] = ["String", "Vec", "Option", "Box", "VecDeque", "PhantomData"];

fn may_hold_handles(Field { attrs, ty, .. }: &Field) -> bool {
    !expects_dead_code(attrs)
        && any_word(ty.to_token_stream(), &|word| {
            word.starts_with(char::is_uppercase) && !PLAIN_WORDS.contains(&word)
        })
}

/// Reading a field that is expected to be dead would cause a warning, and serve nobody.
fn expects_dead_code(attributes: &[Attribute]) -> bool {
    named(attributes, "expect").any(|expect| {
        any_word(expect.to_token_stream(), &|word| word == "dead_code" || word == "unused")
    })
}

fn names_entity(ty: &Type) -> bool {
    any_word(ty.to_token_stream(), &|word| word == "Entity")
}

/// The items of `Component` that concern handles, where they differ from the defaults, and the
/// `TypedHandles` of a generic one.
pub fn items(Component { ecs, input, options, generics, .. }: &Component<'_>) -> [TokenStream; 2] {
    let private = quote!(#ecs::__private);
    let variants: Vec<(TokenStream, &Fields)> = match &input.data {
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => {
            let path = |name| quote!(Self::#name);
            data.variants.iter().map(|variant| (path(&variant.ident), &variant.fields)).collect()
        }
        Data::Union(_) => Vec::new(),
    };
    let fields = || variants.iter().flat_map(|(_, fields)| fields.iter());
    let is_searched = |field: &Field| {
        may_hold_handles(field) && (names_entity(&field.ty) || !expects_dead_code(&input.attrs))
    };
    // The fields of a packed struct cannot be borrowed.
    let is_open = packed(input).is_none();

    let holders: Vec<_> = fields().map(|field| &field.ty).filter(|ty| names_entity(ty)).collect();
    let summary = (!holders.is_empty() || options.relation.is_some()).then(|| {
        quote! {
            const HANDLES: #private::Handles = {
                use #private::LacksHandles as _;
                if #is_open #(&& #private::ProbeHandles::<#holders>::MAP.is_some())* {
                    #private::Handles::Reachable
                } else {
                    #private::Handles::Unreachable
                }
            };
        }
    });
    let arms = variants.iter().map(|(path, fields)| {
        let (mut patterns, mut calls) = (Vec::new(), Vec::new());
        for (member, field) in fields.members().zip(*fields).filter(|(_, field)| is_searched(field))
        {
            let (local, ty) = (format_ident!("__field{}", patterns.len()), &field.ty);
            patterns.push(quote!(#member: ref mut #local));
            calls.push(quote! {
                if let ::core::option::Option::Some(__map) = #private::ProbeHandles::<#ty>::MAP {
                    __map(#local, __each);
                }
            });
        }
        quote!(#path { #(#patterns,)* .. } => { #(#calls)* })
    });
    let map = (is_open && fields().any(is_searched)).then(|| {
        quote! {
            #[inline]
            fn __map_handles(&mut self, __each: &mut dyn ::core::ops::FnMut(#ecs::Entity) -> #ecs::Entity) {
                use #private::LacksHandles as _;
                match *self { #(#arms)* }
            }
        }
    });
    let bounds: Vec<_> = generics
        .type_params()
        .map(|parameter| &parameter.ident)
        .map(|name| quote!(#name: #ecs::data::EntityFields))
        .collect();
    let typed = (map.is_some() && !bounds.is_empty()).then(|| {
        let (name, arguments) = (&input.ident, generics.split_for_impl().1);
        let (parameters, where_clause) = extended(generics, [], bounds);
        quote!(impl #parameters #private::TypedHandles for #name #arguments #where_clause { #map })
    });
    [quote!(#summary #map), quote!(#typed)]
}
