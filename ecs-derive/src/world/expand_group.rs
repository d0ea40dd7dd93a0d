//! The output of `group!`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::members::{Members, Owner};
use super::model::Declaration;
use super::observers;
use crate::tokens::{at, located};

pub fn expand(declaration: &Declaration) -> TokenStream {
    let Declaration { ecs, attributes, visibility, name, components, watch, .. } = declaration;
    let private = quote!(#ecs::__private);
    let members = Members { declaration, owner: Owner::Group };
    let (items, shared_value) = (members.items(), members.shared_value());
    let world = declaration.world.as_ref().map_or_else(|| quote!(__W), |world| quote!(#world));
    let (component_rows, shared_rows) = (members.component_rows(&world), members.shared_rows());
    let (observers, routes) =
        (observers::rows(declaration, &world), observers::routes(declaration, &world));
    let states = members.state_rows(&world);
    let relations = observers::bubbling(declaration).map(|(_, relation)| relation);
    let predicates = declaration.where_clause.as_ref().map(|clause| &clause.predicates);
    let components_struct = members.components_struct();
    let ability_rows = members.ability_rows();
    let data = super::data::tables(declaration, Owner::Group);
    let rollback = super::rollback::tables(declaration, Owner::Group);

    // A `where` clause cannot carry `#[cfg]`, so it names each component's wiring by an alias.
    let aliases: Vec<_> =
        (0..components.len()).map(|position| format_ident!("__Wiring{position}")).collect();
    let alias_items = components.iter().zip(&aliases).map(|(entry, alias)| {
        let (ty, present, absent) = (&entry.ty, entry.cfg(), entry.cfg_absent());
        let ecs = located(ecs, at(ty));
        quote_spanned! {at(ty)=>
            #present type #alias = <#ty as #ecs::Component>::Wiring;
            #absent type #alias = ();
        }
    });

    quote! {
        #(#attributes)*
        #visibility struct #name;

        const _: () = {
            #items
            #(#alias_items)*
            #data
            #rollback

            unsafe impl #private::Group for #name {
                type Shared = __Shared;
                type Components = #components_struct;
                const COMPONENT_COUNT: ::core::primitive::usize = __ComponentIndex::End as ::core::primitive::usize;
                const SHARED: &'static [#private::SharedInfo] = #shared_rows;
                const ABILITIES: &'static [#private::Abilities] = #ability_rows;
                const IS_WATCHED: ::core::primitive::bool = #watch;

                fn shared() -> __Shared {
                    #shared_value
                }
            }

            unsafe impl<#world: #ecs::Includes<Self>> #private::GroupIn<#world> for #name
            where
                #(#aliases: #private::Wired<#world>,)*
                #(#relations: #ecs::In<#world>,)*
                #predicates
            {
                const COMPONENTS: &'static [#private::ComponentInfo] = #component_rows;
                const OBSERVERS: &'static [#private::Observer] = #observers;
                const ROUTES: &'static [#private::Route] = #routes;
                const STATES: &'static [#private::StateRow<#world>] = #states;
            }
        };
    }
}
