//! The output of `world!`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::members::{Members, Owner, checked_group, each, each_group};
use super::model::{Declaration, Entry};
use crate::tokens::{at, located, unlinted_visibility};

pub fn expand(declaration: &Declaration) -> TokenStream {
    let Declaration { ecs, attributes, visibility, name, .. } = declaration;
    let members = Members { declaration, owner: Owner::World };
    let (items, schema) = (members.items(), schema(&members));
    let (includes, inherent) = (includes(declaration), inherent(&members));
    let data = super::data::tables(declaration, Owner::World);
    let rollback = super::rollback::tables(declaration, Owner::World);
    let signature = format_ident!("{name}Signature", span = at(name));
    let signature_visibility = unlinted_visibility(visibility);
    let signature_doc = format!("A set of the components of [`{name}`].");
    let check = {
        let ecs = located(ecs, at(name));
        let states = (!declaration.states.is_empty() || !declaration.groups.is_empty()).then(
            || quote_spanned!(at(name)=> const _: () = #ecs::__private::check_states::<#name>();),
        );
        quote_spanned!(at(name)=> const _: () = #ecs::__private::check_reactions(__INFO); #states)
    };
    quote! {
        #(#attributes)*
        #[repr(transparent)]
        #visibility struct #name {
            store: #ecs::__private::Store<#name>,
        }

        #[doc = #signature_doc]
        #signature_visibility type #signature = #ecs::Signature<#name>;

        const _: () = {
            #items
            #includes
            #schema
            #inherent
            #data
            #rollback
            #check
        };
    }
}

/// Numbers each group's members after the world's own and those of earlier groups.
fn includes(declaration @ Declaration { ecs, name, groups, .. }: &Declaration) -> TokenStream {
    let (private, usize) = (quote!(#ecs::__private), quote!(::core::primitive::usize));
    let checks = each(groups, "Group", |Entry { ty, .. }, _, _| quote!(__group::<#ty>();));
    let check = (!groups.is_empty()).then(|| {
        quote! {
            const __GROUPS_ARE_VALID: ::core::primitive::bool = {
                const fn __group<G: #private::Group>() {}
                #(#checks)*
                true
            };
        }
    });
    let component_counts =
        each_group(declaration, |group| quote!(<#group as #private::Group>::COMPONENT_COUNT));
    let shared_counts =
        each_group(declaration, |group| quote!(<#group as #private::Group>::SHARED.len()));
    let implementations = each(groups, "Group", |Entry { ty, .. }, variant, field| {
        let earlier = quote!(1 + __GroupIndex::#variant as #usize);
        quote_spanned! {at(ty)=>
            unsafe impl #ecs::Includes<#ty> for #name {
                const FIRST_COMPONENT: #usize = #private::sum_of_first(__COMPONENT_COUNTS, #earlier);
                const FIRST_SHARED: #private::Place = #private::Place {
                    index: #private::sum_of_first(__SHARED_COUNTS, #earlier),
                    offset: ::core::mem::offset_of!(__Shared, #field),
                    is_tracked: false,
                };
            }
        }
    });
    quote! {
        #check
        const __COMPONENT_COUNTS: &[#usize] = &[__ComponentIndex::End as #usize, #(#component_counts),*];
        const __SHARED_COUNTS: &[#usize] = &[__SharedIndex::End as #usize, #(#shared_counts),*];
        const __COMPONENT_COUNT: #usize = #private::sum_of_first(__COMPONENT_COUNTS, 1 + __GroupIndex::End as #usize);
        const __SHARED_COUNT: #usize = #private::sum_of_first(__SHARED_COUNTS, 1 + __GroupIndex::End as #usize);

        #(#implementations)*
    }
}

fn schema(members: &Members<'_>) -> TokenStream {
    let Declaration { ecs, name, groups, rollback, watch, .. } = members.declaration;
    let (private, name_text) = (quote!(#ecs::__private), name.to_string());
    // The world's own rows, followed by those of its groups.
    let table = |own: TokenStream, count: TokenStream, source: TokenStream, table: TokenStream| {
        if groups.is_empty() {
            return own;
        }
        let tables = each(groups, "Group", |Entry { ty, .. }, _, _| {
            let group = checked_group(ecs, ty);
            quote_spanned!(at(ty)=> <#group as #source>::#table)
        });
        quote!(#private::Joined::<_, #count>::new(&[#own, #(#tables),*]).rows())
    };
    let (group, group_in) = (quote!(#private::Group), quote!(#private::GroupIn<#name>));
    let components = table(
        members.component_rows(&quote!(#name)),
        quote!(__COMPONENT_COUNT),
        group_in,
        quote!(COMPONENTS),
    );
    let shared =
        table(members.shared_rows(), quote!(__SHARED_COUNT), group.clone(), quote!(SHARED));
    let abilities =
        table(members.ability_rows(), quote!(__COMPONENT_COUNT), group, quote!(ABILITIES));
    let observers = super::observers::tables(members.declaration);
    let states = members.state_rows(&quote!(#name));
    let group_states = each_group(
        members.declaration,
        |group| quote!(<#group as #private::GroupIn<#name>>::STATES),
    );
    let watched_groups =
        each_group(members.declaration, |group| quote!(<#group as #private::Group>::IS_WATCHED));
    let components_struct = members.components_struct();
    let copiers = rollback.then(|| {
        let copier = quote!(::core::option::Option<#ecs::rollback::__private::Copier>);
        quote!(const ROLLBACK_COPIERS: &'static [#copier] = __COPIERS;)
    });
    quote! {
        #observers
        const __INFO: &#private::WorldInfo = &#private::WorldInfo {
            name: #name_text,
            components: &#private::observed::<__COMPONENT_COUNT>(#components, __OBSERVERS),
            shared: #shared,
            observers: __OBSERVERS,
            routes: __ROUTES,
            skipped_commands: #private::Probe::<#name>::SKIPPED_COMMANDS,
            records_writes: #private::any_of(&[#rollback, #watch, #(#watched_groups),*]),
        };

        impl #ecs::World for #name {}

        unsafe impl #ecs::Schema for #name {
            const COMPONENT_COUNT: ::core::primitive::usize = __COMPONENT_COUNT;
            type Bits = <#private::Width<
                { #private::signature_bytes(__COMPONENT_COUNT) },
                { __COMPONENT_COUNT.div_ceil(64) },
            > as #private::Narrowest>::Bits;
            type Columns = [#private::Column; __COMPONENT_COUNT];
            type Room = [#private::Column; #private::column_room(__COMPONENT_COUNT)];
            type Shared = __Shared;
            type Components = #components_struct;
            const INFO: &'static #private::WorldInfo = __INFO;
            const ABILITIES: &'static [#private::Abilities] = #abilities;
            const STATES: &'static [&'static [#private::StateRow<Self>]] = &[#states, #(#group_states),*];
            #copiers
        }
    }
}

/// The constructors, and the constants that a trait cannot offer to const code.
fn inherent(members: &Members<'_>) -> TokenStream {
    let Declaration { ecs, name, resources, .. } = members.declaration;
    let usize = quote!(::core::primitive::usize);
    let (parameters, arguments): (Vec<_>, Vec<_>) = resources
        .iter()
        .filter_map(|entry| {
            let (cfg, argument, ty) = (entry.cfg(), entry.argument.as_ref()?, &entry.ty);
            Some((quote!(#cfg #argument: #ty), quote!(#cfg #argument)))
        })
        .unzip();
    let shared_value = members.shared_value();
    let default = parameters.is_empty().then(|| {
        quote! {
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    });
    quote! {
        fn __shared(#(#parameters),*) -> __Shared {
            #shared_value
        }

        impl #name {
            /// The number of component types.
            pub const COMPONENT_COUNT: #usize = __COMPONENT_COUNT;

            /// A world without entities, which allocates as it grows.
            #[must_use]
            pub fn new(#(#parameters),*) -> Self {
                Self { store: #ecs::__private::Store::new(__shared(#(#arguments),*), ::core::option::Option::None) }
            }

            /// A world without entities, with all its columns in one allocation.
            #[must_use]
            pub fn with_fixed_capacity(capacity: #ecs::Capacity, #(#parameters),*) -> Self {
                let capacity = ::core::option::Option::Some(capacity);
                Self { store: #ecs::__private::Store::new(__shared(#(#arguments),*), capacity) }
            }

            /// The column of `T`, and its bit in a signature.
            #[must_use]
            pub const fn index_of<T: #ecs::In<Self>>() -> #usize {
                T::INDEX
            }

            /// The components that the bundle `B` always has.
            #[must_use]
            pub const fn signature_of<B: #ecs::Bundle<Self>>() -> #ecs::Signature<Self> {
                #ecs::__private::signature_of::<Self, B>()
            }
        }

        #default
    }
}
