//! `#[derive(SystemParam)]`.

use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, GenericParam, Generics};

use crate::Expansion;
use crate::generics::{always_copy, extended, world_and_context};
use crate::record::Record;

pub fn derive(input: &DeriveInput) -> Expansion {
    let record = Record::parse_borrowing(input, "SystemParam")?;
    let check = record.check_fields(&quote!(SystemParam));
    let (ecs, name) = (&record.ecs, &input.ident);
    let (private, name_text) = (quote!(#ecs::__private), name.to_string());
    let (parameters, arguments, where_clause) = record.generics.split_for_impl();
    let (fields, item_fields) =
        (record.borrowing("static", record.tuple()), record.borrowing("__item", record.tuple()));
    let item_arguments = record.borrowing("__item", arguments.to_token_stream());
    let item = quote!({
        let __items: <#item_fields as #ecs::SystemParam>::Item<'__item> =
            unsafe { <#item_fields as #ecs::SystemParam>::item(&__block.0, __slot) };
        __items
    });
    let assemble = record.assemble(name, &item);
    let param_in = quote!(#ecs::SystemParamIn<__W, __C>);
    let (world_parameters, world_where_clause) =
        extended(&record.generics, world_and_context(), [quote!(#fields: #param_in)]);

    // Two wrappers with private fields keep private types out of the public implementation.
    let hidden = without_lifetime(&record)?;
    let (hidden_parameters, hidden_arguments, hidden_where_clause) = hidden.split_for_impl();
    let block_is_copy = always_copy(&format_ident!("__Block"), &hidden);

    Ok(quote! {
        const _: () = {
            #check

            pub struct __Block #hidden_parameters (#private::BlockOf<#fields>) #hidden_where_clause;
            #[repr(transparent)]
            pub struct __State #hidden_parameters (<#fields as #ecs::SystemParam>::State) #hidden_where_clause;

            #block_is_copy

            #[automatically_derived]
            unsafe impl #hidden_parameters #private::State for __State #hidden_arguments #hidden_where_clause {
                const CONTENTS: #ecs::rollback::__private::Contents =
                    <<#fields as #ecs::SystemParam>::State as #private::State>::CONTENTS;

                fn new() -> Self {
                    Self(#private::State::new())
                }
            }

            #[automatically_derived]
            unsafe impl #parameters #ecs::SystemParam for #name #arguments #where_clause {
                type Item<'__item> = #name #item_arguments;
                type State = __State #hidden_arguments;
                type Fetch = #private::Constant<__Block #hidden_arguments>;

                #[inline(always)]
                unsafe fn item<'__item>(
                    __block: &#private::BlockOf<Self>,
                    __slot: ::core::primitive::usize,
                ) -> Self::Item<'__item> {
                    #assemble
                }

                #[inline(always)]
                fn is_ready(__block: &#private::BlockOf<Self>) -> ::core::primitive::bool {
                    <#fields as #ecs::SystemParam>::is_ready(&__block.0)
                }
            }

            #[automatically_derived]
            unsafe impl #world_parameters #param_in for #name #arguments #world_where_clause {
                const ACCESS: #private::Access =
                    #private::Access::of_struct(#name_text, <#fields as #param_in>::ACCESS);

                #[inline]
                unsafe fn fetch(__env: &#private::Env, __state: *mut Self::State) -> Self::Fetch {
                    #private::Constant(__Block(unsafe {
                        #private::fetch_once::<__W, __C, #fields>(__env, &raw mut (*__state).0)
                    }))
                }

                unsafe fn batch(__env: &#private::Env, __phase: #private::Batching) {
                    unsafe { <#fields as #param_in>::batch(__env, __phase) }
                }
            }
        };
    })
}

/// The struct's generics, with `'static` for its lifetime.
fn without_lifetime(record: &Record<'_>) -> syn::Result<Generics> {
    let Generics { params, where_clause, .. } = &record.generics;
    let others = params.iter().filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
    let generics = syn::parse2(record.borrowing("static", quote!(<#(#others),*>)))?;
    let where_clause = syn::parse2(record.borrowing("static", where_clause))?;
    Ok(Generics { where_clause, ..generics })
}
