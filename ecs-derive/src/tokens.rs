//! Helpers that every macro's output needs.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, Path};

/// The path of the `ecs` crate for a derive: `#[ecs(crate = path)]`, or else `::ecs`.
pub fn crate_path(attributes: &[Attribute]) -> syn::Result<TokenStream> {
    let mut path = quote!(::ecs);
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("ecs")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("crate") {
                return Err(meta.error("unknown `ecs` attribute: expected `crate = path`"));
            }
            path = meta.value()?.call(Path::parse_mod_style)?.into_token_stream();
            Ok(())
        })?;
    }
    Ok(path)
}

/// A span that errors show at `culprit`, but that lints see as the macro's own. So generated
/// `unsafe` does not trip the user's `forbid(unsafe_code)`.
pub fn at(culprit: &impl Spanned) -> Span {
    Span::call_site().located_at(culprit.span())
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
