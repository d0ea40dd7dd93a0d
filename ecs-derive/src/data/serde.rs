//! What `#[serde(..)]` says about a field. Mistakes in it are for serde to report.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, ExprPath, LitStr};

use crate::attributes::named;

#[derive(Default)]
pub struct SerdeOptions {
    /// Whether it is not written, or not read.
    pub is_skipped: bool,
    /// The functions that write and read it, if they are not its own.
    pub write: Option<TokenStream>,
    pub read: Option<TokenStream>,
}

impl SerdeOptions {
    pub fn parse(attributes: &[Attribute]) -> Self {
        let mut options = Self::default();
        for list in
            named(attributes, "serde").filter_map(|attribute| attribute.meta.require_list().ok())
        {
            let tokens = Vec::from_iter(list.tokens.clone());
            for option in tokens
                .split(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ','))
            {
                let Some(TokenTree::Ident(key)) = option.first() else { continue };
                let text =
                    option.get(2).and_then(|value| syn::parse2::<LitStr>(quote!(#value)).ok());
                match (
                    key.to_string().as_str(),
                    text.and_then(|text| text.parse::<ExprPath>().ok()),
                ) {
                    ("skip" | "skip_serializing" | "skip_deserializing", _) => {
                        options.is_skipped = true
                    }
                    ("serialize_with", Some(path)) => options.write = Some(quote!(#path)),
                    ("deserialize_with", Some(path)) => options.read = Some(quote!(#path)),
                    ("with", Some(path)) => {
                        options.write = Some(quote!(#path::serialize));
                        options.read = Some(quote!(#path::deserialize));
                    }
                    _ => {}
                }
            }
        }
        options
    }

    pub fn has_functions(&self) -> bool {
        self.write.is_some() || self.read.is_some()
    }
}
