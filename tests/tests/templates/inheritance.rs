//! `extends`, `without`, children and assets.

use ecs::prelude::*;
use ecs::template::Loader;

use crate::world::*;

const BASE: &str = r#"<entity ref="Base">
  <assets><image>base.png</image><sound file="hum.ogg"/></assets>
  <components>
    <hostile/> <speed>2</speed> <health max="20" regen="1"/>
    <look image="base.png"><pivot x="1" y="2"/></look>
    <loot items="a, b"/>
    <hitbox type="circle" radius="3" sensor="true"/>
    <brain type="chase" range="4" speed="5"/>
  </components>
</entity>"#;

fn derived(body: &str) -> (Game, Entity) {
    let derived = format!(r#"{{"ref": "Derived", "extends": "Base", {body}}}"#);
    let templates = Loader::new().parse([("a.json", &*derived), ("b.xml", BASE)]).unwrap();
    let mut game = Game::new();
    let entity = templates.spawn("Derived", &mut game).unwrap();
    (game, entity)
}

#[test]
fn fields_merge_over_the_base_and_then_the_default_and_lists_are_replaced() {
    let (game, entity) = derived(
        r#""components": {"Life": {"regen": null}, "look": {"pivot": {"y": 9}}, "loot": {"items": ["c"]}, "speed": {}}"#,
    );
    let pivot = Pivot { anchor: Anchor::Centre, x: 1.0, y: 9.0 };
    assert_eq!(game.get(entity), Some(&Health { current: 10, max: 20, regen: None }));
    assert_eq!(game.get(entity), Some(&Look { image: "base.png".into(), pivot }));
    assert_eq!(game.get::<Loot>(entity).unwrap().items, ["c"]);
    assert_eq!((game.get(entity), game.get(entity)), (Some(&Speed(2.0)), Some(&Hostile)));
}

#[test]
fn the_same_variant_merges_and_another_starts_afresh() {
    let (game, entity) =
        derived(r#""components": {"hitbox": {"radius": 8}, "brain": {"range": 1}}"#);
    assert_eq!(game.get(entity), Some(&Hitbox::Circle { radius: 8.0, sensor: true }));
    assert_eq!(game.get(entity), Some(&Brain::Chase { range: 1, speed: 5 }));

    let (game, entity) = derived(r#""components": {"hitbox": {"type": "point"}, "brain": "idle"}"#);
    assert_eq!((game.get(entity), game.get(entity)), (Some(&Hitbox::Point), Some(&Brain::Idle)));
}

#[test]
fn without_drops_an_inherited_component() {
    let (game, entity) =
        derived(r#""without": ["hostile", "health"], "components": {"health": {}}"#);
    assert_eq!((game.get::<Hostile>(entity), game.get(entity)), (None, Some(&Health::default())));

    let error = load(
        "t.xml",
        format!("{BASE}<entity ref='A' extends='Base'><without><glyph/></without></entity>"),
    );
    assert_eq!(error.unwrap_err().to_string(), "t.xml:10: without: there is no `Glyph` to remove");
}

#[test]
fn children_are_spawned_in_order_under_their_parent() {
    let contents = "
        <entity ref='Wheel'><components><speed>1</speed></components></entity>
        <entity ref='Cart'><children>
          <entity ref='Wheel'/>
          <entity extends='Wheel'><components><speed>2</speed></components>
            <children><entity><components><speed>3</speed></components></entity></children>
          </entity>
        </children></entity>
        <entity ref='Trike' extends='Cart'><children><entity>Wheel</entity></children></entity>";
    let (game, trike) = spawn("t.xml", contents, "Trike");
    let speeds = |parent| {
        Vec::from_iter(game.related::<ChildOf>(parent).map(|c| game.get::<Speed>(c).unwrap().0))
    };
    assert_eq!((game.len(), speeds(trike)), (5, vec![1.0, 2.0, 1.0]));
    assert_eq!(speeds(game.related::<ChildOf>(trike).nth(1).unwrap()), [3.0]);
}

#[test]
fn assets_are_gathered_from_bases_and_children_and_can_be_checked() {
    let contents = format!(
        "{BASE}\n<entity ref='A' assets='a.png, hum.ogg'><children><entity ref='Base'/></children></entity>"
    );
    let templates = load("t.xml", &contents).unwrap();
    assert_eq!(
        Vec::from_iter(templates.get("A").unwrap().assets()),
        ["a.png", "base.png", "hum.ogg"]
    );

    let check = |name: &str| if name == "a.png" { Err("no such file".to_owned()) } else { Ok(()) };
    let error = Loader::<Game>::new().check_assets(check).parse([("t.xml", contents)]).unwrap_err();
    assert_eq!(error.to_string(), "t.xml:11: assets: `a.png`: no such file");
}

#[test]
fn a_missing_base_and_a_cycle_are_errors() {
    for (contents, end) in [
        (
            "<entity ref='Orc'/><entity ref='A' extends='Ork'/>",
            "unknown template `Ork`; the nearest valid name is `Orc`",
        ),
        ("<entity ref='A' extends='A'/>", "in a cycle: A -> A"),
        (
            "<entity ref='Z' extends='A'/><entity ref='A' extends='B'/><entity ref='B' extends='A'/>",
            "in a cycle: A -> B -> A",
        ),
        ("<entity ref='A'><children><entity ref='A'/></children></entity>", "in a cycle: A -> A"),
    ] {
        let error = load("t.xml", contents).unwrap_err();
        assert!(error.mistakes().len() == 1 && error.to_string().ends_with(end), "{error}");
    }
}

#[test]
fn long_chains_and_exploding_families_are_refused() {
    let links: Vec<_> =
        (1..5000).map(|n| format!("<entity ref='T{n}' extends='T{}'/>", n - 1)).collect();
    for links in [links.concat(), links.into_iter().rev().collect()] {
        let error = load("t.xml", links + "<entity ref='T0'/>").unwrap_err();
        assert!(error.to_string().contains("a chain of more than 64"));
    }

    let doubling =
        (0..30).map(|n| format!(r#"{{"ref": "T{}", "children": ["T{n}", "T{n}"]}},"#, n + 1));
    let error = load("t.json", format!(r#"[{} {{"ref": "T0"}}]"#, String::from_iter(doubling)))
        .unwrap_err();
    assert_eq!(error.to_string(), "t.json:1: template `T16` would spawn more than 100000 entities");
}

#[test]
fn a_broad_base_cannot_be_copied_without_end() {
    let base =
        format!("<entity ref='B'><children>{}</children></entity>", "<entity/>".repeat(5000));
    let derived = (0..5000).map(|n| format!("<entity ref='T{n}' extends='B'/>"));
    let error = load("t.xml", base + &String::from_iter(derived)).unwrap_err();
    assert!(
        error.mistakes()[0].message().ends_with("more than 10000000 inherited children and assets")
    );
    assert_eq!(error.mistakes().len(), 100);
}
