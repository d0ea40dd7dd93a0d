//! The tables of the types that are `Data`. `ecs` drops them unless it has its `serde` feature.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

use super::members::{Owner, checked_group, each, each_group};
use super::model::{Declaration, Entry, Role};
use crate::tokens::{at, display, gated, located};

pub fn tables(declaration: &Declaration, owner: Owner) -> TokenStream {
    let Declaration { ecs, name, components, resources, events, .. } = declaration;
    let (data, private) = (quote!(#ecs::data), quote!(#ecs::data::__private));
    let (option, usize) = (quote!(::core::option::Option), quote!(::core::primitive::usize));
    let (table_trait, world, generics) = match owner {
        Owner::World => (quote!(#data::DataWorld), quote!(#name), quote!()),
        Owner::Group => {
            (quote!(#private::DataGroup), quote!(__W), quote!(__W: #ecs::Includes<Self>,))
        }
    };

    let component_names = each(
        components,
        "Component",
        |Entry { ty, .. }, _, _| quote!(#private::Names::row(#private::Probe::<#ty>::NAMES, #private::Probe::<#ty>::TYPED_FIELDS)),
    );
    let component_visits = each(
        components,
        "Component",
        |Entry { ty, .. }, _, _| quote!(#private::VisitProbe::<#ty, #world, __V>::VISIT),
    );
    // Resources and events are numbered together, and only marked resources and states have a row.
    let shared = |state: &dyn Fn(&Type) -> TokenStream,
                  row: &dyn Fn(TokenStream) -> TokenStream| {
        let row = |entry: &Entry, _, _| {
            if let Role::State(_) = entry.role {
                state(&entry.ty)
            } else if is_marked(entry) {
                row(gated(ecs, "__MARKED_ARE_DATA", &entry.ty))
            } else {
                quote!(#option::None)
            }
        };
        [each(resources, "Resource", row), each(events, "Event", row)].concat()
    };
    let shared_names = shared(
        &|ty| quote!(#private::Probe::<#ty>::STATE_NAMES),
        &|ty| quote!(#private::Names::row(#option::Some(#private::Names::of::<#ty>()), #private::Probe::<#ty>::TYPED_FIELDS)),
    );
    let shared_visits = shared(
        &|ty| quote!(#private::VisitProbe::<#ty, #world, __V>::VISIT_STATE),
        &|ty| quote!(#private::visit_resource::<#ty, #world, __V>()),
    );
    let check_marked = check_marked(declaration);

    let component_names =
        joined(declaration, &component_names, quote!(COMPONENT_NAMES), quote!(__COMPONENT_COUNT));
    let shared_names =
        joined(declaration, &shared_names, quote!(SHARED_NAMES), quote!(__SHARED_COUNT));
    let visit = |method: TokenStream,
                 visitor: TokenStream,
                 rows: &[TokenStream],
                 first: TokenStream| {
        let groups = each(&declaration.groups, "Group", |Entry { ty, .. }, _, _| {
            let group = checked_group(ecs, ty);
            quote! {
                let __found = __found.or_else(|| {
                    let __first = <Self as #ecs::Includes<#ty>>::#first;
                    <#group as #private::DataGroup>::#method::<Self, __V>(__index.checked_sub(__first)?)
                });
            }
        });
        quote! {
            fn #method<#generics __V: #visitor<#world>>(__index: #usize) -> #option<fn(__V) -> __V::Output> {
                let __found = #private::row(const { &[#(#rows),*] }, __index);
                #(#groups)*
                __found
            }
        }
    };
    let component_visit = visit(
        quote!(component_visit),
        quote!(#data::ComponentVisitor),
        &component_visits,
        quote!(FIRST_COMPONENT),
    );
    let resource_visit = visit(
        quote!(resource_visit),
        quote!(#private::ResourceVisitor),
        &shared_visits,
        quote!(FIRST_SHARED.index),
    );
    let discard_events = each(
        events,
        "Event",
        |Entry { ty, .. }, _, _| quote!(#private::discard_events::<#world, #ty>(__world);),
    );
    let discard_group_events = each_group(
        declaration,
        |group| quote!(<#group as #private::DataGroup>::discard_events(__world);),
    );
    let check = matches!(owner, Owner::World).then(|| {
        let ecs = located(ecs, at(name));
        quote_spanned!(at(name)=> const _: () = #ecs::data::__private::check_names::<#name>();)
    });
    quote! {
        #ecs::__private::if_serde! {
            use #private::{LacksData as _, Opaque as _, OpaqueState as _};

            #check_marked

            impl #table_trait for #name {
                const COMPONENT_NAMES: &'static [#option<#private::Names>] = #component_names;
                const SHARED_NAMES: &'static [#option<#private::Names>] = #shared_names;
                #component_visit
                #resource_visit

                fn discard_events<#generics>(__world: &mut #world) {
                    #(#discard_events)*
                    #(#discard_group_events)*
                }
            }

            #check
        }
    }
}

fn is_marked(entry: &Entry) -> bool {
    entry.attributes_named("data").next().is_some()
}

/// Declares `__MARKED_ARE_DATA`, which fails to compile at each marked resource that is not.
fn check_marked(Declaration { ecs, resources, events, .. }: &Declaration) -> TokenStream {
    let checks = resources.iter().chain(events).filter(|entry| is_marked(entry)).map(|entry| {
        let (cfg, ty) = (entry.cfg(), &entry.ty);
        quote!(#cfg let _ = #ecs::data::__private::Names::of::<#ty>;)
    });
    quote!(const __MARKED_ARE_DATA: ::core::primitive::bool = { #(#checks)* true };)
}

/// A world's own `rows`, followed by the `table` of each of its groups: `count` rows in all.
fn joined(
    declaration: &Declaration,
    rows: &[TokenStream],
    table: TokenStream,
    count: TokenStream,
) -> TokenStream {
    let Declaration { ecs, groups, .. } = declaration;
    let own = quote!(&[#(#rows),*]);
    if groups.is_empty() {
        return own;
    }
    let private = quote!(#ecs::data::__private);
    let tables = each(groups, "Group", |Entry { ty, .. }, _, _| {
        let (name, group) = (display(ty), checked_group(ecs, ty));
        quote!((#name, <#group as #private::DataGroup>::#table))
    });
    quote!(&#private::Names::join::<#count>(&[("", #own), #(#tables),*]))
}
