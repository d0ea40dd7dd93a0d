//! Every handle that serde writes is remapped, wherever it lies.

use std::collections::{BTreeMap, BTreeSet};

use ecs::prelude::*;
use ecs::save::{Load, Save};
use serde::{Deserialize, Serialize};

use crate::{FORMATS, save};

type Victim = Entity;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Goal {
    Attack(Victim),
}

#[derive(Data, Serialize, Deserialize, Debug, PartialEq)]
struct Slot<T>(T);

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
struct Brain {
    goal: Goal,
    seen: Vec<(Entity, std::ops::Range<u8>)>,
    held: Slot<Goal>,
    #[data(no_entities)]
    label: Entity,
}

#[derive(Component, Data, Serialize, Deserialize)]
struct Debts(BTreeMap<Entity, u32>, Ledger);

#[derive(Serialize, Deserialize)]
struct Ledger(BTreeMap<Entity, u32>, BTreeSet<Entity>, Entity);

world! { struct Game { components: [Brain, Debts, Name] } }

#[test]
fn handles_in_types_without_data_follow_their_entities() {
    let brain = |rat, label| Brain {
        goal: Goal::Attack(rat),
        seen: vec![(rat, 0..1)],
        held: Slot(Goal::Attack(rat)),
        label,
    };
    let mut game = Game::new();
    let rat = game.spawn(Name::new("rat"));
    let cat = game.spawn(brain(rat, rat));
    for format in FORMATS {
        let loaded = Load::bytes(&save(&game, format)).merge(&mut game).unwrap();
        assert_eq!(game.get(loaded.get(cat).unwrap()), Some(&brain(loaded.get(rat).unwrap(), rat)));
    }
}

#[test]
fn keys_of_unsaved_entities_stay_apart() {
    let mut game = Game::new();
    let lenders = [(); 3].map(|()| game.spawn(()));
    let sums = BTreeMap::from_iter(lenders.into_iter().zip([10, 20, 30]));
    let hero = game.spawn(Debts(sums.clone(), Ledger(sums, [].into(), lenders[0])));
    let guild = game.spawn(Debts([].into(), Ledger([].into(), lenders.into(), hero)));
    for format in FORMATS {
        let bytes = Save::of(&game).only([hero, guild]).to_vec(format).unwrap();
        let loaded = Load::bytes(&bytes).merge(&mut game).unwrap();
        let debts = |entity| game.get::<Debts>(loaded.get(entity).unwrap()).unwrap();
        let Debts(own, Ledger(nested, _, first)) = debts(hero);
        for sums in [own, nested] {
            assert_eq!(sums.values().sum::<u32>(), 60);
            assert!(sums.keys().all(|&lender| !game.contains(lender)));
        }
        assert_eq!(*first, Entity::PLACEHOLDER);
        assert_eq!(debts(guild).1.1.len(), 3);
    }
}
