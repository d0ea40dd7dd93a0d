//! A component and its attributes, as they were written.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::{
    Data, DeriveInput, Expr, Field, Generics, Member, Path, Token, Type, parenthesized, token,
};

use crate::attributes::{crate_path, named, only_on_the_type, set_flag, set_once};
use crate::errors::Errors;
use crate::generics::with_static_types;
use crate::tokens::display;

pub struct Component<'a> {
    pub ecs: TokenStream,
    pub input: &'a DeriveInput,
    /// The declared generics, with every type parameter `'static`.
    pub generics: Generics,
    pub options: Options,
    /// The fields marked `#[component(target)]`.
    pub marked_targets: Vec<(Member, &'a Field)>,
}

/// Each flag is the word that set it, for errors to point at.
#[derive(Default)]
pub struct Options {
    pub sparse: Option<Path>,
    pub soa: Option<Path>,
    pub track: Option<Path>,
    pub immutable: Option<Path>,
    pub hooks: Option<Path>,
    /// Within `hooks(..)`.
    pub generic: Option<Path>,
    pub index: Option<Path>,
    /// Within `index(..)`.
    pub hash: Option<Path>,
    pub relation: Option<Path>,
    pub cascade: Option<Path>,
    pub cycles: Option<Path>,
    pub one_to_one: Option<Path>,
    pub requires: Vec<Requirement>,
}

pub struct Requirement {
    pub ty: Type,
    pub value: Option<Expr>,
}

impl<'a> Component<'a> {
    pub fn parse(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let mut options = Options::default();
        for attribute in named(&input.attrs, "component") {
            errors.take(attribute.parse_nested_meta(|meta| options.parse_one(&meta)));
        }
        let mut marked_targets = Vec::new();
        for (member, field) in fields(input) {
            let mut target = None;
            for attribute in named(&field.attrs, "component") {
                errors.take(attribute.parse_nested_meta(|meta| {
                    if !meta.path.is_ident("target") {
                        return Err(meta.error(
                            "a field takes only `#[component(target)]`: put the rest on the type",
                        ));
                    }
                    set_flag(&mut target, &meta)
                }));
            }
            marked_targets.extend(target.map(|_| (member, field)));
        }
        if !matches!(input.data, Data::Struct(_)) {
            only_on_the_type(input, "component", errors);
        }
        let ecs = crate_path(input, errors);
        Self { ecs, input, generics: with_static_types(&input.generics), options, marked_targets }
    }

    /// The field that a relation points with.
    pub fn target(&self) -> Option<(Member, &'a Field)> {
        let candidates =
            if self.marked_targets.is_empty() { &fields(self.input) } else { &self.marked_targets };
        if let [only] = &candidates[..] { Some(only.clone()) } else { None }
    }
}

impl Options {
    pub fn is_mutable(&self) -> bool {
        self.immutable.is_none() && self.index.is_none() && self.relation.is_none()
    }

    pub fn is_plain(&self) -> bool {
        self.hooks.is_none()
            && self.index.is_none()
            && self.relation.is_none()
            && self.requires.is_empty()
    }

    fn parse_one(&mut self, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
        let word = display(&meta.path);
        let flag = match word.as_str() {
            "sparse" => &mut self.sparse,
            "soa" => &mut self.soa,
            "track" => &mut self.track,
            "immutable" => &mut self.immutable,
            "hooks" if meta.input.peek(token::Paren) => {
                return set_qualified(&mut self.hooks, &mut self.generic, "generic", meta);
            }
            "hooks" => &mut self.hooks,
            "index" if meta.input.peek(token::Paren) => {
                return set_qualified(&mut self.index, &mut self.hash, "hash", meta);
            }
            "index" => &mut self.index,
            "relation" => &mut self.relation,
            "cascade" => &mut self.cascade,
            "cycles" => &mut self.cycles,
            "one_to_one" => &mut self.one_to_one,
            "requires" => {
                if !meta.input.peek(token::Paren) {
                    return Err(meta.error("expected `requires(Component, ..)`"));
                }
                let list;
                parenthesized!(list in meta.input);
                self.requires.extend(list.parse_terminated(Requirement::parse, Token![,])?);
                return Ok(());
            }
            _ => {
                return Err(meta.error(format_args!(
                    "unknown component attribute `{word}`: expected `sparse`, `soa`, `track`, \
                     `immutable`, `hooks`, `requires(..)`, `index`, `relation`, `cascade`, `cycles` or `one_to_one`"
                )));
            }
        };
        set_flag(flag, meta)
    }
}

/// Records `word(qualifier)`.
fn set_qualified(
    word: &mut Option<Path>,
    flag: &mut Option<Path>,
    qualifier: &str,
    meta: &ParseNestedMeta<'_>,
) -> syn::Result<()> {
    set_once(word, meta.path.clone(), meta)?;
    let word = display(&meta.path);
    meta.parse_nested_meta(|meta| {
        if !meta.path.is_ident(qualifier) {
            return Err(meta.error(format_args!("expected `{word}` or `{word}({qualifier})`")));
        }
        set_flag(flag, &meta)
    })
}

impl Requirement {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ty = input.parse()?;
        let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { ty, value })
    }
}

/// The fields of a struct. Other types have none.
pub fn fields(input: &DeriveInput) -> Vec<(Member, &Field)> {
    match &input.data {
        Data::Struct(data) => data.fields.members().zip(&data.fields).collect(),
        _ => Vec::new(),
    }
}
