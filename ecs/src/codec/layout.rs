//! What the bytes of many values of one type mean: the names and kinds that they leave out.

use std::cell::Cell;
use std::vec;
use std::vec::Vec;

use super::Tag;

/// Stands for a step where there is none.
pub(crate) const NOWHERE: usize = usize::MAX;

/// Steps in the order of the bytes. A struct or tuple is followed by its fields and an `End`. What
/// differs from value to value is a *choice*, whose branches lie elsewhere in the list: the contents
/// of an option, the variants of an enum, and the items of a list or map.
pub(crate) struct Layout<'a> {
    pub(crate) steps: Vec<Step<'a>>,
    /// The branches of each choice that some value took, by rising index. The first choice has the
    /// value itself.
    pub(crate) choices: Vec<Vec<Branch<'a>>>,
}

pub(crate) struct Step<'a> {
    pub(crate) tag: Tag,
    pub(crate) choice: u32,
    /// Its name, if it is a field of a struct.
    pub(crate) field: &'a str,
    /// For a struct, the list of fields of a type that was found to have just these, in this order.
    pub(super) same_as: Cell<&'static [&'static str]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Branch<'a> {
    /// What the bytes call a variant. Zero in any other choice.
    pub(crate) index: u32,
    pub(crate) name: &'a str,
    pub(crate) start: usize,
}

impl<'a> Layout<'a> {
    pub(crate) fn new() -> Self {
        Self { steps: Vec::new(), choices: vec![Vec::new()] }
    }

    /// Makes a step, and its choice if it has one.
    pub(crate) fn step(&mut self, tag: Tag, field: &'a str) -> Step<'a> {
        let mut choice = 0;
        if matches!(tag, Tag::Some | Tag::Variant | Tag::List | Tag::Map) {
            choice = self.choices.len() as u32;
            self.choices.push(Vec::new());
        }
        Step { tag, choice, field, same_as: Cell::new(&[]) }
    }

    /// Adds a branch, and returns where it starts.
    pub(crate) fn add(
        &mut self,
        choice: u32,
        index: u32,
        name: &'a str,
        steps: Vec<Step<'a>>,
    ) -> usize {
        let (start, branches) = (self.steps.len(), &mut self.choices[choice as usize]);
        let position = branches.partition_point(|branch| branch.index < index);
        branches.insert(position, Branch { index, name, start });
        self.steps.extend(steps);
        start
    }

    #[inline]
    pub(crate) fn branch(&self, choice: u32, index: u32) -> Option<&Branch<'a>> {
        let branches = &self.choices[choice as usize];
        match branches.get(index as usize) {
            Some(branch) if branch.index == index => Some(branch),
            _ => branches.get(branches.binary_search_by_key(&index, |branch| branch.index).ok()?),
        }
    }

    pub(crate) fn root(&self) -> usize {
        self.choices
            .first()
            .and_then(|branches| branches.first())
            .map_or(NOWHERE, |root| root.start)
    }

    /// The names of the fields of the struct at `start`.
    pub(super) fn fields(&self, start: usize) -> impl Iterator<Item = &'a str> {
        let mut depth = 0_usize;
        let fields = self.steps[start + 1..].iter().map_while(move |step| {
            let is_own = depth == 0;
            match step.tag {
                Tag::Struct | Tag::Tuple => depth += 1,
                Tag::End => depth = depth.checked_sub(1)?,
                _ => {}
            }
            Some(is_own.then_some(step.field))
        });
        fields.flatten()
    }
}
