//! Answers what a type asks for: from bytes along a [`Layout`], or else from a [`Source`].
//!
//! Bytes are read only while they are just what the type wants. Anything else loses the decoder for
//! good, and its owner starts again with a source, which converts values and words errors.

use std::borrow::Cow;
use std::string::String;
use std::{format, mem, ptr};

use super::bytes::Input;
use super::layout::{NOWHERE, Step};
use super::{Fault, Layout, Problem, Tag, Token};
use crate::Entity;

type Name = &'static str;

/// What a type asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Want {
    /// Answered by that kind of token. Any integer will do for any other.
    Scalar(Tag),
    /// The name of a field or variant, or its position.
    Identifier,
    /// A unit, or a unit struct with this name.
    Unit(Name),
    /// Answered by `None` or `Some`.
    Option,
    /// What is inside comes next. Answered by `List` to hand it over as the only item.
    Newtype(Name),
    /// The contents of a newtype variant come next.
    Contents,
    List,
    Tuple(Name, usize),
    Map,
    /// Answered by `List` for fields in order, or by `Map` for fields by name.
    Struct(Name, &'static [Name]),
    /// Opens a collection of two: the identifier and the contents.
    Enum(Name, &'static [Name]),
    /// Answered by a scalar, an option, `List` or `Map`.
    Any {
        may_be_tagged: bool,
    },
    /// A value that nothing will look at.
    Ignored,
}

/// Values in any form. `wanted` and `made` are from `type_name`: the type that is to be read, and the
/// one that its visitor makes. Either is empty where it is of no interest.
pub(crate) trait Source<'de> {
    /// Takes the current value, or the start of it.
    fn read(&mut self, want: Want, made: Name) -> Result<Token<'de>, Fault>;

    /// How many collections are open. The values themselves are the items of the first.
    fn depth(&self) -> usize;

    /// Moves to the next item, key or value of the collection at `depth`, if there is one. Deeper
    /// ones are still open if the type made light of an error in them.
    fn next(&mut self, depth: usize, wanted: Name) -> Result<bool, Fault>;

    /// The type has taken all that it wants of that collection.
    fn close(&mut self, depth: usize) -> Result<(), Fault>;
}

/// The deserializer.
pub struct Decoder<'a, 'de> {
    pub(super) input: Input<'de>,
    /// Empty if there is a source, or once the decoder is lost.
    steps: &'a [Step<'de>],
    pub(super) at: usize,
    /// The items that the innermost collection has yet to give.
    pub(super) left: usize,
    /// The identifier that is asked for next.
    name: Option<&'de str>,
    /// The last one from the source. It is kept here, so that generic code has nothing to drop.
    lent_name: Cow<'de, str>,
    origin: Origin<'a, 'de>,
    /// An error from closing, which the next request reports. That keeps generic code small.
    fault: Option<Fault>,
    pub(super) is_readable: bool,
}

enum Origin<'a, 'de> {
    Layout(&'a Layout<'de>),
    Source(&'a mut dyn Source<'de>),
    Lost,
}

/// What it takes to come back from a branch.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Where each item starts in the layout, or the depth in the source.
    pub(super) mark: usize,
    back: usize,
    left: usize,
}

impl<'a, 'de> Decoder<'a, 'de> {
    fn new(origin: Origin<'a, 'de>, is_readable: bool) -> Self {
        let input = Input::default();
        Self {
            input,
            steps: &[],
            at: NOWHERE,
            left: 0,
            name: None,
            lent_name: Cow::Borrowed(""),
            origin,
            fault: None,
            is_readable,
        }
    }

    pub(crate) fn of_source(source: &'a mut dyn Source<'de>, is_readable: bool) -> Self {
        Self::new(Origin::Source(source), is_readable)
    }

    pub(crate) fn of_bytes(layout: &'a Layout<'de>, bytes: &'de [u8], count: usize) -> Self {
        let (input, steps) = (Input(bytes), &layout.steps[..]);
        Self { input, steps, left: count, ..Self::new(Origin::Layout(layout), false) }
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.input.0.is_empty()
    }

    /// How many values of this size to make room for. The count is a claim until they are read.
    pub(super) fn believable_count(&self, size: usize) -> usize {
        self.left.min(self.input.0.len().saturating_mul(16) / size.max(1))
    }

    /// The mark of the values themselves.
    pub(super) fn root(&self) -> usize {
        if let Origin::Layout(layout) = self.origin { layout.root() } else { 1 }
    }

    #[cold]
    fn lose(&mut self) -> Fault {
        (self.steps, self.left, self.origin) = (&[], 0, Origin::Lost);
        Fault::new("the bytes do not fit the type")
    }

    fn source(&mut self) -> Result<&mut dyn Source<'de>, Fault> {
        if !matches!(self.origin, Origin::Source(_)) {
            return Err(self.lose());
        }
        match (self.fault.take(), &mut self.origin) {
            (None, Origin::Source(source)) => Ok(*source),
            (fault, _) => Err(fault.expect("there is a source")),
        }
    }

    #[inline(never)]
    pub(super) fn ask(&mut self, want: Want, made: Name) -> Result<Token<'de>, Fault> {
        self.source()?.read(want, made)
    }

    /// The depth in the source, if there is one.
    pub(super) fn depth(&self) -> usize {
        if let Origin::Source(source) = &self.origin { source.depth() } else { 0 }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, tag: Tag) -> bool {
        let is_next = matches!(self.steps.get(self.at), Some(step) if step.tag == tag);
        if is_next {
            self.at += 1;
        }
        is_next
    }

    /// Asks the source for a scalar, and takes it out of its token.
    pub(super) fn scalar<T>(
        &mut self,
        tag: Tag,
        made: Name,
        unpack: impl FnOnce(&mut Token<'de>) -> Option<T>,
    ) -> Result<T, Fault> {
        let mut token = self.ask(Want::Scalar(tag), made)?;
        unpack(&mut token).ok_or_else(|| Want::Scalar(tag).mismatch(&token))
    }

    pub(super) fn text(&mut self, made: Name) -> Result<Cow<'de, str>, Fault> {
        if self.name.is_none()
            && self.advance(Tag::Text)
            && let Some(text) = self.input.text()
        {
            return Ok(Cow::Borrowed(text));
        }
        self.scalar(Tag::Text, made, |token| match token {
            Token::Text(text) => Some(mem::take(text)),
            _ => None,
        })
    }

    pub(super) fn bytes(&mut self, made: Name) -> Result<Cow<'de, [u8]>, Fault> {
        if self.advance(Tag::Bytes)
            && let Some(bytes) = self.input.bytes()
        {
            return Ok(Cow::Borrowed(bytes));
        }
        self.scalar(Tag::Bytes, made, |token| match token {
            Token::Bytes(bytes) => Some(mem::take(bytes)),
            _ => None,
        })
    }

    pub(super) fn handle(&mut self, made: Name) -> Result<u64, Fault> {
        if self.advance(Tag::Handle)
            && let Some(bits) = self.input.varint()
        {
            return Ok(bits);
        }
        self.scalar(Tag::Handle, made, |token| match token {
            Token::Handle(entity) => Some(Entity::to_bits(*entity)),
            _ => None,
        })
    }

    pub(super) fn unit(&mut self, name: Name, made: Name) -> Result<(), Fault> {
        if self.advance(Tag::Unit) { Ok(()) } else { self.ask(Want::Unit(name), made).map(drop) }
    }

    /// A name, or else a position.
    pub(super) fn identifier(&mut self) -> Result<Result<&str, u64>, Fault> {
        if let Some(name) = self.name.take() {
            return Ok(Ok(name));
        }
        match self.ask(Want::Identifier, "")? {
            Token::Text(name) => self.lent_name = name,
            Token::Unsigned(_, position) => return Ok(Err(position as u64)),
            other => return Err(Want::Identifier.mismatch(&other)),
        }
        Ok(Ok(&self.lent_name))
    }

    /// Enters a newtype, which has no step. A source can open a collection instead, at this depth.
    #[inline]
    pub(super) fn unwrap(&mut self, name: Name, made: Name) -> Result<Option<usize>, Fault> {
        if self.steps.is_empty() { self.unwrap_slowly(name, made) } else { Ok(None) }
    }

    #[cold]
    fn unwrap_slowly(&mut self, name: Name, made: Name) -> Result<Option<usize>, Fault> {
        Ok((self.ask(Want::Newtype(name), made)? == Token::List).then(|| self.depth()))
    }

    /// The layout and the choice of the next step, if that has this tag.
    #[inline]
    fn choice(&mut self, tag: Tag) -> Option<(&'a Layout<'de>, u32)> {
        let Origin::Layout(layout) = self.origin else { return None };
        self.advance(tag).then(|| (layout, self.steps[self.at - 1].choice))
    }

    /// Enters an option. If it has a value, the result is the step to go on from afterwards.
    pub(super) fn option(&mut self, made: Name) -> Result<Option<usize>, Fault> {
        if let Some((layout, choice)) = self.choice(Tag::Some) {
            match (self.input.flag(), layout.branch(choice, 0)) {
                (Some(false), _) => return Ok(None),
                (Some(true), Some(some)) => {
                    return Ok(Some(mem::replace(&mut self.at, some.start)));
                }
                _ => {}
            }
        }
        Ok((self.ask(Want::Option, made)? == Token::Some).then_some(NOWHERE))
    }

    /// Opens a list or a map.
    pub(super) fn collection(&mut self, tag: Tag, made: Name) -> Result<Scope, Fault> {
        if let Some((layout, choice)) = self.choice(tag)
            && let Some(count) = self.input.count()
        {
            let mark = layout.branch(choice, 0).map_or(NOWHERE, |item| item.start);
            return Ok(Scope { mark, back: self.at, left: mem::replace(&mut self.left, count) });
        }
        self.ask(if tag == Tag::List { Want::List } else { Want::Map }, made)?;
        Ok(self.scope())
    }

    pub(super) fn variant(
        &mut self,
        name: Name,
        variants: &'static [Name],
        made: Name,
    ) -> Result<Scope, Fault> {
        if let Some((layout, choice)) = self.choice(Tag::Variant)
            && let Some(branch) = self.input.varint().and_then(|index| layout.branch(choice, index))
        {
            self.name = Some(branch.name);
            let back = mem::replace(&mut self.at, branch.start);
            return Ok(Scope { mark: 0, back, left: mem::take(&mut self.left) });
        }
        self.ask(Want::Enum(name, variants), made)?;
        Ok(self.scope())
    }

    /// That of the collection which the source has just opened.
    pub(super) fn scope(&self) -> Scope {
        Scope { mark: self.depth(), back: NOWHERE, left: 0 }
    }

    pub(super) fn leave(&mut self, scope: Scope, is_ok: bool) {
        match self.origin {
            Origin::Layout(_) if is_ok && self.left == 0 => {
                (self.at, self.left) = (scope.back, scope.left);
            }
            _ => self.close_slowly(scope.mark, is_ok),
        }
    }

    /// Opens a tuple, and returns its mark.
    #[inline]
    pub(super) fn tuple(&mut self, name: Name, len: usize, made: Name) -> Result<usize, Fault> {
        if self.advance(Tag::Tuple) { Ok(0) } else { self.tuple_slowly(name, len, made) }
    }

    #[cold]
    fn tuple_slowly(&mut self, name: Name, len: usize, made: Name) -> Result<usize, Fault> {
        self.ask(Want::Tuple(name, len), made).map(|_| self.depth())
    }

    /// Opens a struct, and returns its mark and whether its fields come in order.
    #[inline]
    pub(super) fn record(
        &mut self,
        name: Name,
        fields: &'static [Name],
        made: Name,
    ) -> Result<(usize, bool), Fault> {
        match self.steps.get(self.at) {
            Some(step)
                if step.tag == Tag::Struct
                    && ptr::eq(step.same_as.get(), fields)
                    && !fields.is_empty() =>
            {
                self.at += 1;
                Ok((0, true))
            }
            _ => self.record_slowly(name, fields, made),
        }
    }

    #[inline(never)]
    fn record_slowly(
        &mut self,
        name: Name,
        fields: &'static [Name],
        made: Name,
    ) -> Result<(usize, bool), Fault> {
        let Some((layout, _)) = self.choice(Tag::Struct) else {
            let is_in_order = self.ask(Want::Struct(name, fields), made)? == Token::List;
            return Ok((self.depth(), is_in_order));
        };
        let is_same = layout.fields(self.at - 1).eq(fields.iter().copied());
        if is_same {
            self.steps[self.at - 1].same_as.set(fields);
        }
        Ok((0, is_same))
    }

    /// Closes a tuple or a struct.
    #[inline]
    pub(super) fn close(&mut self, mark: usize, is_ok: bool) {
        if !(is_ok && self.advance(Tag::End)) {
            self.close_slowly(mark, is_ok);
        }
    }

    #[cold]
    fn close_slowly(&mut self, depth: usize, is_ok: bool) {
        match &mut self.origin {
            Origin::Source(source) if is_ok && self.fault.is_none() => {
                self.fault = source.close(depth).err();
            }
            // It stays as it is, to say where the error was.
            Origin::Source(_) => {}
            _ => drop(self.lose()),
        }
    }

    #[inline]
    pub(super) fn next_item(&mut self, mark: usize, wanted: Name) -> Result<bool, Fault> {
        if self.left == 0 {
            return self.next_slowly(mark, wanted);
        }
        (self.at, self.left) = (mark, self.left - 1);
        Ok(true)
    }

    #[inline]
    pub(super) fn next_field(&mut self, mark: usize, wanted: Name) -> Result<bool, Fault> {
        match self.steps.get(self.at) {
            Some(step) if step.tag != Tag::End => Ok(true),
            _ => self.next_slowly(mark, wanted),
        }
    }

    pub(super) fn next_name(&mut self, mark: usize, wanted: Name) -> Result<bool, Fault> {
        self.name =
            self.steps.get(self.at).filter(|step| step.tag != Tag::End).map(|step| step.field);
        self.next_field(mark, wanted)
    }

    #[cold]
    fn next_slowly(&mut self, depth: usize, wanted: Name) -> Result<bool, Fault> {
        match self.origin {
            Origin::Layout(_) => Ok(false),
            _ => self.source()?.next(depth, wanted),
        }
    }

    /// Moves to the value of an entry, or to either part of a variant.
    pub(super) fn next_part(&mut self, mark: usize, wanted: Name) -> Result<(), Fault> {
        if matches!(self.origin, Origin::Layout(_)) || self.source()?.next(mark, wanted)? {
            return Ok(());
        }
        Err(Fault::new("a key has no value"))
    }

    pub(super) fn contents(&mut self, mark: usize, wanted: Name) -> Result<(), Fault> {
        self.next_part(mark, wanted)?;
        if self.steps.is_empty() { self.ask(Want::Contents, wanted).map(drop) } else { Ok(()) }
    }
}

impl Want {
    #[cold]
    pub(crate) fn mismatch(self, found: &Token<'_>) -> Fault {
        Problem::Mismatch { found: found.describe(), expected: self.describe() }.into()
    }

    pub(crate) fn describe(self) -> String {
        let words = match self {
            Self::Scalar(Tag::Text) => "text",
            Self::Scalar(Tag::Handle) => "an entity such as `7v1`",
            Self::Scalar(tag) => return format!("{tag:?}").to_lowercase(),
            Self::Identifier => "a name",
            Self::Unit(_) => "no value",
            Self::List => "a list",
            Self::Tuple(_, len) => return format!("a list of {len}"),
            Self::Map => "a map",
            Self::Struct(_, fields) => return format!("the fields `{}`", fields.join("`, `")),
            Self::Enum(_, variants) => return format!("one of `{}`", variants.join("`, `")),
            _ => "a value",
        };
        words.into()
    }
}
