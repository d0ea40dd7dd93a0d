//! A world or a group, as it was written.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Ident, Token, Type, Visibility, braced, bracketed, token};

use crate::attributes::named;
use crate::errors::expect_end;

pub struct Declaration {
    /// The `$crate` of `ecs`.
    pub ecs: TokenTree,
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub components: Vec<Entry>,
    pub resources: Vec<Entry>,
    pub events: Vec<Entry>,
    pub groups: Vec<Entry>,
    /// Whether it was marked `#[rollback]`.
    pub rollback: bool,
}

/// One type in a list: `#[attribute] argument: Type = value`.
pub struct Entry {
    pub attributes: Vec<Attribute>,
    pub argument: Option<Ident>,
    pub ty: Type,
    pub value: Option<Expr>,
}

impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ecs = input.parse()?;
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        if input.parse::<Option<Token![struct]>>()?.is_none() {
            return Err(input.error("expected `struct Name { components: [..], .. }`"));
        }
        let name = input.parse()?;
        if !input.peek(token::Brace) {
            return Err(
                input.error("expected `{ components: [..], .. }`: there can be no generics here")
            );
        }
        let body;
        braced!(body in input);
        let [mut components, mut resources, mut events, mut groups] = [None, None, None, None];
        while !body.is_empty() {
            let key: Ident = body.parse()?;
            let list = match key.to_string().as_str() {
                "components" => &mut components,
                "resources" => &mut resources,
                "events" => &mut events,
                "groups" => &mut groups,
                _ => {
                    let message = format!(
                        "unknown list `{key}`: expected `components`, `resources`, `events` or `groups`"
                    );
                    return Err(syn::Error::new(key.span(), message));
                }
            };
            if list.replace(parse_list(&key, &body)?).is_some() {
                return Err(syn::Error::new(
                    key.span(),
                    format!("`{key}` is given twice: merge the two lists"),
                ));
            }
            if !body.is_empty() {
                body.parse::<Token![,]>()?;
            }
        }
        expect_end(input)?;
        let [components, resources, events, groups] =
            [components, resources, events, groups].map(Option::unwrap_or_default);
        Ok(Self {
            ecs,
            attributes,
            visibility,
            name,
            components,
            resources,
            events,
            groups,
            rollback: false,
        })
    }
}

fn parse_list(key: &Ident, input: ParseStream<'_>) -> syn::Result<Vec<Entry>> {
    if input.parse::<Option<Token![:]>>()?.is_none() || !input.peek(token::Bracket) {
        return Err(input.error(format_args!("expected `{key}: [..]`")));
    }
    let entries;
    bracketed!(entries in input);
    Ok(entries.parse_terminated(Entry::parse, Token![,])?.into_iter().collect())
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let mut argument = None;
        if input.peek(Ident) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
            argument = Some(input.parse()?);
            input.parse::<Token![:]>()?;
        }
        let start = input.span();
        let ty = input.parse().map_err(|_| syn::Error::new(start, "expected a type"))?;
        let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { attributes, argument, ty, value })
    }
}

impl Entry {
    pub fn attributes_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Attribute> {
        named(&self.attributes, name)
    }

    /// The `#[cfg]` attributes, to be repeated on everything that is generated for the entry.
    pub fn cfg(&self) -> TokenStream {
        self.attributes_named("cfg").map(ToTokens::to_token_stream).collect()
    }

    /// An attribute that holds exactly where the entry is left out.
    pub fn cfg_absent(&self) -> TokenStream {
        let lists =
            self.attributes_named("cfg").filter_map(|attribute| attribute.meta.require_list().ok());
        let predicates = lists.map(|list| &list.tokens);
        quote!(#[cfg(not(all(#(#predicates),*)))])
    }

    /// The `n` of `#[keep(n)]`.
    pub fn keep(&self) -> Option<syn::Result<Expr>> {
        self.attributes_named("keep").next().map(Attribute::parse_args)
    }
}
