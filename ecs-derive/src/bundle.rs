//! `#[derive(Bundle)]`.

use quote::quote;
use syn::{DeriveInput, parse_quote};

use crate::Expansion;
use crate::generics::extended;
use crate::record::Record;

pub fn derive(input: &DeriveInput) -> Expansion {
    let record = Record::parse(input, "Bundle")?;
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return Err(syn::Error::new_spanned(
            lifetime,
            "a bundle owns its components: remove the lifetime",
        ));
    }
    let (ecs, errors, name) = (&record.ecs, &record.errors, &input.ident);
    let types: Vec<_> = record.fields.iter().map(|field| &field.ty).collect();
    let members: Vec<_> = record.fields.members().collect();
    let bundle = quote!(#ecs::Bundle<__W>);
    let (parameters, where_clause) = extended(
        &record.generics,
        [parse_quote!(__W)],
        types.iter().map(|ty| quote!(#ty: #bundle)),
    );
    let arguments = input.generics.split_for_impl().1;
    let take = quote!(#ecs::param::Take<__W>);
    let (take_parameters, take_where_clause) = extended(
        &record.generics,
        [parse_quote!(__W: #ecs::Schema)],
        types.iter().map(|ty| quote!(#ty: #take)),
    );
    let (own_parameters, _, own_where_clause) = record.generics.split_for_impl();
    let of_each_type = |name| {
        let of = |ty| quote!(<#ty as #ecs::__private::#name<__W, <#ty as #bundle>::__Shape>>);
        types.iter().map(of).collect::<Vec<_>>()
    };
    let (unpack, repack) = (of_each_type(quote!(Unpack)), of_each_type(quote!(Repack)));
    Ok(quote! {
        #errors

        #[automatically_derived]
        impl #own_parameters #ecs::__private::Shaped for #name #arguments #own_where_clause {
            type Shape = #ecs::__private::Composite;
        }

        #[automatically_derived]
        impl #take_parameters #ecs::__private::Repack<__W> for #name #arguments #take_where_clause {
            fn find(__entity: &#ecs::__private::Giver<'_, __W>) -> ::core::option::Option<#ecs::Signature<__W>> {
                ::core::option::Option::Some(#ecs::Signature::EMPTY #(.union(#repack::find(__entity)?))*)
            }

            fn take(__entity: &mut #ecs::__private::Giver<'_, __W>) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(Self { #(#members: #repack::take(__entity)?),* })
            }
        }

        #[automatically_derived]
        unsafe impl #parameters #ecs::__private::Unpack<__W> for #name #arguments #where_clause {
            const ACCESS: #ecs::__private::Access =
                #ecs::__private::Access::all(&[#(#unpack::ACCESS),*]);
            // A `Drop` of the struct's own, which only `Copy` fields allow, would run in `unpack`.
            const UNIFORM: ::core::primitive::bool = true #(&& #unpack::UNIFORM)*
                && (!::core::mem::needs_drop::<Self>() #(|| ::core::mem::needs_drop::<#types>())*);

            #[inline]
            fn kind(&self) -> ::core::primitive::u64 {
                0_u64 #(.wrapping_add(#unpack::kind(&self.#members)))*
            }

            #[inline]
            fn show_wired(
                &self,
                __visit: &mut impl ::core::ops::FnMut(::core::primitive::usize, &dyn ::core::any::Any),
            ) {
                #(#unpack::show_wired(&self.#members, __visit);)*
            }

            #[inline]
            fn __descendant_count(&self) -> ::core::primitive::usize {
                0 #(+ #unpack::__descendant_count(&self.#members))*
            }

            #[inline]
            fn unpack(self, __sink: &mut impl #ecs::__private::Sink<__W>) {
                // An attribute macro below the derive may have added a field that is no component.
                let Self { #(#members: _),* } = self;
                #(#unpack::unpack(self.#members, __sink);)*
            }
        }
    })
}
