//! What `docs/errors.md` quotes of the compiler.

use std::path::PathBuf;

use crate::messages::{self, Message};

const PAGE: &str = include_str!("../../../docs/errors.md");

/// A `compile_fail` listing of the page, and the `text` block that follows it.
pub struct Listing {
    number: usize,
    pub program: String,
    quotation: &'static str,
}

impl Listing {
    pub fn case(&self) -> PathBuf {
        format!("manual/listing_{}.rs", self.number).into()
    }

    /// What is wrong, unless the listing gives one message, which is the quoted one.
    pub fn judge(&self, messages: &[Message]) -> Option<String> {
        let (Self { quotation, .. }, output) = (self, messages::join(messages));
        let is_true = messages.len() == 1 && unwrapped(&output).contains(&unwrapped(quotation));
        (!is_true).then(|| format!("==== docs/errors.md quotes\n{quotation}\nfor\n{output}"))
    }
}

pub fn listings() -> Vec<Listing> {
    let blocks: Vec<_> = (PAGE.split("```").skip(1).step_by(2))
        .map(|block| block.split_once('\n').unwrap())
        .collect();
    let mistakes = blocks.iter().enumerate().filter(|(_, (info, _))| info.contains("compile_fail"));
    let listings: Vec<_> = mistakes
        .map(|(number, (_, code))| {
            let (language, quotation) = blocks[number + 1];
            assert_eq!(language, "text", "no message follows\n{code}");
            let program = format!("#![allow(unused)]\nfn main() {{\n{code}}}\n");
            Listing { number, program, quotation }
        })
        .collect();
    assert!(!listings.is_empty(), "the page shows no mistakes");
    listings
}

/// The rows, in tables whose first column is `Message`, that quote none of `messages`.
pub fn misquoted_rows(messages: &[Message]) -> Vec<String> {
    let output = messages::join(messages);
    let tables = PAGE.split("\n\n").filter(|block| block.starts_with("| Message |"));
    let rows: Vec<_> = tables.flat_map(|table| table.lines().skip(2)).collect();
    assert!(!rows.is_empty(), "the page has no table of messages");
    (rows.into_iter())
        .filter(|row| !row.split("``").nth(1).is_some_and(|quoted| output.contains(quoted.trim())))
        .map(|row| format!("==== no case says what docs/errors.md quotes in\n{row}"))
        .collect()
}

fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
