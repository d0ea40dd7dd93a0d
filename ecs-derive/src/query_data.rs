//! `#[derive(QueryData)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{DeriveInput, Fields};

use crate::Expansion;
use crate::attributes::{named, only_on_the_type, set_flag};
use crate::errors::Errors;
use crate::generics::{extended, world_and_context};
use crate::record::Record;
use crate::tokens::{any_word, at, unlinted, unlinted_visibility};

pub fn derive(input: &DeriveInput) -> Expansion {
    let mut record = Record::parse_borrowing(input, "QueryData")?;
    let is_declared_mutable = is_declared_mutable(input, &mut record.errors);
    let (ecs, name, tuple) = (&record.ecs, &input.ident, record.tuple());
    if !is_declared_mutable && !shows_writing(tuple.clone()) {
        let check = record.check_fields(&quote!(ReadOnlyQueryData));
        let term = read_only(&record, name, &tuple);
        return Ok(quote!(const _: () = { #check #term };));
    }

    let check = record.check_fields(&quote!(QueryData));
    let twin = format_ident!("{name}ReadOnly", span = at(name));
    let members = record.fields.members();
    let twin_struct = declare_twin(&record, &twin);
    let twin_term = read_only(&record, &twin, &quote!(<#tuple as #ecs::QueryData>::ReadOnly));
    let term = term(&record, name, &tuple);
    let (parameters, arguments, where_clause) = record.generics.split_for_impl();
    let terms = record.borrowing("static", &tuple);
    Ok(quote! {
        const _: () = {
            #check
            #twin_struct
            #twin_term
            #term

            #[automatically_derived]
            unsafe impl #parameters #ecs::QueryData for #name #arguments #where_clause {
                type ReadOnly = #twin #arguments;

                #[inline(always)]
                fn read_only(__fetch: Self::Fetch) -> <Self::ReadOnly as #ecs::SystemParam>::Fetch {
                    // Fields may be read through the twin alone, which must not be linted.
                    let _ = |__item: &Self| { #(let _ = &__item.#members;)* };
                    <#terms as #ecs::QueryData>::read_only(__fetch)
                }
            }
        };
    })
}

fn is_declared_mutable(input: &DeriveInput, errors: &mut Errors) -> bool {
    only_on_the_type(input, "query_data", errors);
    let mut mutable = None;
    for attribute in named(&input.attrs, "query_data") {
        errors.take(attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("mutable") {
                return Err(meta.error("unknown `query_data` attribute: expected `mutable`"));
            }
            set_flag(&mut mutable, &meta)
        }));
    }
    mutable.is_some()
}

/// Only a guess: a struct that is wrongly taken for read-only does not compile.
fn shows_writing(tokens: TokenStream) -> bool {
    any_word(tokens, &|word| word == "mut" || word.ends_with("Mut"))
}

fn declare_twin(record: &Record<'_>, twin: &Ident) -> TokenStream {
    let (ecs, visibility, generics) =
        (&record.ecs, unlinted_visibility(&record.input.vis), &record.generics);
    let where_clause = &generics.where_clause;
    let fields = record.fields.iter().map(|field| {
        let (visibility, ty) = (unlinted_visibility(&field.vis), record.gated(&field.ty));
        let name = field.ident.as_ref().map(unlinted).map(|name| quote!(#name:));
        quote_spanned!(at(&field.ty)=> #visibility #name <#ty as #ecs::QueryData>::ReadOnly)
    });
    match record.fields {
        Fields::Named(_) => {
            quote!(#visibility struct #twin #generics #where_clause { #(#fields),* })
        }
        _ => quote!(#visibility struct #twin #generics (#(#fields),*) #where_clause;),
    }
}

/// Makes `name`, whose fields are `tuple`, a term that is its own read-only form.
fn read_only(record: &Record<'_>, name: &Ident, tuple: &TokenStream) -> TokenStream {
    let (ecs, term) = (&record.ecs, term(record, name, tuple));
    let (parameters, arguments, where_clause) = record.generics.split_for_impl();
    let terms = record.borrowing("static", tuple);
    quote! {
        #term

        #[automatically_derived]
        unsafe impl #parameters #ecs::QueryData for #name #arguments #where_clause {
            type ReadOnly = Self;

            #[inline(always)]
            fn read_only(__fetch: Self::Fetch) -> Self::Fetch {
                #ecs::__private::assert_read_only::<#terms>();
                __fetch
            }
        }

        #[automatically_derived]
        unsafe impl #parameters #ecs::ReadOnlyQueryData for #name #arguments #where_clause {}
    }
}

/// Fetches `name` as `tuple` is fetched.
fn term(record: &Record<'_>, name: &Ident, tuple: &TokenStream) -> TokenStream {
    let ecs = &record.ecs;
    let (parameters, arguments, where_clause) = record.generics.split_for_impl();
    let (terms, item_terms) =
        (record.borrowing("static", tuple), record.borrowing("__item", tuple));
    let item_arguments = record.borrowing("__item", arguments.to_token_stream());
    let item = quote!({
        let __items: <#item_terms as #ecs::SystemParam>::Item<'__item> =
            unsafe { <#item_terms as #ecs::SystemParam>::item(__block, __slot) };
        __items
    });
    let assemble = record.assemble(name, &item);
    let param_in = quote!(#ecs::SystemParamIn<__W, __C>);
    let (world_parameters, world_where_clause) =
        extended(&record.generics, world_and_context(), [quote!(#terms: #param_in)]);
    quote! {
        #[automatically_derived]
        unsafe impl #parameters #ecs::SystemParam for #name #arguments #where_clause {
            type Item<'__item> = #name #item_arguments;
            type State = <#terms as #ecs::SystemParam>::State;
            type Fetch = <#terms as #ecs::SystemParam>::Fetch;

            #[inline(always)]
            unsafe fn item<'__item>(
                __block: &#ecs::__private::BlockOf<Self>,
                __slot: ::core::primitive::usize,
            ) -> Self::Item<'__item> {
                #assemble
            }
        }

        #[automatically_derived]
        unsafe impl #world_parameters #param_in for #name #arguments #world_where_clause {
            const ACCESS: #ecs::__private::Access = <#terms as #param_in>::ACCESS;

            #[inline(always)]
            unsafe fn fetch(__env: &#ecs::__private::Env, __state: *mut Self::State) -> Self::Fetch {
                unsafe { <#terms as #param_in>::fetch(__env, __state) }
            }
        }
    }
}
