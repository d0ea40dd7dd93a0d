//! Reads a typed value from layers of plain data, such as an override over a template over a
//! default.
//!
//! [`reader`] lets the type decide what the data means and how the layers merge. That is one pass,
//! and enough for most types. But serde copies the input of an internally tagged or untagged enum,
//! or of a flattened struct, into a buffer before it looks at any type, and drops from it the fields
//! that it does not know. [`buffered`] finds out what such a type wants by trying again, and
//! [`audit`] finds what it dropped or bent.

mod audit;
mod buffered;
mod failure;
mod layers;
mod lists;
mod reader;
mod scalar;
mod search;
pub(crate) mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::string::String;
use std::vec::Vec;

use buffered::{Offer, Reading};
use failure::Failure;
use reader::Reader;
use search::Search;
use view::ViewId;

use super::{Value, ValueError};
use crate::codec::{Decoder, Values, assumptions};

/// The most passes over one value. Each of its buffered values can take several.
const MAX_PASSES: usize = 16 * buffered::MAX_OFFERS;

/// What earlier passes found out. It holds for as long as the layers stay where they are.
#[derive(Clone, Default)]
pub(crate) struct Lessons {
    /// Whether the visitor that makes this type is an internally tagged enum's, and its tag.
    tags: BTreeMap<&'static str, Option<&'static str>>,
    /// The structs that are adjacently tagged enums, with their fields.
    adjacent: BTreeSet<(&'static str, &'static [&'static str])>,
    /// Maps that turned out to have no key.
    keyless: BTreeSet<ViewId>,
    /// Inherited fields that a higher layer gives in another way.
    shadowed: BTreeSet<(ViewId, String)>,
    /// Buffered values whose contents were not what they seemed.
    doubted: BTreeSet<ViewId>,
    /// What those contents are taken for.
    readings: BTreeMap<ViewId, Reading>,
}

/// One thing to add to the [`Lessons`].
enum Lesson {
    Tag(&'static str, Option<&'static str>),
    Adjacent(&'static str, &'static [&'static str]),
    Keyless(ViewId),
    Shadowed(ViewId, String),
    Doubted(ViewId),
    Spelling(ViewId, &'static str),
}

impl Lessons {
    /// Says whether the lesson was new.
    fn learn(&mut self, lesson: Lesson) -> bool {
        match lesson {
            Lesson::Tag(made, tag) => self.tags.insert(made, tag).is_none(),
            Lesson::Adjacent(name, fields) => self.adjacent.insert((name, fields)),
            Lesson::Keyless(id) => self.keyless.insert(id),
            Lesson::Shadowed(id, key) => self.shadowed.insert((id, key)),
            Lesson::Doubted(id) => self.doubted.insert(id),
            Lesson::Spelling(id, name) => self.readings.insert(id, Reading::Name(name)).is_none(),
        }
    }
}

/// What came of one attempt. Unless it failed, it has added a value.
struct Pass<'a> {
    failure: Option<Failure<'a>>,
    lesson: Option<Lesson>,
    /// The values that went into serde's buffer, in order.
    offers: Vec<Offer<'a>>,
    /// The offer whose marker the type complained of, and what it expected.
    complaint: Option<(usize, String)>,
}

impl<'a> Pass<'a> {
    fn run(layers: &[&'a Value], lessons: &Lessons, values: &mut dyn Values) -> Self {
        let (mut reader, len) = (Reader::new(layers, lessons), values.len());
        assumptions::take_complaint();
        let fault = values.decode(&mut Decoder::of_source(&mut reader, true)).err();
        let pass = reader.finish(fault, assumptions::take_complaint());
        if pass.failure.is_some() {
            values.truncate(len);
        }
        pass
    }
}

/// Appends a value that is read from `layers`, of which there is at least one. The first has the
/// last word, and only it is searched for unknown fields.
pub(crate) fn read(layers: &[&Value], values: &mut dyn Values) -> Result<Lessons, ValueError> {
    let (mut lessons, mut search, len) = (Lessons::default(), Search::default(), values.len());
    for _ in 0..MAX_PASSES {
        values.truncate(len);
        let mut pass = Pass::run(layers, &lessons, values);
        if pass.lesson.take().is_some_and(|lesson| lessons.learn(lesson))
            || search.revise(&mut pass, &mut lessons)
        {
            continue;
        }
        return match audit::check(pass, layers, &lessons, values) {
            Ok(()) => Ok(lessons),
            Err(failure) => Err(failure.into_error(layers)),
        };
    }
    Err(ValueError::new("there are too many ways to read this").at(layers[0]))
}

/// Repeats a successful [`read`] of the same layers, in one pass.
#[cfg(any(feature = "xml", feature = "json", feature = "ron"))]
pub(crate) fn reread(
    layers: &[&Value],
    lessons: &Lessons,
    values: &mut dyn Values,
) -> Result<(), ValueError> {
    Pass::run(layers, lessons, values)
        .failure
        .map_or(Ok(()), |failure| Err(failure.into_error(layers)))
}
