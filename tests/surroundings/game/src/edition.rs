//! `gen` is a name here, and a keyword in the edition of the macros.

use engine::entities::prelude::*;

#[derive(Component, Rollback)]
#[ecs(crate = engine::entities)]
#[component(soa)]
struct Cell {
    gen: u32,
}

#[derive(Bundle)]
#[ecs(crate = engine::entities)]
struct Colony {
    gen: Cell,
}

#[derive(QueryData)]
#[ecs(crate = engine::entities)]
struct Growing<'gen> {
    gen: CellMut<'gen>,
}

#[derive(SystemParam)]
#[ecs(crate = engine::entities)]
struct Pace<'gen> {
    gen: Res<'gen, u32>,
}

fn gen(growing: Growing, pace: Pace) {
    *growing.gen.gen += *pace.gen;
}

world! { struct Dish { components: [Cell], resources: [gen: u32] } }
schedule! { struct Day for Dish { gen } }

#[test]
fn gen_is_an_ordinary_name() {
    let mut dish = Dish::new(2);
    dish.spawn(Colony { gen: Cell { gen: 1 } });
    Day::new().run(&mut dish);
    assert_eq!(*dish.query::<Growing>().single().unwrap().gen.gen, 3);
}
