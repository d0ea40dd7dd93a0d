//! A world or a group, as it was written.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Expr, ExprPath, Ident, Pat, Token, Type, Visibility, WhereClause, braced, bracketed,
    token,
};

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
    /// Validation adds a component for each.
    pub links: Vec<Entry>,
    /// Validation adds a resource and a component for each.
    pub states: Vec<Entry>,
    pub observers: Vec<Observer>,
    /// Whether `observers` is written before `groups`.
    pub own_observers_lead: bool,
    /// What `for W where ..` says: a group's name for the world, and its needs.
    pub world: Option<Ident>,
    pub where_clause: Option<WhereClause>,
    /// Whether it was marked `#[rollback]`.
    pub rollback: bool,
    /// Whether it was marked `#[watch]`.
    pub watch: bool,
}

/// One type in a list: `#[attribute] argument: Type = value`.
pub struct Entry {
    pub attributes: Vec<Attribute>,
    pub argument: Option<Ident>,
    pub ty: Type,
    pub value: Option<Expr>,
    pub role: Role,
}

/// Why a type is in its list.
#[derive(Clone)]
pub enum Role {
    Listed,
    /// It is the component of this type under `links`.
    Link(Box<Type>),
    /// It is the resource or the component of the state at this position.
    State(usize),
}

pub struct Observer {
    pub attributes: Vec<Attribute>,
    pub path: ExprPath,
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
        let world = input.parse::<Option<Token![for]>>()?.map(|_| input.parse()).transpose()?;
        let where_clause = if world.is_some() { input.parse()? } else { None };
        if !input.peek(token::Brace) {
            return Err(
                input.error("expected `{ components: [..], .. }`: there can be no generics here")
            );
        }
        let body;
        braced!(body in input);
        let [mut components, mut resources, mut events, mut groups, mut links, mut states] =
            [const { None }; 6];
        let (mut observers, mut own_observers_lead) = (None, false);
        while !body.is_empty() {
            let key: Ident = body.parse()?;
            match key.to_string().as_str() {
                "components" => parse_list(&key, &body, &mut components)?,
                "resources" => parse_list(&key, &body, &mut resources)?,
                "events" => parse_list(&key, &body, &mut events)?,
                "groups" => parse_list(&key, &body, &mut groups)?,
                "links" => parse_list(&key, &body, &mut links)?,
                "states" => parse_list(&key, &body, &mut states)?,
                "observers" => {
                    own_observers_lead = groups.is_none();
                    parse_list(&key, &body, &mut observers)?;
                }
                _ => {
                    let message = format!(
                        "unknown list `{key}`: expected `components`, `resources`, `events`, `states`, `links`, `observers` or `groups`"
                    );
                    return Err(syn::Error::new(key.span(), message));
                }
            }
            if !body.is_empty() {
                body.parse::<Token![,]>()?;
            }
        }
        expect_end(input)?;
        let [components, resources, events, groups, links, states] =
            [components, resources, events, groups, links, states].map(Option::unwrap_or_default);
        Ok(Self {
            ecs,
            attributes,
            visibility,
            name,
            components,
            resources,
            events,
            groups,
            links,
            states,
            observers: observers.unwrap_or_default(),
            own_observers_lead,
            world,
            where_clause,
            rollback: false,
            watch: false,
        })
    }
}

fn parse_list<T: Parse>(
    key: &Ident,
    input: ParseStream<'_>,
    list: &mut Option<Vec<T>>,
) -> syn::Result<()> {
    if input.parse::<Option<Token![:]>>()?.is_none() || !input.peek(token::Bracket) {
        return Err(input.error(format_args!("expected `{key}: [..]`")));
    }
    let entries;
    bracketed!(entries in input);
    match list.replace(entries.parse_terminated(T::parse, Token![,])?.into_iter().collect()) {
        Some(_) => {
            Err(syn::Error::new(key.span(), format!("`{key}` is given twice: merge the two lists")))
        }
        None => Ok(()),
    }
}

impl Parse for Observer {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let start = input.span();
        let path =
            input.parse().map_err(|_| syn::Error::new(start, "expected the name of a function"))?;
        Ok(Self { attributes, path })
    }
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
        Ok(Self { attributes, argument, ty, value, role: Role::Listed })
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

    /// Whether it is a resource with a change mark.
    pub fn is_tracked(&self) -> bool {
        matches!(self.role, Role::State(_)) || self.attributes_named("track").next().is_some()
    }

    /// The pattern of `#[within(..)]`.
    pub fn within(&self) -> Option<syn::Result<Pat>> {
        self.attributes_named("within")
            .next()
            .map(|within| within.parse_args_with(Pat::parse_multi))
    }

    /// The `R` of `#[bubble(R)]`.
    pub fn bubble(&self) -> Option<syn::Result<Type>> {
        self.attributes_named("bubble").next().map(Attribute::parse_args)
    }

    /// The `n` of `#[keep(n)]`.
    pub fn keep(&self) -> Option<syn::Result<Expr>> {
        self.attributes_named("keep").next().map(Attribute::parse_args)
    }
}
