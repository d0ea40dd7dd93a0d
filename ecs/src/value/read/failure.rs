//! Blaming an error on the value that caused it.

use std::borrow::ToOwned;
use std::fmt::Display;
use std::ptr;
use std::string::{String, ToString};
use std::vec::Vec;

use super::view::View;
use crate::codec::assumptions::in_plain_words;
use crate::codec::{Fault, Problem};
use crate::value::{Value, ValueError};

/// How a pass failed.
#[derive(Clone)]
pub(super) struct Failure<'a> {
    pub fault: Fault,
    /// The value that was being read.
    pub view: View<'a>,
    /// Whether that went into a buffer whose contents are in doubt.
    pub is_doubted: bool,
}

impl Failure<'_> {
    pub fn into_error(self, layers: &[&Value]) -> ValueError {
        let culprit = match *self.fault.0 {
            Problem::Final(_, Some(address)) => address,
            _ => ptr::from_ref(self.view.culprit()).addr(),
        };
        let trail = layers.iter().find_map(|layer| trail(layer, culprit));
        trail.into_iter().flatten().fold(self.fault.to_error(), |error, (step, value)| match step {
            Some(step) => error.at(value).inside(&step),
            None => error.at(value),
        })
    }
}

/// An error that no other reading can help.
pub(super) fn blame(error: ValueError, view: View<'_>) -> Fault {
    Problem::Final(error, Some(ptr::from_ref(view.culprit()).addr())).into()
}

pub(super) fn mismatch(view: View<'_>, expected: impl Display) -> Fault {
    let (expected, found) = (expected.to_string(), view.describe());
    blame(
        ValueError::new(format_args!("expected {}, found {found}", in_plain_words(&expected))),
        view,
    )
}

/// The values from the one at `address` up to `root`, each with its name in its parent.
fn trail(root: &Value, address: usize) -> Option<Vec<(Option<String>, &Value)>> {
    let mut steps = Vec::new();
    if ptr::from_ref(root).addr() != address {
        let mut children = root.children().into_iter().enumerate();
        steps = children.find_map(|(index, (key, child))| {
            let mut steps = trail(child, address)?;
            let is_wrapper =
                View::new(root, false).unparenthesised().id() != View::new(root, false).id();
            steps.last_mut()?.0 = match key {
                Some(key) => Some(key.to_owned()),
                None => (!is_wrapper).then(|| index.to_string()),
            };
            Some(steps)
        })?;
    }
    steps.push((None, root));
    Some(steps)
}
