//! Saves outlive changes to the program.

use ecs::prelude::*;
use ecs::save::{Format, Load, LoadErrorKind, Save};
use serde::{Deserialize, Serialize};

use crate::{FORMATS, assert_says, save};

#[derive(Component, Data, Serialize, Deserialize)]
struct Life(u16);

#[derive(Component, Data, Serialize, Deserialize)]
struct Mana(Vec<u128>);

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
struct Size {
    width: f32,
    height: Option<f32>,
}

#[derive(Data, Serialize, Deserialize)]
#[data(name = "Boss")]
struct BossV1(Entity);

world! { struct First { components: [Life, Mana, Size], resources: [#[data] Option<BossV1>] } }

fn first(life: u16) -> (First, Entity) {
    let mut world = First::new();
    let entity =
        world.spawn((Life(life), Mana(vec![u128::MAX]), Size { width: 1.0, height: Some(2.0) }));
    *world.resource_mut() = Some(BossV1(entity));
    (world, entity)
}

#[derive(Data, Serialize, Deserialize)]
#[data(version = 2, from = Life)]
struct HealthV2(u8);

impl TryFrom<Life> for HealthV2 {
    type Error = std::num::TryFromIntError;

    fn try_from(Life(life): Life) -> Result<Self, Self::Error> {
        life.try_into().map(Self)
    }
}

#[derive(Component, Data, Serialize, Deserialize, Debug, PartialEq)]
#[data(alias = "Life", version = 3, from = HealthV2)]
struct Health {
    current: u8,
    max: u8,
}

impl From<HealthV2> for Health {
    fn from(HealthV2(current): HealthV2) -> Self {
        Self { current, max: 100 }
    }
}

#[derive(Data, Serialize, Deserialize, Debug, PartialEq)]
#[data(version = 2, from = BossV1)]
struct Boss {
    entity: Entity,
    phase: u8,
}

impl From<BossV1> for Boss {
    fn from(BossV1(entity): BossV1) -> Self {
        Self { entity, phase: 1 }
    }
}

world! { struct Later { components: [Name, Size, Health], resources: [#[data] Option<Boss>] } }

#[test]
fn renaming_migrating_dropping_adding_and_reordering() {
    let (old, entity) = first(30);
    for format in FORMATS {
        let mut world = Later::new();
        let loaded = Load::bytes(&save(&old, format)).skip("Mana").replace(&mut world).unwrap();
        assert!(loaded.skipped().eq(["Mana"]));
        assert_eq!(world.get(entity), Some(&Health { current: 30, max: 100 }));
        assert_eq!(world.get::<Size>(entity), old.get(entity));
        assert_eq!(world.resource::<Option<Boss>>(), &Some(Boss { entity, phase: 1 }));

        let load =
            Load::bytes(&save(&old, format)).skip_unknown().resources(true).merge(&mut world);
        let entity = load.unwrap().get(entity).unwrap();
        assert_eq!(world.resource::<Option<Boss>>(), &Some(Boss { entity, phase: 1 }));

        let mut again = Later::new();
        Load::bytes(&save(&world, format)).replace(&mut again).unwrap();
        assert_eq!(again.get(entity), Some(&Health { current: 30, max: 100 }));
    }
}

#[test]
fn the_order_of_components_does_not_show_in_a_save() {
    world! { struct Reordered { components: [Size, Mana, Life], resources: [#[data] Option<BossV1>] } }
    let (old, _) = first(30);
    let mut world = Reordered::new();
    Load::bytes(&save(&old, Format::Postcard)).replace(&mut world).unwrap();
    assert_eq!(save(&world, Format::Postcard), save(&old, Format::Postcard));
}

#[test]
fn an_unknown_name_is_an_error_unless_it_has_no_values() {
    let (mut old, entity) = first(30);
    for format in FORMATS {
        let error =
            Load::bytes(&save(&old, format)).skip("Other").replace(&mut Later::new()).unwrap_err();
        assert!(matches!(error.kind(), LoadErrorKind::Unknown { name, .. } if name == "Mana"));
    }
    old.remove::<Mana>(entity);
    *old.resource_mut() = None::<BossV1>;
    for format in FORMATS {
        let mut world = Later::new();
        *world.resource_mut() = Some(Boss { entity, phase: 9 });
        assert_eq!(
            Load::bytes(&save(&old, format)).replace(&mut world).unwrap().skipped().count(),
            0
        );
        assert_eq!(world.resource::<Option<Boss>>(), &None);
    }
}

#[test]
fn a_migration_can_fail_and_a_newer_version_is_refused() {
    for format in FORMATS {
        let bytes = save(&first(300).0, format);
        let error = Load::bytes(&bytes).skip_unknown().replace(&mut Later::new()).unwrap_err();
        assert_says(error, "`Health`: cannot be migrated from version 1: out of range");

        let error =
            Load::bytes(&save(&Later::new(), format)).skip_unknown().replace(&mut First::new());
        assert_says(
            error.unwrap_err(),
            "`Boss` was saved at version 2, and this program has only 1",
        );
    }
}

#[test]
fn fields_that_change_without_a_migration_are_noticed() {
    /// The same bytes as `Size`, and in text a field that could default to `None`.
    #[derive(Component, Data, Serialize, Deserialize)]
    #[data(name = "Size")]
    struct Careless {
        width: f32,
        depth: Option<f32>,
    }
    world! { struct Changed { components: [Careless] } }

    for format in FORMATS {
        let bytes = Save::of(&first(1).0).to_vec(format).unwrap();
        let error = Load::bytes(&bytes).skip_unknown().replace(&mut Changed::new()).unwrap_err();
        assert!(matches!(error.kind(), LoadErrorKind::Value { name: "Size", .. }));
        assert_eq!(error.line().is_some(), format != Format::Postcard);
        assert_says(error, "height");
    }
}
