//! Helpers that every macro's output needs.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{PathSegment, Type, VisRestricted, Visibility};

/// A span that errors show at `culprit`, but that lints see as the macro's own. So generated
/// `unsafe` does not trip the user's `forbid(unsafe_code)`.
pub fn at(culprit: &impl Spanned) -> Span {
    Span::call_site().located_at(culprit.span())
}

/// The name of a user's field for a generated struct, in which it is not linted as unread.
pub fn unlinted(field: &Ident) -> Ident {
    // The name moves into this crate's edition, which has one keyword more than 2021.
    let mut name = if field == "gen" { Ident::new_raw("gen", field.span()) } else { field.clone() };
    name.set_span(at(field));
    name
}

/// A user's visibility for a generated item. Lints take an item for the user's if it starts with a
/// `pub` from one of their own macros.
pub fn unlinted_visibility(visibility: &Visibility) -> Visibility {
    let mut visibility = visibility.clone();
    if let Visibility::Public(word)
    | Visibility::Restricted(VisRestricted { pub_token: word, .. }) = &mut visibility
    {
        word.span = Span::call_site();
    }
    visibility
}

/// Output in which no name counts as the user's own mention of a deprecated item.
pub fn unlinted_names(tokens: TokenStream) -> TokenStream {
    let unlint = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            let span = group.span();
            token = Group::new(group.delimiter(), unlinted_names(group.stream())).into();
            token.set_span(span);
        }
        // These two mean something else in another context.
        if !matches!(&token, TokenTree::Ident(name) if name == "$crate" || name == "gen") {
            token.set_span(Span::call_site().located_at(token.span()));
        }
        token
    };
    tokens.into_iter().map(unlint).collect()
}

/// `ty`, in a form that causes no more errors once the constant `check` has failed to compile.
pub fn gated(ecs: impl ToTokens, check: &str, ty: impl ToTokens) -> TokenStream {
    let check = Ident::new(check, Span::call_site());
    quote!(<#ecs::__private::IfValid<#check> as #ecs::__private::Gate<#ty>>::Type)
}

/// Shows errors about `tokens` at `span`, without changing what the tokens refer to.
pub fn located(tokens: impl ToTokens, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_token_stream().into_iter().map(locate).collect()
}

/// A type or path as people write it, without the spaces that tokens put in.
pub fn display(tokens: &impl ToTokens) -> String {
    let mut text = String::new();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for piece in tokens.to_token_stream().to_string().split_whitespace() {
        if text.ends_with([',', ';']) || (text.ends_with(is_word) && piece.starts_with(is_word)) {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text.replace("$crate::", "")
}

/// The last name of a type that is spelt as a path, with its arguments.
pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ty {
        Type::Path(path) => path.path.segments.last(),
        Type::Group(group) => last_segment(&group.elem),
        _ => None,
    }
}

/// Whether any identifier among `tokens`, however deep, passes `test`.
pub fn any_word(tokens: TokenStream, test: &impl Fn(&str) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => test(&word.to_string()),
        TokenTree::Group(group) => any_word(group.stream(), test),
        _ => false,
    })
}

/// `tokens` with the lifetime `'from` renamed to `'to`.
pub fn rename_lifetime(tokens: TokenStream, from: &Ident, to: &str) -> TokenStream {
    let mut follows_apostrophe = false;
    let rename = |token: TokenTree| {
        let renamed = match &token {
            TokenTree::Ident(name) if follows_apostrophe && name == from => {
                Ident::new(to, name.span()).into()
            }
            TokenTree::Group(group) => {
                let mut renamed =
                    Group::new(group.delimiter(), rename_lifetime(group.stream(), from, to));
                renamed.set_span(group.span());
                renamed.into()
            }
            _ => token.clone(),
        };
        follows_apostrophe = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        renamed
    };
    tokens.into_iter().map(rename).collect()
}

/// A tuple of `members`, nested where there are more than the library's tuples hold.
pub fn nested_tuple(mut members: Vec<TokenStream>) -> TokenStream {
    const LONGEST: usize = 16;
    while members.len() > LONGEST {
        members = members.chunks(LONGEST).map(|chunk| quote!((#(#chunk,)*))).collect();
    }
    quote!((#(#members,)*))
}

/// The call that gives a step or an observer its span in a profiler. Without the feature there is
/// none, so that it costs no build time.
pub fn profiled(ecs: &impl ToTokens, name: &str) -> Option<TokenStream> {
    cfg!(feature = "profiling").then(|| quote!(.profiled(#ecs::__private::profiler_span!(#name))))
}
