//! What `#[derive(Data)]` looks for in fields: entity handles, and other `Data` types.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, PathArguments, Type};

use super::model::{Data, DataField, Variant};
use crate::generics::extended;
use crate::tokens::{any_word, at, display, last_segment, located};

pub fn all<'d>(data: &'d Data<'d>) -> impl Iterator<Item = &'d DataField<'d>> {
    data.variants.iter().flat_map(|variant| &variant.fields)
}

fn names_parameter(Data { input, .. }: &Data<'_>, ty: &Type) -> bool {
    any_word(ty.to_token_stream(), &|word| {
        input.generics.type_params().any(|own| own.ident == word)
    })
}

/// A field whose type is not known yet is searched through serde.
pub fn serde_bounds(data: &Data<'_>) -> Vec<TokenStream> {
    let ecs = &data.ecs;
    all(data)
        .filter(|field| field.is_searched && !field.serde.is_skipped && !field.serde.has_functions())
        .filter(|field| names_parameter(data, field.ty) && !names_self(data, field.ty))
        .map(|DataField { ty, .. }| {
            quote!(#ty: #ecs::data::__private::Serialize + #ecs::data::__private::DeserializeOwned)
        })
        .collect()
}

/// A bound on such a type would need itself.
fn names_self(data: &Data<'_>, ty: &Type) -> bool {
    any_word(ty.to_token_stream(), &|word| word == "Self" || data.input.ident == word)
}

/// A parameter may stand for handles, unless it is only in markers and in fields that are left out.
fn typed_bounds(data @ Data { ecs, input, .. }: &Data<'_>) -> Vec<TokenStream> {
    let is_marker = |ty| last_segment(ty).is_some_and(|segment| segment.ident == "PhantomData");
    let holders = all(data).filter(|field| field.is_searched && !is_marker(field.ty));
    let holders: TokenStream = holders.map(|field| field.ty.to_token_stream()).collect();
    (input.generics.type_params().map(|parameter| &parameter.ident))
        .filter(|name| any_word(holders.clone(), &|word| *name == word))
        .map(|name| quote!(#name: #ecs::data::EntityFields))
        .collect()
}

/// `EntityFields`, and for a generic type also `TypedFields`: the same under other bounds.
pub fn entity_fields(data @ Data { ecs, input, .. }: &Data<'_>) -> TokenStream {
    let (ident, arguments) = (&input.ident, input.generics.split_for_impl().1);
    let (visit, map) = (arms(data, false), arms(data, true));
    let implement = |name: TokenStream, bounds: Vec<TokenStream>| {
        let (parameters, bounds) = extended(&input.generics, [], bounds);
        quote! {
            impl #parameters #name for #ident #arguments #bounds {
                #[inline]
                fn visit_entities(&self, __each: &mut dyn ::core::ops::FnMut(#ecs::Entity)) {
                    match *self { #visit }
                }

                #[inline]
                fn map_entities(&mut self, __each: &mut dyn ::core::ops::FnMut(#ecs::Entity) -> #ecs::Entity) {
                    match *self { #map }
                }
            }
        }
    };
    let typed = Some(typed_bounds(data)).filter(|bounds| !bounds.is_empty());
    let typed = typed.map(|bounds| implement(quote!(#ecs::data::__private::TypedFields), bounds));
    let general = implement(quote!(#ecs::data::EntityFields), serde_bounds(data));
    quote! {
        use #ecs::data::__private::{ByNeither as _, BySerde as _, ByTrait as _, ByTypes as _};
        #general
        #typed
    }
}

/// A match arm for each variant, which visits or maps the handles of its fields.
fn arms(data @ Data { ecs, variants, .. }: &Data<'_>, maps: bool) -> TokenStream {
    let private = quote!(#ecs::data::__private);
    let (binding, verb) =
        if maps { (quote!(ref mut), quote!(map)) } else { (quote!(ref), quote!(visit)) };
    let arm = |Variant { path, fields }: &Variant<'_>| {
        let (mut patterns, mut calls) = (Vec::new(), Vec::new());
        for (index, field) in fields.iter().enumerate().filter(|(_, field)| field.is_searched) {
            let (DataField { member, ty, serde, .. }, local) =
                (field, format_ident!("__field{index}"));
            patterns.push(quote!(#member: #binding #local));
            let is_written_with =
                serde.has_functions() && !serde.is_skipped && !names_parameter(data, ty);
            // A type that plainly holds handles must not be passed over in silence.
            let way = match any_word(ty.to_token_stream(), &|word| word == "Entity") {
                _ if serde.is_skipped || is_written_with => quote!(own),
                true => quote!(surely),
                false => quote!(any),
            };
            let way = quote!((&&&&#private::FieldProbe::<#ty>::NEW).#way());
            let call = located(quote!(#private::Way::<#ty>::#verb(#way, #local, __each)), at(ty));
            if !is_written_with {
                calls.push(quote!(#call;));
                continue;
            }
            let write = serde.write.clone().unwrap_or(quote!(#private::Serialize::serialize));
            let read = serde.read.clone().unwrap_or(quote!(#private::Deserialize::deserialize));
            let written = match maps {
                true => {
                    quote!(#private::map_written::<#ty>(#local, __each, |__v, __s| #write(__v, __s), |__d| #read(__d)))
                }
                false => {
                    quote!(#private::visit_written::<#ty>(#local, __each, |__v, __s| #write(__v, __s)))
                }
            };
            calls.push(quote!(if !#call { #written }));
        }
        quote!(#path { #(#patterns,)* .. } => { #(#calls)* })
    };
    variants.iter().map(arm).collect()
}

/// `Data::nested`, if any field could name such a type.
pub fn nested(data @ Data { ecs, input, .. }: &Data<'_>) -> Option<TokenStream> {
    let mut types = Vec::new();
    all(data)
        .filter(|field| !field.serde.is_skipped)
        .for_each(|field| collect_types(field.ty, &mut types));
    types.retain(|ty| input.generics.const_params().all(|constant| constant.ident != display(ty)));
    types.sort_by_cached_key(display);
    types.dedup_by_key(|ty| display(ty));
    let private = quote!(#ecs::data::__private);
    (!types.is_empty()).then(|| {
        quote! {
            #[inline]
            fn nested(__found: &mut #private::NestedTypes) {
                use #private::HoldsNone as _;
                #(#private::NestedProbe::<#types>::collect(__found);)*
            }
        }
    })
}

/// Adds a type and those in it, but for primitives.
fn collect_types<'t>(ty: &'t Type, types: &mut Vec<&'t Type>) {
    match ty {
        Type::Array(array) => collect_types(&array.elem, types),
        Type::Slice(slice) => collect_types(&slice.elem, types),
        Type::Group(group) => collect_types(&group.elem, types),
        Type::Paren(inner) => collect_types(&inner.elem, types),
        Type::Tuple(tuple) => tuple.elems.iter().for_each(|ty| collect_types(ty, types)),
        _ => {
            let Some(last) = last_segment(ty) else { return };
            let name = last.ident.to_string();
            if name == "PhantomData" || name.starts_with(char::is_lowercase) {
                return;
            }
            types.push(ty);
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return };
            for argument in &arguments.args {
                // A constant looks like a type, but for its capitals.
                let is_type = |ty| {
                    last_segment(ty)
                        .is_none_or(|last| last.ident.to_string().contains(char::is_lowercase))
                };
                if let GenericArgument::Type(ty) = argument
                    && (is_type(ty) || TAKE_TYPES.contains(&&*name))
                {
                    collect_types(ty, types);
                }
            }
        }
    }
}

/// Types whose arguments are never constants.
const TAKE_TYPES: [&str; 7] = ["Vec", "Option", "Box", "VecDeque", "HashMap", "BTreeMap", "Arc"];
