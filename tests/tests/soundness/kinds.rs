//! A component for each way of being stored, around a payload of any shape.

use ecs::prelude::*;
use ecs_tests::Payload;
use serde::{Deserialize, Serialize};

pub trait Kind: Component {
    /// A relation points at `target`.
    fn new(target: Entity) -> Self;
}

/// A kind that is stored in one piece.
pub trait Whole: Kind {
    fn number(&self) -> u32;
}

macro_rules! wrappers {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        #[derive(Component, Clone, Debug, Default, Rollback, Data, Serialize, Deserialize)]
        #[serde(bound = "")]
        $(#[$attribute])*
        pub struct $name<P: Payload>(pub P);

        impl<P: Payload> Kind for $name<P> {
            fn new(_: Entity) -> Self {
                Self(P::fresh())
            }
        }

        impl<P: Payload> Whole for $name<P> {
            fn number(&self) -> u32 {
                self.0.number()
            }
        }
    )*};
}

wrappers! {
    Dense;
    #[component(sparse)]
    Sparse;
    #[component(track)]
    Tracked;
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    #[component(index)]
    Key;
    #[component(requires(Required<P>))]
    Needy;
    Required;
    /// Serves as a resource.
    Stock;
}

/// Stored field by field, with a destructor. It cannot be cloned, saved or rolled back.
#[derive(Component)]
#[component(soa, track)]
pub struct Split<P: Payload> {
    pub byte: u8,
    pub payload: P,
}

impl<P: Payload> Kind for Split<P> {
    fn new(_: Entity) -> Self {
        Self { byte: 7, payload: P::fresh() }
    }
}

/// Stored field by field, and copied as bytes.
#[derive(Component, Clone, Copy, Debug, Rollback, Data, Serialize, Deserialize)]
#[component(soa)]
pub struct Fields {
    pub byte: u8,
    pub nothing: (),
    pub wide: Wide,
}

#[derive(Clone, Copy, Debug, Rollback, Serialize, Deserialize)]
#[repr(align(128))]
pub struct Wide(pub u8);

impl Kind for Fields {
    fn new(target: Entity) -> Self {
        let byte = target.index() as u8;
        Self { byte, nothing: (), wide: Wide(!byte) }
    }
}

/// A relation that comes before the index in its world, so that a panic there finds it half done.
#[derive(Component, Clone, Debug, Rollback, Data, Serialize, Deserialize)]
#[component(relation, cascade)]
#[serde(bound = "")]
pub struct Link<P: Payload>(#[component(target)] pub Entity, pub P);

impl<P: Payload> Kind for Link<P> {
    fn new(target: Entity) -> Self {
        Self(target, P::fresh())
    }
}

impl<P: Payload> Whole for Link<P> {
    fn number(&self) -> u32 {
        self.1.number()
    }
}
