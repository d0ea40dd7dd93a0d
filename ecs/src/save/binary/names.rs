//! Short texts, which a section spells out once and then calls by number.

use std::collections::HashMap;
use std::string::String;
use std::vec::Vec;

use crate::codec::bytes::{Input, put_bytes, put_varint};

/// A longer text is spelt out each time, so that few bytes cannot stand for many.
pub(super) const MAX_NAME_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct NameWriter(HashMap<String, u64>);

impl NameWriter {
    pub(super) fn put(&mut self, out: &mut Vec<u8>, name: &str) {
        let is_short = name.len() <= MAX_NAME_BYTES;
        if is_short && let Some(&number) = self.0.get(name) {
            return put_varint(out, number);
        }
        out.push(0);
        put_bytes(out, name.as_bytes());
        if is_short {
            self.0.insert(name.into(), self.0.len() as u64 + 1);
        }
    }
}

#[derive(Default)]
pub(super) struct NameReader<'a>(Vec<&'a str>);

impl<'a> NameReader<'a> {
    pub(super) fn take(&mut self, input: &mut Input<'a>) -> Option<&'a str> {
        if let Some(position) = input.varint::<usize>()?.checked_sub(1) {
            return self.0.get(position).copied();
        }
        let name = input.text()?;
        self.0.extend(Some(name).filter(|name| name.len() <= MAX_NAME_BYTES));
        Some(name)
    }
}
