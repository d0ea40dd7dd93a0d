//! The tables of a world or a group that is marked `#[rollback]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;

use super::members::{Owner, checked_group};
use super::model::{Declaration, Entry};
use crate::errors::Errors;
use crate::tokens::{at, located};

/// Takes the mark off the declaration, and checks those on its entries.
pub fn validate(declaration: &mut Declaration, errors: &mut Errors) {
    declaration.rollback =
        crate::rollback::take_mark("rollback", &mut declaration.attributes, errors);
    let Declaration {
        name, components, resources, events, groups, links, states, rollback, ..
    } = &*declaration;
    let entries = [components, resources, events, groups, links, states].into_iter().flatten();
    for attribute in entries.flat_map(|entry| entry.attributes_named("rollback")) {
        if !attribute.parse_args::<Ident>().is_ok_and(|word| word == "skip") {
            let message = "expected `#[rollback(skip)]`: whatever lacks it is rolled back";
            errors.add(attribute, message);
        } else if !rollback {
            let message = format!("there is nothing to skip: write `#[rollback]` above `{name}`");
            errors.add(attribute, message);
        }
    }
}

pub fn tables(declaration: &Declaration, owner: Owner) -> TokenStream {
    let Declaration { ecs, name, components, resources, events, groups, .. } = declaration;
    if !declaration.rollback {
        return TokenStream::new();
    }
    let world = match owner {
        Owner::World => quote!(#name),
        Owner::Group => quote!(__W),
    };
    let private = quote!(#ecs::rollback::__private);
    let rows = |entries: &[Entry], row: TokenStream| {
        each_kept(entries, |ty| {
            let row = located(quote!(#private::#row), at(ty));
            quote_spanned!(at(ty)=> #row::<#world, #ty>())
        })
    };
    let columns = rows(components, quote!(ColumnRow::new));
    let resources = rows(resources, quote!(SharedRow::resource));
    let events = rows(events, quote!(SharedRow::event));
    let own = quote!(#private::Members { columns: &[#columns], shared: &[#resources #events] });
    if let Owner::Group = owner {
        return quote! {
            unsafe impl<__W: #ecs::Includes<Self>> #private::GroupMembers<__W> for #name {
                const MEMBERS: #private::Members = #own;
            }
        };
    }
    let groups = each_kept(groups, |ty| {
        let group = checked_group(ecs, ty);
        quote_spanned!(at(ty)=> <#group as #private::GroupMembers<#name>>::MEMBERS)
    });
    let copiers = located(quote!(#private::copiers), at(name));
    let copiers = quote_spanned!(at(name)=> #copiers::<__COMPONENT_COUNT>(__INFO, __MEMBERS));
    quote! {
        const __MEMBERS: &[#private::Members] = &[#own, #groups];
        const __COPIERS: &[::core::option::Option<#private::Copier>] = &#copiers;

        unsafe impl #private::WorldMembers for #name {
            const MEMBERS: &'static [#private::Members] = __MEMBERS;
            const COPIERS: &'static [::core::option::Option<#private::Copier>] = __COPIERS;
        }
    }
}

/// An array item for each entry that is not skipped, under the entry's `#[cfg]`.
fn each_kept(entries: &[Entry], item: impl Fn(&syn::Type) -> TokenStream) -> TokenStream {
    let kept = entries.iter().filter(|entry| entry.attributes_named("rollback").next().is_none());
    kept.map(|entry| (entry.cfg(), item(&entry.ty)))
        .map(|(cfg, item)| quote!(#cfg #item,))
        .collect()
}
