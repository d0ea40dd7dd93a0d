//! The tables of observers, and of events that bubble.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

use super::members::each_group;
use super::model::{Declaration, Entry, Observer};
use crate::tokens::{at, display, located, profiled};

/// A slice with a row for each of the declaration's own observers.
pub fn rows(Declaration { ecs, observers, .. }: &Declaration, world: &TokenStream) -> TokenStream {
    let rows = observers.iter().map(|Observer { attributes, path }| {
        let (name, ecs, world) = (display(path), located(ecs, at(path)), located(world, at(path)));
        let profiled = profiled(&ecs, &name);
        quote_spanned!(at(path)=> #(#attributes)* #ecs::__private::observer::<#world, _, _>(#name, #path) #profiled)
    });
    quote!(&[#(#rows),*])
}

/// The events that bubble, each with its relation.
pub fn bubbling(declaration: &Declaration) -> impl Iterator<Item = (&Entry, Type)> {
    declaration.events.iter().filter_map(|entry| Some((entry, entry.bubble()?.ok()?)))
}

/// A slice with a row for each of those.
pub fn routes(declaration: &Declaration, world: &TokenStream) -> TokenStream {
    let rows = bubbling(declaration).map(|(entry, relation)| {
        let (cfg, event, ecs) = (entry.cfg(), &entry.ty, located(&declaration.ecs, at(&relation)));
        quote_spanned!(at(&relation)=> #cfg #ecs::__private::route::<#world, #event, #relation>())
    });
    quote!(&[#(#rows),*])
}

/// A world's `__OBSERVERS` and `__ROUTES`, with those of its groups.
pub fn tables(declaration @ Declaration { ecs, name, .. }: &Declaration) -> TokenStream {
    let (private, world) = (quote!(#ecs::__private), quote!(#name));
    let of_groups = |table| {
        each_group(declaration, |group| quote!(<#group as #private::GroupIn<#name>>::#table))
    };
    let mut lists = of_groups(quote!(OBSERVERS));
    lists.insert(
        if declaration.own_observers_lead { 0 } else { lists.len() },
        rows(declaration, &world),
    );
    let (routes, group_routes) = (routes(declaration, &world), of_groups(quote!(ROUTES)));
    quote! {
        const __LISTED_OBSERVERS: &[&[#private::Observer]] = &[#(#lists),*];
        const __OBSERVERS: &[#private::Observer] =
            &#private::sorted_observers::<{ #private::observer_count(__LISTED_OBSERVERS) }>(__LISTED_OBSERVERS);
        const __ROUTES: &[&[#private::Route]] = &[#routes, #(#group_routes),*];
    }
}
