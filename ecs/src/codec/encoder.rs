//! Takes a value apart, into tokens or into bytes.
//!
//! Bytes say nothing of names and kinds, so each thing that a type writes is checked against the
//! next step of a [`Layout`]. That check is all that is inlined. Whatever fails it comes here: a
//! branch that no value took before, which is learnt, and all of a value that is being recorded.

use std::borrow::{Cow, ToOwned};
use std::vec::Vec;
use std::{mem, ptr};

use super::bytes::{put_bytes, put_scalar, put_varint};
use super::entity::ENTITY_NEWTYPE;
use super::layout::{NOWHERE, Step};
use super::{Encode, Fault, Layout, Tag, Token};
use crate::Entity;

/// The serializer.
pub struct Encoder {
    pub(crate) bytes: Vec<u8>,
    pub(crate) layout: Layout<'static>,
    pub(crate) tokens: Vec<Token<'static>>,
    /// Set when a value takes a new branch, or does not fit the layout.
    pub(crate) is_novel: bool,
    pub(super) is_readable: bool,
    /// The step that is expected next, or `NOWHERE` while recording or learning.
    pub(super) at: usize,
    pub(super) depth: usize,
    pub(crate) max_depth: usize,
    root: usize,
    mode: Mode,
    /// The branches that are being learnt, outermost first.
    drafts: Vec<Draft>,
    /// The name for the next step that is learnt.
    field: &'static str,
    /// Whether the next `u64` is the bits of an entity.
    is_handle: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Tokens,
    /// Records handles and nothing else.
    Handles,
    Bytes,
    /// The values have no one layout, so the bytes are of no use.
    Irregular,
}

struct Draft {
    choice: u32,
    index: u32,
    name: &'static str,
    steps: Vec<Step<'static>>,
    /// For an item, how many bytes there were before it. It must add some, so that a reader can
    /// bound a length by the bytes that are left.
    bytes_before: Option<usize>,
}

/// What it takes to come back from a branch.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    back: usize,
    drafts: usize,
}

impl Encoder {
    fn new(mode: Mode, is_readable: bool) -> Self {
        Self {
            bytes: Vec::new(),
            layout: Layout { steps: Vec::new(), choices: Vec::new() },
            tokens: Vec::new(),
            is_novel: false,
            is_readable,
            at: NOWHERE,
            depth: 0,
            max_depth: usize::MAX,
            root: NOWHERE,
            mode,
            drafts: Vec::new(),
            field: "",
            is_handle: false,
        }
    }

    /// Appends to [`tokens`](Self::tokens).
    pub(crate) fn of_tokens(is_readable: bool) -> Self {
        Self::new(Mode::Tokens, is_readable)
    }

    /// Appends only the handles to [`tokens`](Self::tokens).
    pub(crate) fn of_handles() -> Self {
        Self::new(Mode::Handles, true)
    }

    /// Appends values of one type to `bytes`, each between [`begin`](Self::begin) and, if it
    /// [is novel](Self::is_novel), [`settle`](Self::settle).
    pub(crate) fn of_bytes(bytes: Vec<u8>) -> Self {
        let mut encoder = Self { bytes, layout: Layout::new(), ..Self::new(Mode::Bytes, false) };
        encoder.descend(0, 0, "", false);
        encoder
    }

    pub(crate) fn record(
        value: &dyn Encode,
        is_readable: bool,
    ) -> Result<Vec<Token<'static>>, Fault> {
        let mut encoder = Self::of_tokens(is_readable);
        value.encode(&mut encoder).map(|()| encoder.tokens)
    }

    #[inline]
    pub(crate) fn begin(&mut self) {
        self.at = self.root;
    }

    /// Completes the layout, and says whether all values so far have fitted it.
    pub(crate) fn settle(&mut self) -> bool {
        self.finish(0);
        (self.root, self.is_novel) = (self.layout.root(), false);
        self.mode == Mode::Bytes
    }

    #[inline(always)]
    fn advance(&mut self, tag: Tag) -> bool {
        let is_expected = matches!(self.layout.steps.get(self.at), Some(step) if step.tag == tag);
        if is_expected {
            self.at += 1;
        }
        is_expected
    }

    #[cold]
    pub(super) fn give_up(&mut self) {
        if self.mode == Mode::Bytes {
            (self.mode, self.is_novel) = (Mode::Irregular, true);
        }
    }

    /// Follows or learns a step, and returns its choice.
    #[inline]
    fn step(&mut self, tag: Tag) -> Option<u32> {
        if self.advance(tag) {
            Some(self.layout.steps[self.at - 1].choice)
        } else {
            self.learn(tag)
        }
    }

    fn learn(&mut self, tag: Tag) -> Option<u32> {
        let is_learning = self.mode == Mode::Bytes && self.at == NOWHERE;
        let Some(draft) = self.drafts.last_mut().filter(|_| is_learning) else {
            self.give_up();
            return None;
        };
        Some(draft.steps.push_mut(self.layout.step(tag, mem::take(&mut self.field))).choice)
    }

    #[inline]
    fn note(&mut self, token: Token<'static>) {
        if self.mode == Mode::Tokens {
            self.tokens.push(token);
        }
    }

    /// Writes a scalar of a fixed size, or leaves it to `otherwise`.
    #[inline(always)]
    pub(super) fn fixed<T, const N: usize>(
        &mut self,
        tag: Tag,
        bytes: [u8; N],
        value: T,
        otherwise: fn(&mut Self, T),
    ) {
        if self.bytes.capacity() - self.bytes.len() >= N && self.advance(tag) {
            self.bytes.extend_from_slice(&bytes);
        } else {
            otherwise(self, value);
        }
    }

    pub(super) fn scalar(&mut self, token: Token<'static>) {
        if self.mode == Mode::Tokens || self.mode == Mode::Handles && token.tag() == Tag::Handle {
            self.tokens.push(token);
        } else if self.step(token.tag()).is_some() {
            put_scalar(&mut self.bytes, &token);
        }
    }

    pub(super) fn unsigned(&mut self, tag: Tag, number: u64) {
        let entity = Entity::from_bits(number).filter(|_| self.is_handle);
        self.is_handle = false;
        if self.advance(if entity.is_some() { Tag::Handle } else { tag }) {
            put_varint(&mut self.bytes, number);
        } else {
            self.scalar(entity.map_or(Token::Unsigned(tag, number.into()), Token::Handle));
        }
    }

    pub(super) fn signed(&mut self, tag: Tag, number: i64) {
        if self.advance(tag) {
            put_varint(&mut self.bytes, ((number << 1) ^ (number >> 63)) as u64);
        } else {
            self.scalar(Token::Signed(tag, number.into()));
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        if self.mode == Mode::Tokens {
            self.tokens.push(Token::Text(Cow::Owned(text.to_owned())));
        } else if self.step(Tag::Text).is_some() {
            put_bytes(&mut self.bytes, text.as_bytes());
        }
    }

    pub(super) fn byte_string(&mut self, bytes: &[u8]) {
        if self.mode == Mode::Tokens {
            self.tokens.push(Token::Bytes(Cow::Owned(bytes.to_owned())));
        } else if self.step(Tag::Bytes).is_some() {
            put_bytes(&mut self.bytes, bytes);
        }
    }

    /// A value that follows the layout is no deeper than one that was checked here.
    #[inline]
    fn deepen(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > self.max_depth { Err(Fault::too_deep()) } else { Ok(()) }
    }

    /// A newtype has no step.
    #[inline]
    pub(super) fn wrap(&mut self, name: &'static str) -> Result<(), Fault> {
        if self.at == NOWHERE || name == ENTITY_NEWTYPE {
            return self.wrap_slowly(name);
        }
        self.depth += 1;
        Ok(())
    }

    #[inline(never)]
    fn wrap_slowly(&mut self, name: &'static str) -> Result<(), Fault> {
        if name == ENTITY_NEWTYPE {
            (self.is_handle, self.depth) = (true, self.depth + 1);
            return Ok(());
        }
        self.note(Token::Newtype(name));
        self.deepen()
    }

    /// Opens a struct or a tuple.
    #[inline]
    pub(super) fn open(&mut self, tag: Tag, name: &'static str) -> Result<(), Fault> {
        if !self.advance(tag) {
            return self.open_slowly(tag, name);
        }
        self.depth += 1;
        Ok(())
    }

    #[cold]
    fn open_slowly(&mut self, tag: Tag, name: &'static str) -> Result<(), Fault> {
        self.note(if tag == Tag::Struct { Token::Struct(name) } else { Token::Tuple });
        self.learn(tag);
        self.deepen()
    }

    #[inline]
    pub(super) fn field(&mut self, name: &'static str) {
        if !matches!(self.layout.steps.get(self.at), Some(step) if ptr::eq(step.field, name)) {
            self.field_slowly(name);
        }
    }

    #[cold]
    fn field_slowly(&mut self, name: &'static str) {
        match self.layout.steps.get_mut(self.at) {
            Some(step) if step.field == name => step.field = name,
            Some(_) => self.give_up(),
            None => {
                self.field = name;
                self.note(Token::Field(name));
            }
        }
    }

    #[inline]
    pub(super) fn close(&mut self) {
        self.depth -= 1;
        if !self.advance(Tag::End) {
            self.close_slowly();
        }
    }

    #[cold]
    fn close_slowly(&mut self) {
        self.scalar(Token::End);
    }

    pub(super) fn unit_struct(&mut self, name: &'static str) {
        self.note(Token::Newtype(name));
        self.scalar(Token::Unit);
    }

    pub(super) fn none(&mut self) {
        self.note(Token::None);
        if self.step(Tag::Some).is_some() {
            self.bytes.push(0);
        }
    }

    pub(super) fn some(&mut self) -> Result<Scope, Fault> {
        self.note(Token::Some);
        self.choose(Tag::Some, 1, "")
    }

    pub(super) fn variant(&mut self, index: u32, name: &'static str) -> Result<Scope, Fault> {
        self.note(Token::Variant(name, index));
        self.choose(Tag::Variant, index.into(), name)
    }

    /// Opens a list or a map.
    pub(super) fn collection(&mut self, tag: Tag, len: Option<usize>) -> Result<Scope, Fault> {
        self.note(if tag == Tag::List { Token::List } else { Token::Map });
        if len.is_none() {
            self.give_up();
        }
        self.choose(tag, len.unwrap_or(0) as u64, "")
    }

    /// Writes the number that says which branch follows, or how often, and enters that branch.
    #[inline]
    fn choose(&mut self, tag: Tag, number: u64, name: &'static str) -> Result<Scope, Fault> {
        let choice = self.step(tag);
        let scope = Scope { back: self.at, drafts: self.drafts.len() };
        if let Some(choice) = choice {
            put_varint(&mut self.bytes, number);
            match tag {
                Tag::Variant => self.descend(choice, number as u32, name, false),
                _ if number > 0 => self.descend(choice, 0, name, tag != Tag::Some),
                _ => {}
            }
        }
        self.deepen().map(|()| scope)
    }

    #[inline]
    fn descend(&mut self, choice: u32, index: u32, name: &'static str, is_item: bool) {
        match self.layout.branch(choice, index) {
            Some(branch) if ptr::eq(branch.name, name) || branch.name == name => {
                self.at = branch.start
            }
            Some(_) => self.give_up(),
            None => {
                let bytes_before = is_item.then_some(self.bytes.len());
                self.drafts.push(Draft { choice, index, name, steps: Vec::new(), bytes_before });
                (self.at, self.is_novel) = (NOWHERE, true);
            }
        }
    }

    /// Adds the draft above the first `drafts` to the layout, if it has steps, and says where it is.
    fn finish(&mut self, drafts: usize) -> usize {
        let is_due = self.mode == Mode::Bytes && self.drafts.len() > drafts;
        let Some(draft) = self.drafts.pop_if(|draft| is_due && !draft.steps.is_empty()) else {
            return NOWHERE;
        };
        if draft.bytes_before == Some(self.bytes.len()) {
            self.give_up();
        }
        self.layout.add(draft.choice, draft.index, draft.name, draft.steps)
    }

    /// Where the items of a collection start, once the first has been learnt.
    pub(super) fn learnt_item(&mut self, scope: Scope) -> usize {
        self.finish(scope.drafts)
    }

    pub(super) fn leave(&mut self, scope: Scope) {
        if self.drafts.len() > scope.drafts {
            self.finish(scope.drafts);
        }
        (self.at, self.depth) = (scope.back, self.depth - 1);
    }

    pub(super) fn leave_collection(&mut self, scope: Scope, has_its_length: bool) {
        self.note(Token::End);
        if !has_its_length {
            self.give_up();
        }
        self.leave(scope);
    }
}
