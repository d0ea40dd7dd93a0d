//! The source that reads layers: the type asks, and they answer as well as they can.

use std::string::String;
use std::vec::{IntoIter, Vec};
use std::{format, vec};

use super::buffered::{Doubt, Offer, Reading};
use super::failure::{Failure, blame, mismatch};
use super::layers::{self, Fields, Layers};
use super::view::{Shape, View, ViewId};
use super::{Lesson, Lessons, Pass, lists, scalar};
use crate::codec::assumptions::{is_adjacently_tagged, short_name};
use crate::codec::{Fault, MAX_DEPTH, Problem, Source, Tag, Token, Want};
use crate::value::{Value, ValueError, names};

type Name = &'static str;
pub(super) type Answer<'a> = Result<Token<'a>, Fault>;

pub(super) struct Reader<'l, 'a> {
    pub lessons: &'l Lessons,
    /// What makes this pass pointless.
    pub lesson: Option<Lesson>,
    pub offers: Vec<Offer<'a>>,
    frames: Vec<Frame<'a>>,
    /// The value that is being read, or whose key is.
    pub place: Place<'a>,
    /// What is given in place of that value.
    key: Option<Key<'a>>,
}

/// A value, and what is known of it from those around it.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub layers: Layers<'a>,
    /// Names it in lessons. It stays the same inside an `Option` or a newtype.
    pub id: ViewId,
    /// Its key, in a map whose valid keys are not known.
    pub key: Option<&'a str>,
    /// The value around it that serde is copying to its buffer.
    pub buffer: Option<ViewId>,
    pub doubt: Doubt,
    /// That of its parts, if it is another.
    pub inner_doubt: Option<Doubt>,
    /// How many offers came before it.
    offers: usize,
    /// The options and newtypes that it has been taken for.
    wraps: usize,
}

struct Frame<'a> {
    place: Place<'a>,
    children: IntoIter<Child<'a>>,
    form: Form<'a>,
}

pub(super) enum Child<'a> {
    Key(Key<'a>),
    Value(Layers<'a>, Option<&'a str>),
}

pub(super) enum Key<'a> {
    Given(Token<'a>),
    /// The first of a map. How the type asks for it tells a map from a struct with flattened fields.
    Undecided(Name),
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Plain,
    /// A list whose first item has yet to say what it is, and so whether the list is this one item.
    List {
        sole: Option<View<'a>>,
    },
    /// A tuple whose items have names of their own.
    Labelled,
    Struct(Name, &'static [Name]),
    /// A struct's fields in order, which must be all that it has.
    InOrder(&'static [Name]),
    /// No fields, to make an enum say what its tag is.
    Probe(Name),
}

impl<'a> Child<'a> {
    pub fn of(view: View<'a>) -> Self {
        Self::Value(vec![view], None)
    }
}

impl<'l, 'a> Reader<'l, 'a> {
    pub fn new(layers: &[&'a Value], lessons: &'l Lessons) -> Self {
        let views = layers.iter().enumerate().map(|(depth, layer)| View::new(layer, depth > 0));
        let layers: Layers<'a> = views.collect();
        let id = layers[0].id();
        let place = Place {
            layers,
            id,
            key: None,
            buffer: None,
            doubt: Doubt::None,
            inner_doubt: None,
            offers: 0,
            wraps: 0,
        };
        let mut reader = Self {
            lessons,
            lesson: None,
            offers: Vec::new(),
            frames: Vec::new(),
            place,
            key: None,
        };
        reader.open(Form::Plain, vec![Child::Value(reader.place.layers.clone(), None)]);
        reader
    }

    /// Sums up the pass. The reader is still where the type was when it failed.
    pub fn finish(mut self, fault: Option<Fault>, complaint: Option<(usize, String)>) -> Pass<'a> {
        let lesson = self.lesson.take().or_else(|| self.lesson_in(fault.as_ref()?));
        let (view, is_doubted) = (self.top(), self.place.doubt == Doubt::Marked);
        let failure = fault.map(|fault| Failure { fault, view, is_doubted });
        Pass { failure, lesson, offers: self.offers, complaint }
    }

    fn lesson_in(&self, fault: &Fault) -> Option<Lesson> {
        let Place { id, doubt, offers, .. } = self.place;
        match (&*fault.0, self.frames.last()?.form, self.top().shape()) {
            (Problem::Missing(tag), Form::Probe(made), _) => Some(Lesson::Tag(made, Some(tag))),
            (_, Form::Probe(made), _) => Some(Lesson::Tag(made, None)),
            (Problem::Final(_, Some(_)), ..) => None,
            // serde names the field, but what has to go is the key that it has just seen.
            (Problem::Duplicate(field), ..) => Some(Lesson::Shadowed(
                id,
                match &self.key {
                    Some(Key::Given(key)) => key.as_key()?.into(),
                    _ => field.clone(),
                },
            )),
            (Problem::UnknownVariant { name, valid }, _, Shape::Text(text))
                if name == text && self.offers.len() == offers =>
            {
                Some(Lesson::Spelling(id, valid[names::position(name, valid)?]))
            }
            _ => (doubt != Doubt::Marked && self.offers.len() > offers)
                .then_some(Lesson::Doubted(id)),
        }
    }

    pub fn top(&self) -> View<'a> {
        self.place.layers[0]
    }

    pub fn start_over(&mut self, lesson: Lesson) -> Fault {
        self.lesson.get_or_insert(lesson);
        Fault::new("another pass follows")
    }

    pub fn open(&mut self, form: Form<'a>, children: Vec<Child<'a>>) {
        self.frames.push(Frame { place: self.place.clone(), children: children.into_iter(), form });
    }

    pub fn open_items(&mut self, form: Form<'a>, items: Vec<View<'a>>) -> Token<'a> {
        self.open(form, items.into_iter().map(Child::of).collect());
        Token::List
    }

    pub fn open_fields(&mut self, form: Form<'a>, fields: Fields<'a>) -> Token<'a> {
        self.open(form, self.children(fields, !matches!(form, Form::Struct(..))));
        Token::Map
    }

    /// Leaves out the inherited fields that turned out to be given in another way.
    fn children(&self, fields: Fields<'a>, is_open: bool) -> Vec<Child<'a>> {
        let shadowed = &self.lessons.shadowed;
        let is_shadowed = |key: &Token<'_>| {
            !shadowed.is_empty()
                && key.as_key().is_some_and(|key| shadowed.contains(&(self.place.id, key.into())))
        };
        let fields =
            fields.into_iter().filter(|(key, layers)| !(layers[0].inherited && is_shadowed(key)));
        let children = fields.flat_map(|(key, layers)| {
            let name = match key {
                Token::Text(std::borrow::Cow::Borrowed(name)) if is_open => Some(name),
                _ => None,
            };
            [Child::Key(Key::Given(key)), Child::Value(layers, name)]
        });
        children.collect()
    }

    fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the first frame stays")
    }

    fn step(&mut self) -> bool {
        let (offers, lessons) = (self.offers.len(), self.lessons);
        let Frame { place, children, .. } = self.frame();
        let (next, around) = (children.next(), place.clone());
        let has_next = next.is_some();
        (self.place, self.key) = match next {
            Some(Child::Value(layers, key)) => {
                let id = layers[0].id();
                let doubt = if lessons.doubted.contains(&id) {
                    Doubt::Marked
                } else {
                    around.inner_doubt.unwrap_or(around.doubt)
                };
                (
                    Place { layers, id, key, doubt, inner_doubt: None, offers, wraps: 0, ..around },
                    None,
                )
            }
            Some(Child::Key(key)) => (around, Some(key)),
            None => (around, None),
        };
        has_next
    }

    fn change_layers(&mut self, change: impl Fn(View<'a>) -> View<'a>) {
        self.place.layers.iter_mut().for_each(|layer| *layer = change(*layer));
    }

    /// `<health/>` asks for the value as it is in the layers below.
    fn skip_blank_layers(&mut self, can_be_emptied: bool) {
        while let [top, below, ..] = self.place.layers[..]
            && top.is_blank()
            // Code that passes an empty map for a collection means to empty it.
            && !(can_be_emptied && top.value.origin.is_none() && matches!(below.shape(), Shape::Map | Shape::List))
        {
            self.place.layers.remove(0);
        }
    }

    fn wrap(&mut self, answer: Token<'a>) -> Answer<'a> {
        self.place.wraps += 1;
        if self.place.wraps > 2 * MAX_DEPTH { Err(Fault::too_deep()) } else { Ok(answer) }
    }

    fn option(&mut self) -> Answer<'a> {
        let is_none = |view: &View<'_>| match view.shape() {
            Shape::Null => view.somes == 0,
            Shape::Text(_) => view.is_empty(),
            _ => false,
        };
        match self.place.layers.iter().position(is_none) {
            Some(0) => return Ok(Token::None),
            none => self.place.layers.truncate(none.unwrap_or(usize::MAX)),
        }
        self.change_layers(View::inside_some);
        self.wrap(Token::Some)
    }

    fn scalar(&self, tag: Tag) -> Answer<'a> {
        let view = self.top().unwrapped();
        let byte = |item: View<'_>| {
            scalar::integer::<u8>(item.shape()).ok_or_else(|| mismatch(item, "u8"))
        };
        match (tag, scalar::convert(view.shape(), tag)) {
            (Tag::Handle, _)
                if view.value.origin.is_some() && !matches!(view.shape(), Shape::Entity(_)) =>
            {
                let message =
                    "an entity handle cannot be written in a template; set it when spawning";
                Err(blame(ValueError::new(message), self.top()))
            }
            (Tag::Bytes, _) if let Some(items) = self.top().collection().list() => {
                Ok(Token::Bytes(items.into_iter().map(byte).collect::<Result<_, _>>()?))
            }
            (_, token) => token.ok_or_else(|| mismatch(view, Want::Scalar(tag).describe())),
        }
    }

    fn unit(&self, name: &str) -> Answer<'a> {
        let top = layers::unnamed(self.top(), name);
        match top.shape() {
            Shape::Null => Ok(Token::Unit),
            Shape::Text(text) if !name.is_empty() && names::same(text, name) => Ok(Token::Unit),
            shape if top.is_empty() || scalar::boolean(shape) == Some(true) => Ok(Token::Unit),
            _ => Err(mismatch(top, "no value")),
        }
    }

    fn tuple(&mut self, name: Name, len: usize) -> Answer<'a> {
        self.change_layers(|view| layers::unnamed(view, name));
        self.skip_blank_layers(false);
        if let Some(items) = lists::by_axis(&self.place.layers, len)? {
            self.open(
                Form::Plain,
                items.into_iter().map(|layers| Child::Value(layers, None)).collect(),
            );
            return Ok(Token::List);
        }
        let top = self.top();
        match top.items() {
            Some(items) if items.len() == len => {
                let form =
                    if lists::has_mixed_labels(&items) { Form::Labelled } else { Form::Plain };
                Ok(self.open_items(form, items))
            }
            Some(items) => {
                let message =
                    format_args!("expected a list of {len}, found a list of {}", items.len());
                Err(blame(ValueError::new(message), top))
            }
            None => Err(mismatch(top, format_args!("a list of {len}"))),
        }
    }

    fn record(&mut self, name: Name, fields: &'static [Name]) -> Answer<'a> {
        if self.lessons.adjacent.contains(&(name, fields)) {
            // The contents depend on the tag. With the tag first, serde needs no buffer.
            let split = |view| (layers::split_tag(view, fields[0]).0, view);
            let mut merged = layers::struct_fields(
                &layers::same_variant(&self.place.layers, split).1,
                name,
                fields,
            )?;
            merged.sort_by_key(|(key, _)| *key != Token::text(fields[0]));
            return Ok(self.open_fields(Form::Struct(name, &[]), merged));
        }
        self.change_layers(|view| layers::unnamed(view, name));
        Ok(match layers::short_list(self.top(), fields) {
            Some(items) => self.open_items(Form::InOrder(fields), items),
            None => self.open_fields(
                Form::Struct(name, fields),
                layers::struct_fields(&self.place.layers, name, fields)?,
            ),
        })
    }

    /// The children of a map, or of a struct with flattened fields that makes the type `made`.
    fn entries(&self, flattened: Option<Name>) -> Result<Vec<Child<'a>>, Fault> {
        let Some(made) = flattened else {
            let pairs = layers::map_pairs(self.top().collection())?;
            return Ok(pairs
                .into_iter()
                .flat_map(|(key, value)| [key, value].map(Child::of))
                .collect());
        };
        let unnamed = self.place.layers.iter().map(|&view| layers::unnamed(view, short_name(made)));
        let layers: Layers<'a> = unnamed.collect();
        layers[0].entries().ok_or_else(|| mismatch(layers[0], "named fields"))?;
        Ok(self.children(layers::open_fields(&layers), true))
    }

    fn variant(&mut self, enum_name: Name, variants: &'static [Name]) -> Answer<'a> {
        let (top, id) = (self.top(), self.place.id);
        if let Frame { form: Form::Struct(name, fields), place, .. } =
            &self.frames[self.frames.len() - 1]
            && is_adjacently_tagged(name, fields, enum_name)
            && let Ok(given) = layers::struct_fields(&place.layers, name, fields)
            && given
                .iter()
                .any(|(key, layers)| *key == Token::text(fields[0]) && layers[0].id() == id)
        {
            return Err(self.start_over(Lesson::Adjacent(name, fields)));
        }
        let split = |view| layers::split_variant(view, variants);
        let (name, contents) = layers::same_variant(&self.place.layers, split);
        let unknown = |name, view| {
            blame(ValueError::unknown("variant", name, variants.iter().copied()), view)
        };
        let expected = || Want::Enum("", variants).describe();
        let Some(name) = name else {
            return Err(match (top.label, top.entries().as_deref()) {
                (Some(label), _) => unknown(label, top),
                (_, Some(&[(key, view)])) => unknown(key, view),
                _ => mismatch(top, format!("a `type` that is {}", expected())),
            });
        };
        let Shape::Text(text) = name.shape() else { return Err(mismatch(name, expected())) };
        // An unknown name is still offered: the enum may have a variant for all others.
        let text = names::position(text, variants).map_or(text, |position| variants[position]);
        self.open(Form::Plain, vec![Child::of(name.text(text)), Child::Value(contents, None)]);
        Ok(Token::Map)
    }

    /// Judges how the collection around an item was written, now that the item has said what it is.
    fn check_item(&mut self, want: Want) -> Result<(), Fault> {
        let top = self.top();
        let frame = self.frame();
        match frame.form {
            Form::List { sole: Some(sole) } if lists::is_one_item(sole, want) => {
                (frame.children, frame.form) = (Vec::new().into_iter(), Form::Plain);
                (self.place.layers, self.place.id) = (vec![sole], sole.id());
                if self.lessons.doubted.contains(&sole.id()) {
                    self.place.doubt = Doubt::Marked;
                }
                Ok(())
            }
            Form::List { .. } => {
                frame.form = Form::Plain;
                lists::check(frame.place.layers[0].collection(), want)
            }
            Form::Labelled if !matches!(want, Want::Enum(..) | Want::Any { .. }) => {
                Err(lists::ignored_label(top))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Source<'a> for Reader<'_, 'a> {
    fn read(&mut self, want: Want, made: Name) -> Answer<'a> {
        match (&self.key, want) {
            (Some(Key::Given(key)), Want::Identifier | Want::Scalar(_) | Want::Any { .. }) => {
                return Ok(key.clone());
            }
            (Some(Key::Given(key)), _) => return Err(want.mismatch(key)),
            (&Some(Key::Undecided(map)), _) => {
                let children = self.entries(matches!(want, Want::Identifier).then_some(map))?;
                self.frame().children = children.into_iter();
                return match self.step() {
                    true => self.read(want, made),
                    false => Err(self.start_over(Lesson::Keyless(self.place.id))),
                };
            }
            (None, Want::Option | Want::Newtype(_) | Want::Contents) => {}
            (None, _) => self.check_item(want)?,
        }
        let top = self.top();
        match want {
            Want::Scalar(tag) => self.scalar(tag),
            Want::Identifier => match (self.lessons.readings.get(&self.place.id), top.shape()) {
                (Some(&Reading::Name(name)), _) | (_, Shape::Text(name)) => Ok(Token::text(name)),
                _ => Err(mismatch(top, "a name")),
            },
            Want::Unit(name) => self.unit(name),
            Want::Option => self.option(),
            Want::Newtype(name) => {
                self.change_layers(|view| layers::unnamed(view, name).unparenthesised());
                self.skip_blank_layers(true);
                self.wrap(Token::Unit)
            }
            Want::Contents => {
                self.change_layers(|view| View { label: None, ..view.unparenthesised() });
                self.skip_blank_layers(true);
                self.wrap(Token::Unit)
            }
            Want::List => {
                let list = top.collection();
                let items = list.list().ok_or_else(|| mismatch(list, "a list"))?;
                Ok(self.open_items(Form::List { sole: list.sole_item() }, items))
            }
            Want::Tuple(name, len) => self.tuple(name, len),
            Want::Map => {
                let is_keyless = self.lessons.keyless.contains(&self.place.id)
                    || self.place.layers.iter().all(|layer| layer.is_empty());
                let first = (!is_keyless).then_some(Child::Key(Key::Undecided(made)));
                self.open(Form::Plain, Vec::from_iter(first));
                Ok(Token::Map)
            }
            Want::Struct(name, fields) => self.record(name, fields),
            Want::Enum(name, variants) => self.variant(name, variants),
            Want::Any { may_be_tagged } => self.any(may_be_tagged.then_some(made)),
            Want::Ignored => Ok(Token::Unit),
        }
    }

    fn depth(&self) -> usize {
        self.frames.len()
    }

    fn next(&mut self, depth: usize, _: Name) -> Result<bool, Fault> {
        self.frames.truncate(depth);
        match (self.step(), self.frame().form) {
            (false, Form::InOrder(fields)) => {
                Err(mismatch(self.top(), Want::Struct("", fields).describe()))
            }
            (has_next, _) => Ok(has_next),
        }
    }

    fn close(&mut self, depth: usize) -> Result<(), Fault> {
        self.frames.truncate(depth);
        let Some(Frame { place, children, form }) = self.frames.pop_if(|_| depth > 1) else {
            return Ok(());
        };
        (self.place, self.key) = (place, None);
        match form {
            Form::Probe(made) => Err(self.start_over(Lesson::Tag(made, None))),
            Form::InOrder(fields) if children.len() > 0 => {
                Err(mismatch(self.top(), Want::Struct("", fields).describe()))
            }
            _ => Ok(()),
        }
    }
}
