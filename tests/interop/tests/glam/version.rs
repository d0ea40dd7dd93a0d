use ecs::prelude::*;
use ecs::rollback::Digest;
use ecs::save::{Format, Load, Save};
use serde::{Deserialize, Serialize};

fn counting<T: From<bool> + std::iter::Sum, const N: usize>() -> [T; N] {
    std::array::from_fn(|position| (0..=position).map(|_| T::from(true)).sum())
}

/// An array has one hash in every build, so these do too.
#[test]
fn a_value_is_hashed_as_the_array_of_its_numbers() {
    macro_rules! check {
        ($numbers:ident => $make:ident $argument:tt: $name:ident $($rest:ident)*) => {
            let $numbers = counting();
            assert_eq!(Digest::of(&$name::$make $argument), Digest::of(&$numbers), stringify!($name));
            check!($numbers => $make $argument: $($rest)*);
        };
        ($numbers:ident => $make:ident $argument:tt:) => {};
    }
    check!(numbers => from_array(numbers): Vec2 Vec3 Vec3A Vec4 Quat DVec2 DVec3 DVec4 DQuat
        I8Vec2 I8Vec3 I8Vec4 U8Vec2 U8Vec3 U8Vec4 I16Vec2 I16Vec3 I16Vec4 U16Vec2 U16Vec3 U16Vec4
        IVec2 IVec3 IVec4 UVec2 UVec3 UVec4 I64Vec2 I64Vec3 I64Vec4 U64Vec2 U64Vec3 U64Vec4
        ISizeVec2 ISizeVec3 ISizeVec4 USizeVec2 USizeVec3 USizeVec4);
    check!(numbers => from_cols_array(&numbers): Mat2 Mat3 Mat3A Mat4 Affine2 Affine3 Affine3A
        DMat2 DMat3 DMat4 DAffine2 DAffine3);
}

#[test]
fn a_mask_is_hashed_as_its_bits() {
    for bits in 0..16_u32 {
        let [x, y, z, w] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        assert_eq!(Digest::of(&BVec2::new(x, y)), Digest::of(&(bits & 3)));
        assert_eq!(Digest::of(&BVec3::new(x, y, z)), Digest::of(&(bits & 7)));
        assert_eq!(Digest::of(&BVec3A::new(x, y, z)), Digest::of(&(bits & 7)));
        assert_eq!(Digest::of(&BVec4::new(x, y, z, w)), Digest::of(&bits));
        assert_eq!(Digest::of(&BVec4A::new(x, y, z, w)), Digest::of(&bits));
    }
}

#[derive(Component, Rollback, Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Pose {
    place: Vec3A,
    turn: Quat,
    inertia: Mat3A,
    frame: Affine3A,
    cell: IVec2,
    #[serde(skip)]
    is_raised: BVec3A,
}

#[derive(Component, Rollback, Data, Serialize, Deserialize)]
struct Sightings(Vec<(Entity, DVec2)>);

world! { #[rollback] struct Game { components: [Pose, Sightings] } }

/// Where vectors have a fourth lane, it holds `padding`.
fn pose(padding: f32) -> Pose {
    let place = Vec3A::from_vec4(Vec4::new(1.0, 2.0, 3.0, padding));
    let inertia = Mat3A::from_cols(place, place * 2.0, place * 3.0);
    let frame = Affine3A { matrix3: inertia, translation: place };
    let is_raised = place.cmpgt(Vec3A::splat(5.0));
    Pose { place, turn: Quat::IDENTITY, inertia, frame, cell: IVec2::NEG_X, is_raised }
}

#[test]
fn padding_does_not_enter_a_checksum() {
    let [low, high] = [0.0, 9.0].map(|padding| {
        let mut game = Game::new();
        game.spawn(pose(padding));
        game.checksum(&())
    });
    assert_eq!(low, high);
}

#[test]
fn a_restore_brings_back_values_and_checksum() {
    let (mut game, mut snapshot) = (Game::new(), Snapshot::new());
    let ship = game.spawn(pose(0.0));
    let before = game.checksum(&());
    game.snapshot(&(), &mut snapshot).unwrap();

    game.query::<&mut Pose>().for_each(|pose| pose.frame.translation.z += 1.0);
    assert_ne!(game.checksum(&()), before);

    game.restore(&mut (), &snapshot).unwrap();
    assert_eq!(game.get::<Pose>(ship).unwrap(), &pose(0.0));
    assert_eq!(game.checksum(&()), before);
}

#[test]
fn a_merge_keeps_the_numbers_and_remaps_the_handles_beside_them() {
    let mut game = Game::new();
    let ship = game.spawn(pose(0.0));
    game.spawn(Sightings(vec![(ship, DVec2::Y)]));
    let bytes = Save::of(&game).to_vec(Format::Postcard).unwrap();

    let mut later = Game::new();
    later.spawn(pose(0.0));
    Load::bytes(&bytes).merge(&mut later).unwrap();
    let mut seen = Vec::new();
    later.query::<&Sightings>().for_each(|sightings| seen.extend(&sightings.0));
    let [(merged, DVec2::Y)] = seen[..] else { panic!("{seen:?}") };
    assert_ne!(merged, ship);
    assert_eq!(later.get::<Pose>(merged).unwrap(), &pose(0.0));
}
