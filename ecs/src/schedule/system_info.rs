//! The constants that describe a schedule's systems to its user.

use core::fmt;
use core::marker::PhantomData;

use super::node::Node;
use super::step::Action;
use crate::access::{Access, Presence, Traits};
use crate::schema::{Schema, Signature};

/// One system of a schedule for `W`, as listed in the schedule's `SYSTEMS` constant.
///
/// The signatures hold for every entity that the system can visit. So a system with several
/// queries has what they have in common, and one with none has empty signatures.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Height(f32);
/// #[derive(Component)]
/// struct Flying;
///
/// world! { struct Game { components: [Height, Flying] } }
///
/// fn fall(height: &mut Height, _: Without<Flying>) {
///     height.0 -= 1.0;
/// }
///
/// schedule! { struct Frame for Game { fall } }
///
/// let system = Frame::SYSTEMS[0];
/// assert_eq!(system.name(), "fall");
/// assert_eq!(system.required(), Game::signature_of::<Height>());
/// assert_eq!(system.excluded(), Game::signature_of::<Flying>());
/// ```
pub struct SystemInfo<W> {
    name: &'static str,
    access: &'static Access,
    world: PhantomData<fn() -> W>,
}

impl<W: Schema> SystemInfo<W> {
    /// The system, as it was listed.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The components that an entity must have.
    pub const fn required(&self) -> Signature<W> {
        self.common(Presence::Required)
    }

    /// The components that an entity must not have.
    pub const fn excluded(&self) -> Signature<W> {
        self.common(Presence::Excluded)
    }

    const fn common(&self, presence: Presence) -> Signature<W> {
        let own = Signature::demanded_by(self.access, presence);
        let (mut common, mut is_first) = (own, !self.access.has(Traits::PER_ENTITY));
        let mut position = 0;
        while position < self.access.len() {
            position += match self.access.get(position).query {
                Some((terms, _)) => {
                    let demanded = Signature::demanded_by(terms, presence);
                    common = if is_first { demanded } else { common.intersection(demanded) };
                    is_first = false;
                    terms.len()
                }
                None => 1,
            };
        }
        common
    }
}

impl<W> Clone for SystemInfo<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for SystemInfo<W> {}

impl<W: Schema> fmt::Debug for SystemInfo<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SystemInfo")
            .field("name", &self.name)
            .field("required", &self.required())
            .field("excluded", &self.excluded())
            .finish()
    }
}

/// The number of systems among `nodes`, conditions aside.
pub const fn system_count(mut nodes: &[Node]) -> usize {
    let mut count = 0;
    while let [node, rest @ ..] = nodes {
        count += matches!(node.step.action, Action::System(_)) as usize;
        nodes = rest;
    }
    count
}

/// Describes the `N` systems among `nodes`.
pub const fn system_infos<W, const N: usize>(mut nodes: &[Node]) -> [SystemInfo<W>; N] {
    let mut infos = [SystemInfo { name: "", access: &Access::NONE, world: PhantomData }; N];
    let mut count = 0;
    while let [node, rest @ ..] = nodes {
        if let Action::System(routine) = node.step.action {
            (infos[count].name, infos[count].access) = (node.step.name, routine.access);
            count += 1;
        }
        nodes = rest;
    }
    infos
}
