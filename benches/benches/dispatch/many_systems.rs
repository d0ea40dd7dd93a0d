//! What dispatch costs in the frame of many systems: a `schedule!` beside boxed systems that look
//! their columns up by `TypeId`. Both have the same storage and loops, as in `registry.rs`.
#![forbid(unsafe_code)]

#[path = "../common/many_systems.rs"]
mod scheduled;
mod types;

use std::cell::RefMut;
use std::process::ExitCode;

use ecs::prelude::*;
use ecs_bench_harness::many_systems::{Birth, ManySystems};
use ecs_bench_harness::{Contender, Role, Workload, part, seq};

use crate::scheduled::*;
use crate::types::{Column, System, Types};

seq!(N in 0..300 {
    fn boxed~N(types: &Types) {
        let _flags = (
            types.cell::<Column<Written~N>>().borrow_mut(),
            types.cell::<Column<Read~N>>().borrow(),
            types.cell::<Column<Filtered~N>>().borrow(),
        );
        let mut game = types.cell::<Game>().borrow_mut();
        let mut query = game.query_filtered::<(&mut Written~N, &Read~N), Condition~N>();
        query.for_each(|(written, read)| update~N(written, read));
    }
});

struct Registry {
    types: Types,
    systems: Vec<System>,
}

impl Registry {
    fn game(&self) -> RefMut<'_, Game> {
        self.types.cell::<Game>().borrow_mut()
    }
}

impl ManySystems for Registry {
    type Id = Entity;

    fn new() -> Self {
        let mut types = Types::default();
        types.register(Game::new());
        seq!(ID in 0..128 {
            types.register_column::<part!(ID)>();
        });
        let systems = seq!(N in 0..300 { vec![#(Box::new(boxed~N) as System,)*] });
        Self { types, systems }
    }

    fn spawn(&mut self, birth: Birth) -> Entity {
        self.game().add(birth)
    }

    fn despawn(&mut self, id: Entity) {
        self.game().despawn(id).unwrap();
    }

    fn pack(&mut self) {
        self.game().pack();
    }

    fn pack_step(&mut self) {
        self.game().pack_step();
    }

    fn frame(&mut self) {
        self.systems.iter().for_each(|system| system(&self.types));
    }

    fn values(&mut self, id: Entity) -> Vec<f32> {
        self.game().values(id)
    }
}

fn main() -> ExitCode {
    let contenders =
        vec![scheduled::contender(), Contender::many_systems::<Registry>("registry", Role::Peer)];
    ecs_bench_harness::main(&[Workload::ManySystems, Workload::EmptyWorld], contenders)
}
