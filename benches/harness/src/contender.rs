//! The columns of the comparison.

use crate::features::{self, Features};
use crate::many_systems::{self, ManySystems};
use crate::trial::{self, Trial};
use crate::{Library, Restructure, Workload};

/// What a column's times are used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `ecs`, whose lead is reported.
    Subject,
    /// `ecs` with plain `for` loops, on the dense rows.
    SubjectForLoop,
    /// A library that the lead is measured against.
    Peer,
    /// The peer whose plain `for` loops ours are measured against, on the dense rows.
    PeerForLoop,
    /// A library that is shown, but is left out of the lead.
    Unranked,
}

/// An adapter of a library, with its type erased. Adapters of the same name share a column.
#[derive(Clone, Copy)]
pub struct Contender {
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    set_up: fn(Workload) -> Option<Box<dyn Trial>>,
}

impl Contender {
    /// A library that can run every workload on movers.
    pub fn new<L: Restructure>(name: &'static str, role: Role) -> Self {
        Self { name, role, set_up: trial::any::<L> }
    }

    /// A library that cannot add or remove components, and so is [`Role::Unranked`].
    pub fn fixed<L: Library>(name: &'static str) -> Self {
        Self { name, role: Role::Unranked, set_up: trial::fixed::<L> }
    }

    /// A library's frame of many systems.
    pub fn many_systems<L: ManySystems>(name: &'static str, role: Role) -> Self {
        Self { name, role, set_up: many_systems::set_up::<L> }
    }

    /// A library's change detection, commands, events, hooks, relations and lookups.
    pub fn features<L: Features>(name: &'static str, role: Role) -> Self {
        Self { name, role, set_up: features::set_up::<L> }
    }

    pub(crate) fn set_up(&self, workload: Workload) -> Option<Box<dyn Trial>> {
        match self.role {
            Role::SubjectForLoop | Role::PeerForLoop if !workload.is_dense() => None,
            _ => (self.set_up)(workload),
        }
    }
}
