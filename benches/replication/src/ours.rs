//! The scene in `ecs-net`.

use ecs::prelude::*;
use ecs_bench_harness::time;
use ecs_net::{
    Client, ClientId, ClientOf, Networking, Replicated, Server, ServerOf, Zone, protocol,
};
use serde::{Deserialize, Serialize};

use crate::scene::{Cost, Point, STEP, Scene, Session, ZONES, advance};

#[derive(Component, Data, Serialize, Deserialize)]
pub struct Position(Point);

#[derive(Component)]
pub struct Velocity(Point);

world! { pub struct Game { components: [Position, Velocity], groups: [Networking] } }
#[cfg(feature = "peers")]
protocol! { pub struct Exact { components: [Position] } }
protocol! { pub struct Quantised { components: [#[quantise(STEP)] Position] } }

pub struct Ours<P> {
    pub host: (Game, Server<Game, P>),
    pub guests: Vec<(Game, Client<Game, P>)>,
    bodies: Vec<Entity>,
}

impl<P: ServerOf<Game> + ClientOf<Game, Input = ()>> Ours<P> {
    pub fn new(scene: Scene) -> Self {
        let mut world = Game::new();
        let spawn = |body: crate::scene::Body| {
            let zone = body.zone.map(|zone| Zone(zone as u32));
            world.spawn((Replicated, Position(body.position), body.velocity.map(Velocity), zone))
        };
        let bodies = scene.bodies().map(spawn).collect();
        let mut server = Server::new(&world);
        let join = |client: usize| {
            let (id, world) = (ClientId(client as u64), Game::new());
            server.connect(id);
            server.set_budget(id, u32::MAX);
            server.set_zones(id, [Zone((client % ZONES) as u32)]);
            let client = Client::new(&world);
            (world, client)
        };
        let guests = (0..scene.clients).map(join).collect();
        Self { host: (world, server), guests, bodies }
    }
}

impl<P: ServerOf<Game> + ClientOf<Game, Input = ()>> Session for Ours<P> {
    fn tick(&mut self) -> Cost {
        let (world, server) = &mut self.host;
        world.run(|position: &mut Position, by: &Velocity| advance(&mut position.0, by.0));
        let (mut cost, mut up) = (Cost::default(), Vec::new());
        for (id, (_, client)) in (0..).zip(&mut self.guests) {
            cost.clients += time(|| client.flush(|_, bytes| up.push((id, bytes.to_vec()))));
        }
        let mut down = vec![Vec::new(); self.guests.len()];
        cost.server = time(|| {
            up.iter().for_each(|(id, bytes)| server.receive(ClientId(*id), bytes));
            server.tick(world, |_| {}).unwrap();
            // Each message gets a buffer of its own, as a transport needs and replicon gives.
            server.flush(|id, _, bytes| down[id.0 as usize].push(bytes.to_vec()));
        });
        for ((world, client), messages) in self.guests.iter_mut().zip(down) {
            cost.bytes += messages.iter().map(Vec::len).sum::<usize>();
            cost.clients += time(|| {
                messages.into_iter().for_each(|bytes| client.receive(&bytes));
                client.tick(world, || ()).unwrap();
            });
        }
        cost
    }

    fn seen_by(&self, client: usize) -> Vec<Option<Point>> {
        let (world, client) = &self.guests[client];
        let position = |&body| Some(world.get::<Position>(client.local(body)?)?.0);
        self.bodies.iter().map(position).collect()
    }
}
