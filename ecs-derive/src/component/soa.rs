//! The layout and the query terms of a component that is stored field by field.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Generics, Member, parse_quote};

use super::model::{Component, fields};
use crate::generics::{always_copy, extended, world_and_context};
use crate::repeated::behind_reference;
use crate::tokens::{at, rename_lifetime, unlinted, unlinted_visibility};

/// The component's `Form`.
pub fn form(component: &Component<'_>) -> TokenStream {
    let ecs = &component.ecs;
    let (members, types): (Vec<_>, Vec<_>) =
        fields(component.input).into_iter().map(|(member, field)| (member, &field.ty)).unzip();
    quote! {{
        // An attribute macro below the derive may have changed the fields since they were read.
        let _ = |__value: &Self| {
            let Self { #(#members: _),* } = __value;
            #(let _: *const #types = &raw const __value.#members;)*
        };
        #ecs::__private::Form::Fields(&[#(
            // The closure counts as reading the field, which otherwise only the terms do, by offset.
            #ecs::__private::Field::new::<Self, #types>(
                ::core::mem::offset_of!(Self, #members),
                |__value| &__value.#members,
            )
        ),*])
    }}
}

/// The structs that queries yield, and their implementations.
pub fn terms(component: &Component<'_>) -> TokenStream {
    let reader = Term::new(component, false).expand();
    let writer = component.options.is_mutable().then(|| Term::new(component, true).expand());
    quote!(#reader #writer)
}

struct Term<'a> {
    component: &'a Component<'a>,
    writes: bool,
    /// The component's generics, after the lifetime `'w`.
    generics: Generics,
}

impl<'a> Term<'a> {
    fn new(component: &'a Component<'a>, writes: bool) -> Self {
        let mut generics = component.generics.clone();
        generics.params.insert(0, parse_quote!('w));
        Self { component, writes, generics }
    }

    fn named(&self, suffix: &str) -> Ident {
        let name = &self.component.input.ident;
        format_ident!("{name}{suffix}", span = at(name))
    }

    /// The component's type.
    fn whole(&self) -> TokenStream {
        let (name, arguments) =
            (&self.component.input.ident, self.component.generics.split_for_impl().1);
        quote!(#name #arguments)
    }

    /// Declares a struct with a reference to each field, or to a slice of each, and gives the
    /// expression that builds it from `__block`, `__slot` and, for slices, `__len`.
    fn view(&self, name: &Ident, of_slices: bool) -> (TokenStream, TokenStream) {
        let Component { ecs, input, .. } = self.component;
        let (generics, where_clause, whole) =
            (&self.generics, &self.generics.where_clause, self.whole());
        let (mutability, entry) = if self.writes {
            (quote!(mut), quote!(__block.entry))
        } else {
            (quote!(), quote!(*__block))
        };
        let (mut declarations, mut values) = (Vec::new(), Vec::new());
        for (member, field) in fields(input) {
            let Member::Named(member) = member else { continue };
            let member = unlinted(&member);
            let (visibility, ty, doc) = (
                unlinted_visibility(&field.vis),
                behind_reference(ecs, &field.ty),
                format!("See [`{}`].", input.ident),
            );
            let offset = quote!(::core::mem::offset_of!(#whole, #member));
            let (target, pointer) = if of_slices {
                (
                    quote!([#ty]),
                    quote!(#ecs::__private::field::<#ty>(#entry, #offset, __slot, __len)),
                )
            } else {
                (
                    quote!(#ty),
                    quote!(#ecs::__private::field::<#ty>(#entry, #offset, __slot, 1).cast::<#ty>()),
                )
            };
            declarations.push(quote!(#[doc = #doc] #visibility #member: &'w #mutability #target));
            values.push(quote!(#member: unsafe { &#mutability *#pointer }));
        }
        let doc = format!(
            "The fields of {} [`{}`], to be {}.",
            if of_slices { "consecutive entities'" } else { "one entity's" },
            input.ident,
            if self.writes { "written" } else { "read" },
        );
        let visibility = unlinted_visibility(&input.vis);
        let declaration = quote!(#[doc = #doc] #visibility struct #name #generics #where_clause { #(#declarations),* });
        (declaration, quote!(#name { #(#values),* }))
    }

    fn expand(&self) -> TokenStream {
        let (ecs, whole) = (&self.component.ecs, self.whole());
        let private = quote!(#ecs::__private);
        let (suffix, slices_suffix, fetch, access, read_only) = if self.writes {
            ("Mut", "SlicesMut", quote!(Write), quote!(write_access), quote!(__fetch.read_only()))
        } else {
            ("Ref", "Slices", quote!(Read), quote!(read_access), quote!(__fetch))
        };
        let (name, slices_name, reader) =
            (self.named(suffix), self.named(slices_suffix), self.named("Ref"));
        let (item_struct, item) = self.view(&name, false);
        let (slices_struct, slices) = self.view(&slices_name, true);
        let (parameters, arguments, where_clause) = self.generics.split_for_impl();
        let item_arguments = rename_lifetime(quote!(#arguments), &parse_quote!(w), "__item");
        let (world_parameters, world_where_clause) =
            extended(&self.generics, world_and_context(), [quote!(#whole: #ecs::In<__W>)]);
        let is_read_only = (!self.writes).then(|| {
            let copies = [&name, &slices_name].map(|name| always_copy(name, &self.generics));
            quote! {
                #[automatically_derived]
                unsafe impl #parameters #ecs::ReadOnlyQueryData for #name #arguments #where_clause {}
                #(#copies)*
            }
        });
        let usize = quote!(::core::primitive::usize);
        quote! {
            #item_struct
            #slices_struct
            #is_read_only

            #[automatically_derived]
            unsafe impl #parameters #ecs::SystemParam for #name #arguments #where_clause {
                type Item<'__item> = #name #item_arguments;
                type State = ();
                type Fetch = #private::#fetch<#whole>;

                #[inline(always)]
                unsafe fn item<'__item>(__block: &#private::BlockOf<Self>, __slot: #usize) -> Self::Item<'__item> {
                    #item
                }
            }

            #[automatically_derived]
            unsafe impl #world_parameters #ecs::SystemParamIn<__W, __C> for #name #arguments #world_where_clause {
                const ACCESS: #private::Access = #private::#access::<__W, #whole>();

                #[inline(always)]
                unsafe fn fetch(__env: &#private::Env, _: *mut ()) -> Self::Fetch {
                    unsafe { #private::#fetch::of::<__W>(__env) }
                }
            }

            #[automatically_derived]
            unsafe impl #parameters #ecs::QueryData for #name #arguments #where_clause {
                type ReadOnly = #reader #arguments;

                #[inline(always)]
                fn read_only(__fetch: Self::Fetch) -> #private::Read<#whole> {
                    #read_only
                }
            }

            #[automatically_derived]
            unsafe impl #parameters #ecs::SliceData for #name #arguments #where_clause {
                type Slices<'__item> = #slices_name #item_arguments;

                #[inline(always)]
                unsafe fn slices<'__item>(
                    __block: &#private::BlockOf<Self>,
                    __slot: #usize,
                    __len: #usize,
                ) -> Self::Slices<'__item> {
                    #slices
                }
            }
        }
    }
}
