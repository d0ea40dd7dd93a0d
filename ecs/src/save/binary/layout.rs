//! A [`Layout`] in a file, and bare bytes as tokens for a type that has changed since.

use std::vec::Vec;

use super::names::{MAX_NAME_BYTES, NameReader, NameWriter};
use super::{Allowance, broken};
use crate::codec::bytes::{Input, put_varint};
use crate::codec::layout::Step;
use crate::codec::{Fault, Layout, MAX_DEPTH, Tag, Token};

/// Appends a layout, unless one of its names is too long.
pub(super) fn write(layout: &Layout<'_>, out: &mut Vec<u8>) -> Option<()> {
    Writer { layout, out, names: NameWriter::default() }.value(layout.root()).map(drop)
}

struct Writer<'a> {
    layout: &'a Layout<'a>,
    out: &'a mut Vec<u8>,
    names: NameWriter,
}

impl Writer<'_> {
    fn name(&mut self, name: &str) -> Option<()> {
        (name.len() <= MAX_NAME_BYTES).then(|| self.names.put(self.out, name))
    }

    /// Writes the value that starts at step `at`, and returns the step after it.
    fn value(&mut self, mut at: usize) -> Option<usize> {
        let Step { tag, choice, .. } = *self.layout.steps.get(at)?;
        self.out.push(tag as u8);
        at += 1;
        match tag {
            Tag::Tuple | Tag::Struct => {
                while let Some(step) = self.layout.steps.get(at).filter(|step| step.tag != Tag::End)
                {
                    at = self.value(at)?;
                    if tag == Tag::Struct {
                        self.name(step.field)?;
                    }
                }
                return self.value(at);
            }
            Tag::Some | Tag::Variant | Tag::List | Tag::Map => {
                let branches = &self.layout.choices[choice as usize];
                put_varint(self.out, branches.len() as u64);
                for branch in branches {
                    if tag == Tag::Variant {
                        put_varint(self.out, branch.index.into());
                        self.name(branch.name)?;
                    }
                    let next = self.value(branch.start)?;
                    if tag == Tag::Map {
                        self.value(next)?;
                    }
                }
            }
            _ => {}
        }
        Some(at)
    }
}

pub(super) fn read(bytes: &[u8]) -> Option<Layout<'_>> {
    let mut reader =
        Reader { input: Input(bytes), names: NameReader::default(), layout: Layout::new() };
    let mut steps = Vec::new();
    reader.value(&mut steps, 0)?;
    reader.layout.add(0, 0, "", steps);
    reader.input.0.is_empty().then_some(reader.layout)
}

struct Reader<'a> {
    input: Input<'a>,
    names: NameReader<'a>,
    layout: Layout<'a>,
}

impl<'a> Reader<'a> {
    fn name(&mut self) -> Option<&'a str> {
        self.names.take(&mut self.input).filter(|name| name.len() <= MAX_NAME_BYTES)
    }

    /// Appends the steps of a value, and says whether that takes any bytes.
    fn value(&mut self, steps: &mut Vec<Step<'a>>, depth: usize) -> Option<bool> {
        let tag = Tag::numbered(self.input.byte()?).filter(|_| depth <= MAX_DEPTH + 1)?;
        let choice = steps.push_mut(self.layout.step(tag, "")).choice;
        match tag {
            Tag::End | Tag::None | Tag::Field | Tag::Newtype | Tag::Number => None,
            Tag::Unit => Some(false),
            Tag::Tuple | Tag::Struct => {
                let mut has_bytes = false;
                while *self.input.0.first()? != Tag::End as u8 {
                    let start = steps.len();
                    has_bytes |= self.value(steps, depth + 1)?;
                    if tag == Tag::Struct {
                        steps[start].field = self.name()?;
                    }
                }
                self.input.byte();
                steps.push(self.layout.step(Tag::End, ""));
                Some(has_bytes)
            }
            Tag::Some | Tag::Variant | Tag::List | Tag::Map => {
                let mut last = None;
                for _ in 0..self.input.count()? {
                    let (index, name) = if tag == Tag::Variant {
                        (self.input.varint()?, self.name()?)
                    } else {
                        (0, "")
                    };
                    let mut branch = Vec::new();
                    let mut has_bytes = self.value(&mut branch, depth + 1)?;
                    has_bytes |= tag == Tag::Map && self.value(&mut branch, depth + 1)?;
                    let is_sound = last.replace(index) < Some(index)
                        && (has_bytes || matches!(tag, Tag::Some | Tag::Variant));
                    is_sound.then(|| self.layout.add(choice, index, name, branch))?;
                }
                Some(true)
            }
            _ => Some(true),
        }
    }
}

/// Bytes that have a layout.
pub(super) struct Unpacker<'l, 'a> {
    pub(super) layout: &'l Layout<'a>,
    pub(super) input: Input<'a>,
    pub(super) allowance: Allowance,
}

impl<'a> Unpacker<'_, 'a> {
    /// Appends the tokens of the value that starts at step `at`, and returns the step after it.
    pub(super) fn value(
        &mut self,
        mut at: usize,
        tokens: &mut Vec<Token<'a>>,
    ) -> Result<usize, Fault> {
        self.allowance.spend()?;
        let (layout, Step { tag, choice, .. }) = (self.layout, &self.layout.steps[at]);
        let branch = |index| layout.branch(*choice, index).ok_or_else(broken);
        at += 1;
        match *tag {
            Tag::Tuple | Tag::Struct => {
                tokens.push(if *tag == Tag::Tuple { Token::Tuple } else { Token::Struct("") });
                while layout.steps[at].tag != Tag::End {
                    tokens.extend(
                        (*tag == Tag::Struct).then_some(Token::Field(layout.steps[at].field)),
                    );
                    at = self.value(at, tokens)?;
                }
                tokens.push(Token::End);
                at += 1;
            }
            Tag::Some if !self.input.flag().ok_or_else(broken)? => tokens.push(Token::None),
            Tag::Some => {
                tokens.push(Token::Some);
                self.value(branch(0)?.start, tokens)?;
            }
            Tag::Variant => {
                let variant = branch(self.input.varint().ok_or_else(broken)?)?;
                tokens.push(Token::Variant(variant.name, variant.index));
                self.value(variant.start, tokens)?;
            }
            Tag::List | Tag::Map => {
                tokens.push(if *tag == Tag::List { Token::List } else { Token::Map });
                for _ in 0..self.input.count().ok_or_else(broken)? {
                    let next = self.value(branch(0)?.start, tokens)?;
                    if *tag == Tag::Map {
                        self.value(next, tokens)?;
                    }
                }
                tokens.push(Token::End);
            }
            scalar => tokens.push(self.input.scalar(scalar).ok_or_else(broken)?),
        }
        Ok(at)
    }
}
