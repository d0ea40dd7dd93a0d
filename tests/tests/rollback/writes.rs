//! Every way of writing is noticed, although snapshots skip the blocks that were not written.

use std::num::NonZeroU32;

use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use serde::{Deserialize, Serialize};

#[derive(Component, Data, Serialize, Deserialize, Rollback, Clone, Copy, Debug)]
#[component(track)]
struct Heat(u32);

#[derive(Component, Rollback, Clone, Copy, Debug)]
#[component(soa)]
struct Wind {
    x: f32,
    y: f32,
}

world! {
    #[rollback]
    struct Air { components: [Heat, Wind] }
}

fn warm(heat: &mut Heat) {
    heat.0 += 1;
}

fn blow(wind: WindMut) {
    *wind.y += 1.0;
}

schedule! { struct Fused for Air { fuse { warm, blow }.parallel(threshold = 0) } }

fn load_another_world(air: &mut Air) {
    let mut other = Air::new();
    other.spawn_batch([Heat(0); 300]);
    other.clear();
    other.spawn_batch([Heat(7); 300]);
    Load::bytes(&Save::of(&other).to_vec(Format::Json).unwrap()).replace(air).unwrap();
}

#[test]
fn each_kind_of_write_is_copied_and_undone() {
    let writes: [fn(&mut Air, Entity); 17] = [
        |air, entity| air.get_mut::<Heat>(entity).unwrap().0 += 1,
        |air, entity| air.query_one::<&mut Heat>(entity).unwrap().0 += 1,
        |air, entity| air.query_one::<Mut<Heat>>(entity).unwrap().0 += 1,
        |air, entity| air.insert(entity, Heat(9)).unwrap(),
        |air, entity| _ = air.remove::<Wind>(entity),
        |air, entity| air.query::<&mut Heat>().get_disjoint_mut([entity]).unwrap()[0].0 += 1,
        |air, entity| air.run(|mut heat: ViewMut<Heat>| heat.get_mut(entity).unwrap().0 += 1),
        |air, _| air.run(|mut heat: ViewMut<Heat>| heat.iter_mut().last().unwrap().1.0 += 1),
        |air, _| air.run(|mut heat: ViewMut<Heat>| heat.clear()),
        |air, _| air.query::<&mut Heat>().for_each(warm),
        |air, _| air.query::<Option<&mut Heat>>().iter_mut().flatten().for_each(warm),
        |air, _| air.query::<&mut Heat>().par().for_each(warm),
        |air, _| air.run(blow),
        |air, _| Fused::new().run_parallel(air),
        |air, _| air.clear(),
        |air, _| load_another_world(air),
        |air, entity| _ = ecs::__private::testing::set_generation(air, entity, NonZeroU32::MAX),
    ];
    let view = |air: &Air| -> Vec<_> {
        air.query_ref::<Entity>().iter().map(|e| format!("{:?}", air.debug(e))).collect()
    };
    for (number, write) in writes.into_iter().enumerate() {
        let (mut air, mut early, mut late) = (Air::new(), Snapshot::new(), Snapshot::new());
        let entity = air.spawn_batch([(Heat(0), Wind { x: 0.0, y: 0.0 }); 200]).nth(130).unwrap();
        air.snapshot(&(), &mut early).unwrap();
        air.snapshot(&(), &mut late).unwrap();
        let before = view(&air);
        write(&mut air, entity);
        let after = view(&air);
        assert_ne!(before, after, "write {number}");

        air.snapshot(&(), &mut late).unwrap();
        air.restore(&mut (), &early).unwrap();
        assert_eq!(view(&air), before, "write {number}");
        air.restore(&mut (), &late).unwrap();
        assert_eq!(view(&air), after, "write {number}");
    }
}

#[test]
fn a_retired_slot_comes_back_and_retires_again() {
    let (mut air, mut snapshot) = (Air::new(), Snapshot::new());
    let young = air.spawn(Heat(1));
    let old = ecs::__private::testing::set_generation(&mut air, young, NonZeroU32::MAX);
    air.snapshot(&(), &mut snapshot).unwrap();
    for _ in 0..2 {
        air.despawn(old).unwrap();
        assert_ne!(air.spawn(Heat(2)).index(), old.index());
        air.restore(&mut (), &snapshot).unwrap();
        assert!(air.query::<Entity>().iter().eq([old]));
    }
}
