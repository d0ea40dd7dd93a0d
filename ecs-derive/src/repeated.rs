//! The rule for a user's type or path that output spells out in several places.
//!
//! An `unsafe` implementation is true only if every copy means the same. A macro may expand to
//! something else each time. And since only local variables are hygienic, a name that output
//! declares, such as the parameter `__W`, would capture some of the copies. The lifetime of a `dyn`
//! depends on where it stands too: it is inferred in an expression, and borrowed from a `&` around it.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Generics, Type};

use crate::errors::Errors;
use crate::tokens::any_word;

/// Refuses the first thing in `tokens` that could make two copies of them differ.
pub fn check(tokens: impl ToTokens, errors: &mut Errors) {
    errors.take(check_stream(tokens.into_token_stream()));
}

/// Checks the bounds of a derived type, which decide what a field such as `T::Item` means.
pub fn check_bounds(generics: &Generics, errors: &mut Errors) {
    generics.type_params().for_each(|parameter| check(&parameter.bounds, errors));
    check(&generics.where_clause, errors);
}

/// Refuses `Self` in a field of the struct `name`, whose type is repeated in other structs.
pub fn refuse_self(ty: &Type, name: &Ident, errors: &mut Errors) {
    if any_word(ty.to_token_stream(), &|word| word == "Self") {
        errors.add(ty, format!("this field's type cannot say `Self`: write `{name}`"));
    }
}

/// Refuses the name of a group's `world` in a listed type. It is a parameter around only some copies.
pub fn refuse_world(ty: &Type, world: &Ident, errors: &mut Errors) {
    if let Some(name) = find_unqualified(ty.to_token_stream(), &world.unraw()) {
        let message = format!(
            "`{name}` is this group's name for its world: write `self::{name}`, or choose another after `for`"
        );
        errors.add(name, message);
    }
}

fn find_unqualified(stream: TokenStream, wanted: &Ident) -> Option<Ident> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    tokens.iter().enumerate().find_map(|(position, token)| match token {
        TokenTree::Group(group) => find_unqualified(group.stream(), wanted),
        TokenTree::Ident(name) if !ends_in_path_separator(&tokens[..position]) => {
            (name.unraw() == *wanted).then(|| name.clone())
        }
        _ => None,
    })
}

/// A field's type, to be written after a `&` without lending its lifetime to a `dyn` inside.
pub fn behind_reference(ecs: impl ToTokens, ty: &Type) -> TokenStream {
    let ty = ty.to_token_stream();
    if any_word(ty.clone(), &|word| word == "dyn") {
        quote!(#ecs::__private::Same<#ty>)
    } else {
        ty
    }
}

fn check_stream(stream: TokenStream) -> syn::Result<()> {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    for (position, token) in tokens.iter().enumerate() {
        let before = &tokens[..position];
        match token {
            TokenTree::Group(_) if opens_macro(before) => {
                let message = "a macro here would be expanded several times: \
                               name its result with a `type` alias or a `const`";
                let call: TokenStream = tokens[position - 1..=position].iter().cloned().collect();
                return Err(syn::Error::new_spanned(call, message));
            }
            TokenTree::Group(group) => check_stream(group.stream())?,
            TokenTree::Ident(name) if is_reserved(name) && !ends_in_path_separator(before) => {
                let message = format!(
                    "`{name}` could be taken for a generated name: write `self::{name}`, or rename it"
                );
                return Err(syn::Error::new(name.span(), message));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether a group after `tokens` holds the arguments of a macro, or an attribute that may be one.
fn opens_macro(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., mark] if is_punct(mark, '#') => true,
        [.., TokenTree::Ident(_), mark] => is_punct(mark, '!'),
        [.., TokenTree::Group(path), mark] => {
            path.delimiter() == Delimiter::None && is_punct(mark, '!')
        }
        _ => false,
    }
}

/// Output declares types, constants and parameters only under such names.
fn is_reserved(name: &Ident) -> bool {
    let name = name.to_string();
    let rest = name.trim_start_matches("r#").strip_prefix("__");
    rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn ends_in_path_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., first, second] if is_punct(first, ':') && is_punct(second, ':'))
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}
