//! What worlds and groups both generate for the types that they list.
//!
//! Indices are the discriminants of an enum whose variants carry the entries' `#[cfg]`, so the
//! compiler does the counting.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::{GenericArgument, PathArguments, Type};

use super::model::{Declaration, Entry, Role};
use crate::tokens::{at, display, gated, last_segment, located};

/// Whose members these are.
#[derive(Clone, Copy)]
pub enum Owner {
    World,
    /// A group, in any world `__W` that includes it.
    Group,
}

pub struct Members<'a> {
    pub declaration: &'a Declaration,
    pub owner: Owner,
}

/// The variant that numbers an entry, and the field that holds it.
pub fn names(list: &str, position: usize) -> (Ident, Ident) {
    (format_ident!("{list}{position}"), format_ident!("{}{position}", list.to_lowercase()))
}

/// One piece of output for each entry of a list, under the entry's `#[cfg]`.
pub fn each(
    entries: &[Entry],
    list: &str,
    mut expand: impl FnMut(&Entry, Ident, Ident) -> TokenStream,
) -> Vec<TokenStream> {
    let expand = |(position, entry): (usize, &Entry)| {
        let (variant, field) = names(list, position);
        let (cfg, tokens) = (entry.cfg(), expand(entry, variant, field));
        quote!(#cfg #tokens)
    };
    entries.iter().enumerate().map(expand).collect()
}

/// A listed group, named so that a type which is not one is reported once.
pub fn checked_group(ecs: &TokenTree, ty: &Type) -> TokenStream {
    located(gated(ecs, "__GROUPS_ARE_VALID", ty), at(ty))
}

/// One piece of output for each group, from its [`checked_group`].
pub fn each_group(
    Declaration { ecs, groups, .. }: &Declaration,
    expand: impl Fn(TokenStream) -> TokenStream,
) -> Vec<TokenStream> {
    each(groups, "Group", |entry, _, _| expand(checked_group(ecs, &entry.ty)))
}

impl Members<'_> {
    /// The path of `ecs`, with errors shown at `entry`.
    fn ecs_at(&self, entry: &Entry) -> TokenStream {
        located(&self.declaration.ecs, at(&entry.ty))
    }

    fn world(&self) -> TokenStream {
        let name = &self.declaration.name;
        match self.owner {
            Owner::World => quote!(#name),
            Owner::Group => quote!(__W),
        }
    }

    /// A group's members are named through it, since two groups may use the same name.
    pub fn listed_name(&self, entry: &Entry) -> String {
        let name = match &entry.role {
            Role::Listed => display(&entry.ty),
            _ => display(&entry.ty).split_once('<').map_or_else(String::new, |(wrapper, inner)| {
                format!("{}<{inner}", wrapper.rsplit("::").next().unwrap_or(wrapper))
            }),
        };
        match self.owner {
            Owner::World => name,
            Owner::Group => format!("{}::{name}", self.declaration.name),
        }
    }

    /// The struct of the components. Errors about `Send` and `Sync` show it, so it names its owner.
    pub fn components_struct(&self) -> Ident {
        format_ident!("__ComponentsOf{}", self.declaration.name, span = Span::call_site())
    }

    /// The enums that number the entries, the structs that hold them, and the impls that say where.
    pub fn items(&self) -> TokenStream {
        let Declaration { ecs, components, resources, events, groups, .. } = self.declaration;
        let variants = |entries, list| each(entries, list, |_, variant, _| quote!(#variant));
        let (component_variants, group_variants) =
            (variants(components, "Component"), variants(groups, "Group"));
        let (resource_variants, event_variants) =
            (variants(resources, "Resource"), variants(events, "Event"));
        let fields = |entries, list, wrap: &dyn Fn(&Type) -> TokenStream| {
            each(entries, list, |entry, _, field| {
                let ty = wrap(&entry.ty);
                quote!(#field: #ty)
            })
        };
        let of_group = |ty: &Type, part| {
            let group = checked_group(ecs, ty);
            quote!(<#group as #ecs::__private::Group>::#part)
        };
        let component_fields = fields(components, "Component", &|ty| quote!(#ty));
        let group_components = fields(groups, "Group", &|ty| of_group(ty, quote!(Components)));
        let resource_fields = each(resources, "Resource", |entry @ Entry { ty, .. }, _, field| {
            if entry.is_tracked() {
                quote!(#field: #ecs::__private::Marked<#ty>)
            } else {
                quote!(#field: #ty)
            }
        });
        let event_fields = fields(events, "Event", &|ty| quote!(#ecs::__private::Channel<#ty>));
        let group_shared = fields(groups, "Group", &|ty| of_group(ty, quote!(Shared)));
        let (places, components_struct) = (self.places(), self.components_struct());
        quote! {
            use #ecs::__private::{Lacks as _, NotComponent as _};

            enum __ComponentIndex { #(#component_variants,)* End }
            enum __SharedIndex { #(#resource_variants,)* #(#event_variants,)* End }
            enum __GroupIndex { #(#group_variants,)* End }

            pub struct #components_struct { #(#component_fields,)* #(#group_components,)* }
            pub struct __Shared { #(#resource_fields,)* #(#event_fields,)* #(#group_shared,)* }

            #places
        }
    }

    fn places(&self) -> TokenStream {
        let Declaration { ecs, name, components, resources, events, states, .. } = self.declaration;
        let (world, usize) = (self.world(), quote!(::core::primitive::usize));
        let [generics, first_component, first_index, first_offset] = match self.owner {
            Owner::World => Default::default(),
            Owner::Group => {
                let includes = quote!(<__W as #ecs::Includes<#name>>);
                [
                    quote!(<__W: #ecs::Includes<#name>>),
                    quote!(#includes::FIRST_COMPONENT +),
                    quote!(#includes::FIRST_SHARED.index +),
                    quote!(#includes::FIRST_SHARED.offset +),
                ]
            }
        };
        let index = |variant: &Ident| quote!(#first_component __ComponentIndex::#variant as #usize);
        let place = |entry: &Entry, variant: &Ident, field: &Ident| {
            let (ecs, is_tracked) = (self.ecs_at(entry), entry.is_tracked());
            quote_spanned! {at(&entry.ty)=>
                const PLACE: #ecs::__private::Place = #ecs::__private::Place {
                    index: #first_index __SharedIndex::#variant as #usize,
                    offset: #first_offset ::core::mem::offset_of!(__Shared, #field),
                    is_tracked: #is_tracked,
                };
            }
        };
        // Those of the states come last in both lists.
        let state_items = each(states, "State", |state @ Entry { ty, value, .. }, _, _| {
            let from_end = states.len()
                - states.iter().take_while(|other| !std::ptr::eq(*other, state)).count();
            let index = index(&names("Component", components.len() - from_end).0);
            let (variant, field) = names("Resource", resources.len() - from_end);
            let (ecs, place) = (
                self.ecs_at(state),
                place(&resources[resources.len() - from_end], &variant, &field),
            );
            let generics = located(&generics, at(ty));
            let first =
                value.as_ref().map_or_else(|| default_value(&ecs, ty), |value| quote!(#value));
            quote_spanned! {at(ty)=>
                unsafe impl #generics #ecs::state::StateIn<#world> for #ty {
                    #place
                    const INDEX: #usize = #index;

                    fn first() -> Self {
                        #first
                    }
                }
            }
        });
        let components = each(
            &components[..components.len() - states.len()],
            "Component",
            |entry, variant, _| {
                let (ecs, index) = (self.ecs_at(entry), index(&variant));
                let (ty, name) = match &entry.role {
                    Role::Link(link) => (&**link, quote!(relation::LinkIn)),
                    _ => (&entry.ty, quote!(In)),
                };
                let (name, generics) = (located(name, at(ty)), located(&generics, at(ty)));
                let [generics, world, index] =
                    [generics, world.clone(), index].map(|tokens| with_advice(tokens, ty));
                quote_spanned! {at(ty)=>
                    unsafe impl #generics #ecs::#name<#world> for #ty {
                        const INDEX: #usize = #index;
                    }
                }
            },
        );
        let shared = |entry: &Entry, name: TokenStream, ty: &Type, variant: Ident, field: Ident| {
            let (ecs, place) = (self.ecs_at(entry), place(entry, &variant, &field));
            let generics = located(&generics, at(&entry.ty));
            quote_spanned!(at(&entry.ty)=> unsafe impl #generics #ecs::#name<#world> for #ty { #place })
        };
        let resources = &resources[..resources.len() - states.len()];
        let resources = each(resources, "Resource", |entry, variant, field| {
            match (self.owner, inside_option(&entry.ty)) {
                (Owner::Group, Some(inner)) => {
                    let place = shared(entry, quote!(__private::OptionIn), inner, variant, field);
                    // The library takes this for `core`'s `Option`, so a namesake must not compile.
                    let (cfg, ty) = (entry.cfg(), &entry.ty);
                    quote! {
                        #place
                        #cfg const _: ::core::marker::PhantomData<*mut ::core::option::Option<#inner>> =
                            ::core::marker::PhantomData::<*mut #ty>;
                    }
                }
                _ => shared(entry, quote!(ResourceIn), &entry.ty, variant, field),
            }
        });
        let events = each(events, "Event", |entry, variant, field| {
            shared(entry, quote!(EventIn), &entry.ty, variant, field)
        });
        // The compiler numbers the impls of a scope, and rebuilds the users of one whose number
        // changes. In a scope of their own, those of the components shift no others.
        quote!(const _: () = { #(#components)* }; #(#resources)* #(#events)* #(#state_items)*)
    }

    /// The `ComponentInfo` of each component.
    pub fn component_rows(&self, world: &TokenStream) -> TokenStream {
        let rows = each(&self.declaration.components, "Component", |entry, _, _| {
            let (ecs, ty, name) = (self.ecs_at(entry), &entry.ty, self.listed_name(entry));
            quote_spanned! {at(ty)=>
                #ecs::__private::Listed::<#ty>::COMPONENT.row::<#world>(#name, #ecs::__private::Probe::<#ty>::THREAD_SAFE, #ecs::__private::Probe::<#ty>::COPY)
            }
        });
        quote!(&[#(#rows),*])
    }

    /// The `StateRow` of each state.
    pub fn state_rows(&self, world: &TokenStream) -> TokenStream {
        let rows = each(&self.declaration.states, "State", |state @ Entry { ty, .. }, _, _| {
            let (ecs, within) = (self.ecs_at(state), state.within().and_then(Result::ok));
            let within = within.map_or(quote!(::core::option::Option::None), |pattern| {
                let (within, test) = (
                    quote!(#ecs::__private::Within),
                    quote!(|__outer| ::core::matches!(__outer, #pattern)),
                );
                quote!(#within::new(#test, |__world| #within::<#world>::test(__world, #test)))
            });
            quote_spanned!(at(ty)=> #ecs::__private::StateRow::<#world>::new::<#ty>(#within))
        });
        quote!(&[#(#rows),*])
    }

    /// The `Abilities` of each component.
    pub fn ability_rows(&self) -> TokenStream {
        let ecs = &self.declaration.ecs;
        let rows = each(&self.declaration.components, "Component", |Entry { ty, .. }, _, _| {
            let probe = quote!(#ecs::__private::Probe::<#ty>);
            quote! {
                #ecs::__private::Listed::<#ty>::COMPONENT.abilities(#ecs::__private::Findings {
                    clone: #probe::CLONE,
                    debug: #probe::DEBUG,
                    entity_fields: #probe::ENTITY_FIELDS,
                    typed_handles: #probe::TYPED_HANDLES,
                    is_data: #probe::IS_DATA,
                    swap_skipped: #probe::SWAP_SKIPPED,
                })
            }
        });
        quote!(&[#(#rows),*])
    }

    /// The `SharedInfo` of each resource and event.
    pub fn shared_rows(&self) -> TokenStream {
        let Declaration { ecs, resources, events, .. } = self.declaration;
        let row = |entry: &Entry, _, _| {
            let (ty, name, is_tracked) = (&entry.ty, self.listed_name(entry), entry.is_tracked());
            quote!(#ecs::__private::SharedInfo { name: #name, thread_safe: #ecs::__private::Probe::<#ty>::THREAD_SAFE, is_tracked: #is_tracked })
        };
        let (resources, events) = (each(resources, "Resource", row), each(events, "Event", row));
        quote!(&[#(#resources,)* #(#events,)*])
    }

    /// The expression that builds `__Shared`. Arguments are moved last, so that values can use them.
    pub fn shared_value(&self) -> TokenStream {
        let Declaration { ecs, resources, events, groups, states, .. } = self.declaration;
        let values = each(resources, "Resource", |entry, _, field| {
            let (ecs, ty) = (self.ecs_at(entry), &entry.ty);
            let value = match (&entry.role, &entry.argument, &entry.value) {
                (&Role::State(position), ..) => {
                    let state @ Entry { ty: inner, value, .. } = &states[position];
                    let first = value
                        .as_ref()
                        .map_or_else(|| default_value(&ecs, inner), |value| quote!(#value));
                    let is_inner = state.within().is_some();
                    quote!(<#ty>::__start(#first, #is_inner))
                }
                (_, Some(argument), _) => quote!(#argument),
                (.., Some(value)) => quote!(#value),
                _ => default_value(&ecs, ty),
            };
            if entry.is_tracked() {
                quote!(#field: #ecs::__private::Marked::new(#value))
            } else {
                quote!(#field: #value)
            }
        });
        let mut values: Vec<_> = values.into_iter().zip(resources).collect();
        values.sort_by_key(|(_, entry)| entry.argument.is_some());
        let values = values.into_iter().map(|(value, _)| value);
        let channels = each(events, "Event", |entry, _, field| match entry.keep() {
            Some(Ok(keep)) => quote!(#field: #ecs::__private::Channel::new(#keep)),
            _ => {
                quote!(#field: #ecs::__private::Channel::new(#ecs::__private::Channel::<()>::DEFAULT_KEEP))
            }
        });
        let groups = each(groups, "Group", |entry, _, field| {
            let group = checked_group(ecs, &entry.ty);
            quote!(#field: <#group as #ecs::__private::Group>::shared())
        });
        quote!(__Shared { #(#channels,)* #(#groups,)* #(#values,)* })
    }
}

/// Renames `__W` if `ty` may be built in, which a group cannot list. A macro cannot tell that type
/// from a namesake, and this name is the only part of the compiler's refusal that it can word.
fn with_advice(tokens: TokenStream, ty: &Type) -> TokenStream {
    if !last_segment(ty).is_some_and(|last| last.ident == "ChildOf" || last.ident == "Name") {
        return tokens;
    }
    let rename = |token| match token {
        TokenTree::Ident(name) if name == "__W" => {
            Ident::new("__ListBuiltInComponentsInTheWorld", name.span()).into()
        }
        other => other,
    };
    tokens.into_iter().map(rename).collect()
}

fn default_value(ecs: &TokenStream, ty: &Type) -> TokenStream {
    quote_spanned!(at(ty)=> <#ty as #ecs::__private::DefaultResource>::start())
}

/// The `T` of a type that is spelt `Option<T>`.
fn inside_option(ty: &Type) -> Option<&Type> {
    let last = last_segment(ty).filter(|segment| segment.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}
