//! The implementations that make a type a component.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse_quote;

use super::model::{Component, Requirement};
use super::{handles, soa};
use crate::generics::extended;
use crate::tokens::{at, located};

pub fn expand(component: &Component<'_>) -> TokenStream {
    let Component { ecs, input, generics, options, .. } = component;
    let (name, name_text) = (&input.ident, input.ident.to_string());
    let (parameters, arguments, where_clause) = generics.split_for_impl();
    let bool = quote!(::core::primitive::bool);

    // Only what differs from the trait's defaults is written, since every item costs build time.
    let form = if options.soa.is_some() {
        Some(soa::form(component))
    } else {
        options.sparse.as_ref().map(|_| quote!(#ecs::__private::Form::Sparse))
    };
    let form = form.map(|form| quote!(const FORM: #ecs::__private::Form = #form;));
    let mutable = (!options.is_mutable()).then(|| quote!(const MUTABLE: #bool = false;));
    let tracked = options.track.as_ref().map(|_| quote!(const TRACKED: #bool = true;));
    let wiring_items = if options.is_plain() {
        quote!(
            type Wiring = ();
        )
    } else {
        quote!(type Wiring = Self; const PLAIN: #bool = false;)
    };
    let [handles, typed_handles] = handles::items(component);
    let wiring = (!options.is_plain()).then(|| wiring(component));
    let terms = options.soa.as_ref().map(|_| soa::terms(component));
    quote! {
        #[automatically_derived]
        unsafe impl #parameters #ecs::Component for #name #arguments #where_clause {
            const NAME: &'static ::core::primitive::str = #name_text;
            #wiring_items
            #form
            #mutable
            #tracked
            #handles
        }

        #typed_handles
        #wiring
        #terms
    }
}

/// Implements `Wired` for every world that has what the hooks and requirements need.
fn wiring(component: &Component<'_>) -> TokenStream {
    let Component { ecs, input, generics, options, .. } = component;
    let name = &input.ident;
    let (parameters, arguments, where_clause) = generics.split_for_impl();
    let world = || [parse_quote!(__W: #ecs::Schema)];
    let mut needs: Vec<TokenStream> = Vec::new();
    let mut steps = TokenStream::new();
    let mut traits = TokenStream::new();

    if !options.requires.is_empty() {
        needs.extend(
            options.requires.iter().map(|Requirement { ty, .. }| quote!(#ty: #ecs::In<__W>)),
        );
        let (parameters, where_clause) = extended(generics, world(), needs.clone());
        let list = options.requires.iter().map(|Requirement { ty, value }| {
            let has_value = value.is_some();
            quote!(#ecs::__private::Requirement { component: <#ty as #ecs::In<__W>>::INDEX, has_value: #has_value })
        });
        let offers = options.requires.iter().enumerate().map(|(position, Requirement { ty, value })| match value {
            Some(value) => quote!(#position => __entity.put::<#ty>(|| #value),),
            None => {
                let ecs = located(ecs, at(ty));
                quote_spanned!(at(ty)=> #position => __entity.put(|| <#ty as #ecs::__private::DefaultRequirement>::value()),)
            }
        });
        steps.extend(quote!(.requirements::<__W, Self>()));
        traits.extend(quote! {
            #[automatically_derived]
            impl #parameters #ecs::__private::Requires<__W> for #name #arguments #where_clause {
                const LIST: &'static [#ecs::__private::Requirement] = &[#(#list),*];

                fn supply(__position: ::core::primitive::usize, __entity: &mut #ecs::__private::Requirer<'_, __W>) {
                    match __position {
                        #(#offers)*
                        _ => {}
                    }
                }
            }
        });
    }
    if let Some(word) = &options.hooks {
        let ecs = located(ecs, at(word));
        let world = if options.generic.is_some() { quote!(__W) } else { quote!(()) };
        needs.push(match options.generic {
            Some(_) => quote_spanned!(at(word)=> Self: #ecs::Hooks<__W, Param<'static>: #ecs::SystemParamIn<__W>>),
            None => quote_spanned!(at(word)=> <Self as #ecs::Hooks>::Param<'static>: #ecs::SystemParamIn<__W>),
        });
        traits.extend(quote! {
            #[automatically_derived]
            impl #parameters #ecs::__private::Hooked for #name #arguments #where_clause {}
        });
        steps.extend(quote!(.hooks::<__W, #world, Self>()));
    }
    if let Some(word) = &options.index {
        steps.extend(quote!(.index::<Self>()));
        let hash = options.hash.as_ref().map(|hash| {
            let ecs = located(ecs, at(hash));
            quote_spanned! {at(hash)=>
                const __HASH: ::core::option::Option<fn(&Self, &mut dyn ::core::hash::Hasher)> =
                    ::core::option::Option::Some(#ecs::__private::hash_key::<Self>);
            }
        });
        traits.extend(quote_spanned! {at(word)=>
            #[automatically_derived]
            unsafe impl #parameters #ecs::Indexed for #name #arguments #where_clause { #hash }
        });
    }
    if let (Some(_), Some((member, field))) = (&options.relation, component.target()) {
        let flags = [&options.cascade, &options.cycles, &options.one_to_one].map(Option::is_some);
        let target = quote_spanned!(at(&field.ty)=> self.#member);
        steps.extend(quote!(.relation::<Self>(#(#flags),*)));
        traits.extend(quote! {
            #[automatically_derived]
            unsafe impl #parameters #ecs::Relation for #name #arguments #where_clause {
                fn target(&self) -> #ecs::Entity {
                    #target
                }
            }
        });
    }

    let (parameters, where_clause) = extended(generics, world(), needs);
    quote! {
        #traits

        // Not `automatically_derived`, on which the compiler would advise writing it by hand.
        unsafe impl #parameters #ecs::__private::Wired<__W> for #name #arguments #where_clause {
            const WIRING: ::core::option::Option<&'static #ecs::__private::Wiring> =
                ::core::option::Option::Some(&#ecs::__private::Wiring::NONE #steps);
        }
    }
}
