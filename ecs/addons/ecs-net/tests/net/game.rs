//! A game with one of everything, whose server and client are different worlds.

use std::collections::BTreeMap;

use ecs::prelude::*;
use ecs::relation::Links;
use ecs_net::{FromClient, Inputs, Networking, ToClient, protocol};
use serde::{Deserialize, Serialize};

macro_rules! data {
    ($($item:item)+) => {$(
        #[derive(Component, Data, Rollback, Serialize, Deserialize, Clone, Debug, PartialEq)]
        $item
    )+};
}

data! {
    #[derive(Copy)]
    #[component(soa)]
    pub struct Position { pub x: f32, pub y: f32 }

    #[component(hooks, immutable)]
    pub struct Weight(pub u32);

    #[component(sparse)]
    pub struct Secret(pub String);

    pub struct Bag { pub items: Vec<(Entity, u8)>, pub notes: BTreeMap<String, Option<Entity>> }

    #[serde(tag = "kind")]
    pub enum Mood { Calm, Angry { at: Entity, level: u64 } }

    pub struct Burning;

    /// Always written together with `Tock`, and ever higher.
    #[component(track)]
    pub struct Tick(pub u32);

    pub struct Tock(pub u32);

    /// Two of these name each other, and are always seen together.
    pub struct Twin(pub Entity);

    #[component(relation, one_to_one, cycles)]
    pub struct Courts(pub Entity);

    pub struct Owes(pub u16);

    #[derive(Default)]
    pub struct Leader(pub Option<Entity>);

    pub struct Cheer(pub Entity);

    pub struct Whisper(pub String);

    pub struct Order(pub Entity, pub String);

    #[derive(Default)]
    pub struct Steer(pub i8);
}

/// The sum of all weights.
#[derive(Rollback, Default)]
pub struct Load(pub u64);

impl Hooks for Weight {
    type Param<'w> = ResMut<'w, Load>;

    fn on_insert(&self, _: Entity, load: &mut ResMut<Load>) {
        load.0 += u64::from(self.0);
    }

    fn on_remove(&self, _: Entity, load: &mut ResMut<Load>) {
        load.0 -= u64::from(self.0);
    }
}

protocol! {
    pub struct Net {
        components: [
            #[quantise(0.25)] Position, Weight, #[owner] Secret, Bag, Mood, Burning, Tick, Tock, Twin,
            Name, ChildOf, Courts, Links<Owes>,
        ],
        resources: [Leader],
        server_events: [Cheer, ToClient<Whisper>],
        client_events: [Order],
        input: Steer,
    }
}

world! {
    #[rollback]
    pub struct Host {
        components: [Position, Weight, Secret, Bag, Mood, Burning, Tick, Tock, Twin, Name, ChildOf, Courts],
        links: [Owes],
        resources: [Load, #[data] Leader, #[rollback(skip)] Inputs<Steer>],
        events: [Cheer, ToClient<Whisper>, FromClient<Order>],
        groups: [Networking],
    }
}

#[derive(Component)]
pub struct Sprite;

world! {
    pub struct Guest {
        groups: [Networking],
        components: [Sprite, Courts, ChildOf, Name, Twin, Tock, Tick, Burning, Mood, Bag, Secret, Weight, Position],
        links: [Owes],
        resources: [Inputs<Steer>, Leader, Load],
        events: [Order, Whisper, Cheer],
    }
}
