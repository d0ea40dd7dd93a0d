//! The scene in bevy_replicon. Each app has only the plugins of its side, and runs on one thread.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use ecs_bench_harness::time;
use serde::{Deserialize, Serialize};

use crate::scene::{Body, Cost, Point, Scene, Session, ZONES, advance};

#[derive(Component, Serialize, Deserialize)]
struct Position(Point);

#[derive(Component)]
struct Velocity(Point);

#[derive(Component, PartialEq)]
#[component(immutable)]
struct Zone(usize);

impl VisibilityFilter for Zone {
    type ClientComponent = Self;
    type Scope = Entity;

    fn is_visible(&self, _: Entity, client: Option<&Self>) -> bool {
        client == Some(self)
    }
}

pub struct Replicon {
    server: App,
    clients: Vec<App>,
    bodies: Vec<Entity>,
}

fn app(plugins: impl PluginGroup) -> App {
    let mut app = App::new();
    let shared = RepliconSharedPlugin { auth_method: AuthMethod::None };
    app.add_plugins((TimePlugin, StatesPlugin, plugins.build().set(shared)));
    app.replicate::<Position>().finish();
    app
}

impl Replicon {
    pub fn new(scene: Scene) -> Self {
        let plugins = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
        let mut server = app(plugins.disable::<ClientPlugin>().disable::<ClientMessagePlugin>());
        if scene.is_zoned {
            server.add_visibility_filter::<Zone>();
        }
        let join = |number| {
            let plugins = RepliconPlugins.build();
            let mut client =
                app(plugins.disable::<ServerPlugin>().disable::<ServerMessagePlugin>());
            server.connect_client(&mut client);
            let entity = **client.world().resource::<TestClientEntity>();
            if scene.is_zoned {
                server.world_mut().entity_mut(entity).insert(Zone(number % ZONES));
            }
            client
        };
        let clients = (0..scene.clients).map(join).collect();
        let spawn = |Body { position, velocity, zone }| {
            let mut entity = server.world_mut().spawn((Replicated, Position(position)));
            velocity.map(|velocity| entity.insert(Velocity(velocity)));
            zone.map(|zone| entity.insert(Zone(zone)));
            entity.id()
        };
        let bodies = scene.bodies().map(spawn).collect();
        Self { server, clients, bodies }
    }
}

impl Session for Replicon {
    fn tick(&mut self) -> Cost {
        let world = self.server.world_mut();
        for (mut position, by) in world.query::<(&mut Position, &Velocity)>().iter_mut(world) {
            advance(&mut position.0, by.0);
        }
        let mut cost = Cost { server: time(|| self.server.update()), ..Cost::default() };
        let sent = self.server.world().resource::<ServerMessages>().iter_sent();
        cost.bytes = sent.map(|(_, _, bytes)| bytes.len()).sum();
        for client in &mut self.clients {
            self.server.exchange_with_client(client);
            cost.clients += time(|| client.update());
            // The acknowledgements are there for the next tick, as ours are.
            self.server.exchange_with_client(client);
        }
        cost
    }

    fn seen_by(&self, client: usize) -> Vec<Option<Point>> {
        let world = self.clients[client].world();
        let locals = world.resource::<ServerEntityMap>().to_client();
        let position = |body| Some(world.get::<Position>(*locals.get(body)?)?.0);
        self.bodies.iter().map(position).collect()
    }
}
