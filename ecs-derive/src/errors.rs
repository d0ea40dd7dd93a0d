//! Collecting errors, so that all are reported together.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::ParseStream;

use crate::tokens::display;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn add(&mut self, culprit: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(culprit, message));
    }

    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    /// The value, if there was no error to record.
    pub fn take<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}

/// Refuses whatever follows a macro's declaration.
pub fn expect_end(input: ParseStream<'_>) -> syn::Result<()> {
    if input.is_empty() {
        return Ok(());
    }
    Err(input.error("expected nothing more: each macro call holds one declaration"))
}

/// The error for the second use of a word that is allowed once.
pub fn given_twice(word: &impl ToTokens) -> syn::Error {
    syn::Error::new_spanned(word, format!("`{}` is given twice: remove one", display(word)))
}
