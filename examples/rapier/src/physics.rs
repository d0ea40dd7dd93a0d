//! All that joins rapier to a world.

use std::collections::BTreeMap;

use ecs::prelude::*;
use ecs::rollback::Digest;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};

/// A box in the simulation, for as long as the entity has this component.
#[derive(Component, Rollback, Data, Serialize, Deserialize)]
#[component(hooks, immutable, requires(Pose))]
pub struct Body {
    pub start: Vector,
    pub half_size: Vector,
    pub is_fixed: bool,
}

/// Where the last step left a body.
#[derive(Component, Rollback, Data, Serialize, Deserialize, Default)]
pub struct Pose {
    pub position: Vector,
    pub angle: f32,
}

/// Saved and rolled back whole: bodies that were made anew would lack their contacts, and drift.
#[derive(Data, Serialize, Deserialize, Default)]
pub struct Physics {
    #[data(no_entities)]
    pub world: PhysicsWorld,
    handles: BTreeMap<Entity, RigidBodyHandle>,
}

// A restore runs no hooks. A load leaves out `on_insert`, which writes only what the file brings.
impl Hooks for Body {
    type Param<'w> = ResMut<'w, Physics>;

    fn on_insert(&self, entity: Entity, physics: &mut ResMut<Physics>) {
        let body =
            if self.is_fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let collider = ColliderBuilder::cuboid(self.half_size.x, self.half_size.y);
        let (handle, _) = physics.world.insert(body.translation(self.start), collider);
        physics.handles.insert(entity, handle);
    }

    fn on_remove(&self, entity: Entity, physics: &mut ResMut<Physics>) {
        if let Some(handle) = physics.handles.remove(&entity) {
            physics.world.remove_body(handle);
        }
    }
}

impl Rollback for Physics {
    fn duplicate(&self) -> Self {
        let Self { world, handles } = self;
        let world = PhysicsWorld {
            gravity: world.gravity,
            integration_parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            impulse_joints: world.impulse_joints.clone(),
            multibody_joints: world.multibody_joints.clone(),
            soft_bodies: world.soft_bodies.clone(),
            // The rest is working memory, which rapier does not save either.
            ..PhysicsWorld::default()
        };
        Self { world, handles: handles.clone() }
    }

    /// Any other difference soon shows in how the bodies move.
    fn digest(&self, digest: &mut Digest<'_>) {
        for (&entity, &handle) in &self.handles {
            let body = &self.world.bodies[handle];
            let (position, rotation) = (body.translation(), body.rotation());
            (entity, position, rotation.re, rotation.im).digest(digest);
            (body.linvel(), body.angvel()).digest(digest);
        }
    }
}

pub fn simulate(mut physics: ResMut<Physics>) {
    physics.world.step();
}

pub fn copy_pose(entity: Entity, pose: &mut Pose, _: With<Body>, physics: Res<Physics>) {
    let body = &physics.world.bodies[physics.handles[&entity]];
    *pose = Pose { position: body.translation(), angle: body.rotation().angle() };
}
