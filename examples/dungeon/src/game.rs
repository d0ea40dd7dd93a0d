//! The world and its two schedules.

use ecs::condition::any_match;
use ecs::prelude::*;
use ecs::state::{in_state, on_enter};
use ecs::template::Templates;
use ecs_lua::{Script, Scripts};

use crate::components::*;
use crate::events::*;
use crate::grid::Tile;
use crate::resources::*;
use crate::rules::*;
use crate::view::*;

world! {
    /// Everything in the game. What only serves the picture is neither undone nor saved.
    #[rollback]
    pub struct Game {
        components: [
            Name, Glyph, Tile, Look, Light, Solid, Opaque, Mounted, Spent,
            Hero, Actor, Acting, Health, Wounds, Attack, Pack,
            Eyes, Quarry, Brain, Script, Charge,
            Closed, Loot, Speech, Item,
            #[rollback(skip)] animation::Pose,
        ],
        resources: [
            #[data] Map, #[data] Vision, #[data] Dice, #[data] Round, #[data] Log,
            #[rollback(skip)] Templates<Game>,
            #[rollback(skip)] Clock,
            #[rollback(skip)] camera::Camera,
            #[rollback(skip)] effects::Effects,
            #[rollback(skip)] lighting::Lightmap,
        ],
        states: [Fate],
        // Each is read in the frame that sends it, so snapshots need no long tail of old ones.
        events: [
            #[keep(64)] Command, #[keep(64)] Intent, #[keep(64)] Act, #[keep(64)] Step,
            #[keep(64)] Strike, #[keep(64)] Touch, Harm, News,
        ],
        observers: [combat::absorb, combat::wound],
    }
}

schedule! {
    /// One actor's action, from the decision to its last consequence.
    #[rollback]
    pub struct Turn for Game with Scripts<Game> {
        {
            input::interpret,
            sight::notice,
            script::consult,
            ai::decide,
            turn::grant,

            collision::resolve,
            movement::walk,
            interaction::open,
            interaction::talk,
            items::drink,
            magic::cast,
            combat::strike,
            flush,
            items::drop_loot,
            flush,

            items::pick_up,
            fate::judge,
            turn::pass,
            { sight::survey, magic::aim }.run_if(any_match::<turn::WithHero>),
        }.run_if(in_state(Fate::Open)),
        transitions {
            fate::celebrate.run_if(on_enter(Fate::Won)),
            fate::mourn.run_if(on_enter(Fate::Lost)),
        },
        log::narrate,
    }
}

schedule! {
    /// One picture. It changes nothing that the rules read.
    #[rollback]
    pub struct Frame for Game with Canvas {
        animation::enter,
        animation::react,
        animation::advance,
        effects::start,
        effects::age,
        camera::follow,
        lighting::shine,
        render::terrain,
        render::target,
        render::things,
        render::glows,
        render::effects,
    }
}

/// Both schedules. They know which events each system has read, so an undo takes them back too.
#[derive(Rollback, Default)]
pub struct Schedules {
    /// The rules.
    pub turn: Turn,
    /// The view.
    pub frame: Frame,
}
