//! Reads a typed value from layers of plain data, such as an override over a template over a
//! default.
//!
//! [`reader`] is a serde deserializer that lets the type decide what the data means and how the
//! layers merge. That is one pass, and enough for most types. But serde copies the input of an
//! internally tagged or untagged enum, or of a flattened struct, into a buffer before it looks at
//! any type, and drops from it the fields that it does not know. [`buffered`] finds out what such
//! a type wants by trying again, and [`unused`] finds the fields that it dropped.

mod access;
mod buffered;
mod fault;
mod layers;
mod reader;
mod scalar;
mod unused;
pub(crate) mod view;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::string::String;
use std::vec::Vec;

use buffered::{Offer, Reading};
use fault::{Fault, Problem};
use reader::Reader;
use serde::Serialize;
use serde::de::DeserializeOwned;
use view::{View, ViewId};

use super::{Value, ValueError};

/// What earlier passes found out. It holds for as long as the layers stay where they are.
#[derive(Clone, Default)]
pub(crate) struct Lessons {
    /// The tag of each internally tagged enum.
    tags: BTreeMap<ViewId, &'static str>,
    /// Inherited fields that a higher layer gives under an alias.
    shadowed: BTreeSet<(ViewId, String)>,
    /// Buffered values whose contents were not what they seemed.
    doubted: BTreeSet<ViewId>,
    /// What those contents turned out to be.
    readings: BTreeMap<ViewId, Reading>,
}

/// The state of one attempt.
struct Pass<'a> {
    lessons: RefCell<Cow<'a, Lessons>>,
    /// Whether this pass added a lesson, so that another can do better.
    learnt: Cell<bool>,
    /// The enum that was given no fields, to make it name its tag.
    asked_for_tag: Cell<Option<ViewId>>,
    /// The values that went into serde's buffer, in order.
    offers: RefCell<Vec<Offer<'a>>>,
    /// The value to swap for one that no type accepts.
    spoilt: Option<ViewId>,
}

impl<'a> Pass<'a> {
    fn new(lessons: Cow<'a, Lessons>, spoilt: Option<ViewId>) -> Self {
        Self {
            lessons: RefCell::new(lessons),
            learnt: Cell::new(false),
            asked_for_tag: Cell::new(None),
            offers: RefCell::default(),
            spoilt,
        }
    }

    fn run<T: DeserializeOwned>(&self, layers: &[&'a Value]) -> Result<T, Fault> {
        self.offers.borrow_mut().clear();
        let views = layers.iter().enumerate().map(|(depth, layer)| View::new(layer, depth > 0));
        Reader::root(self, views.collect()).feed(PhantomData)
    }

    /// Applies `lesson`, which says whether it was new.
    fn learn(&self, lesson: impl FnOnce(&mut Lessons) -> bool) {
        if lesson(self.lessons.borrow_mut().to_mut()) {
            self.learnt.set(true);
        }
    }
}

/// Reads a `T` from `layers`, of which there is at least one. The first has the last word, and
/// only it is searched for unknown fields.
pub(crate) fn read<T>(layers: &[&Value]) -> Result<(T, Lessons), ValueError>
where
    T: Serialize + DeserializeOwned,
{
    let pass = Pass::new(Cow::Owned(Lessons::default()), None);
    let mut last_guess = None;
    // This ends because every further pass needs a new lesson, and there are few for each value.
    let outcome = loop {
        let mut outcome = pass.run::<T>(layers);
        if let (Some(id), Err(Fault { problem: Problem::Missing(tag), .. })) =
            (pass.asked_for_tag.take(), &outcome)
        {
            pass.learn(|lessons| lessons.tags.insert(id, tag).is_none());
        }
        if !pass.learnt.get()
            && let Err(fault) = buffered::review(&pass, outcome.as_ref().err(), &mut last_guess)
        {
            outcome = Err(fault);
        }
        if !pass.learnt.take() {
            break outcome;
        }
    };
    let lessons = pass.lessons.into_inner().into_owned();
    let value = unused::check(outcome, layers, &lessons, &pass.offers.into_inner());
    Ok((value.map_err(|fault| fault.into_error(layers))?, lessons))
}

/// Repeats a successful [`read`] of the same layers, in one pass.
#[cfg(any(feature = "xml", feature = "json", feature = "ron"))]
pub(crate) fn reread<T>(layers: &[&Value], lessons: &Lessons) -> Result<T, ValueError>
where
    T: DeserializeOwned,
{
    Pass::new(Cow::Borrowed(lessons), None).run(layers).map_err(|fault| fault.into_error(layers))
}
