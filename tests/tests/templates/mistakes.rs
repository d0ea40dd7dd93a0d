//! Every mistake is found at load, and says where it is.

use ecs::template::{Loader, Templates};

use crate::world::*;

#[track_caller]
fn error(file: &str, contents: &str) -> String {
    load(file, contents).expect_err(contents).to_string()
}

#[test]
fn an_unknown_name_comes_with_the_nearest_valid_one() {
    for (written, message, nearest) in [
        ("<postion/>", "unknown component `postion`", "Position"),
        ("<health mx='1'/>", "Health.mx: unknown field `mx`", "max"),
        (
            r#""look": {"pivot": {"anchr": "bottom"}}"#,
            "Look.pivot.anchr: unknown field `anchr`",
            "anchor",
        ),
        ("Look(pivot: (anchor: Botom))", "Look.pivot.anchor: unknown variant `Botom`", "bottom"),
        ("<brain><chse range='1'/></brain>", "Brain.chse: unknown variant `chse`", "Chase"),
        ("<brain type='chase' rang='1'/>", "Brain.rang: unknown field `rang`", "range"),
        ("<plan><idle/><idel/></plan>", "Plan.idel: unknown variant `idel`", "Idle"),
    ] {
        assert_eq!(mistake(written), format!("{message}; the nearest valid name is `{nearest}`"));
    }
}

#[test]
fn a_value_that_does_not_fit_is_never_bent() {
    let whole = "expected a whole number from 0 to 4294967295";
    for (written, message) in [
        ("<health max='1.5'/>", &*format!("Health.max: {whole}, found `1.5`")),
        (r#""health": {"max": -1}"#, &format!("Health.max: {whole}, found `-1`")),
        ("Health(max: 4294967296)", &format!("Health.max: {whole}, found `4294967296`")),
        ("<position x='1,5'/>", "Position.x: expected a number, found `1,5`"),
        ("<position x=''/>", "Position.x: expected a number, found nothing"),
        (r#""speed": 1e39"#, "Speed: expected a number, found `1e39`"),
        (r#""speed": 1e999"#, "Speed: expected a number, found `1e999`"),
        ("<speed fast='1'/>", "Speed: expected a number, found the field `fast`"),
        ("<glyph symbol='ab'/>", "Glyph.symbol: expected one character, found `ab`"),
        ("<loot tint='1 2 3 4'/>", "Loot.tint: expected a list of 3, found a list of 4"),
        ("<hostile very='1'/>", "Hostile: expected no value, found the field `very`"),
        (r#""hostile": false"#, "Hostile: expected no value, found `false`"),
        ("<brain type='idle' range='1'/>", "Brain: expected no value, found the field `range`"),
        ("<position x='1'>2</position>", "Position: expected only fields, found `2`"),
        ("<glyph/>", "Glyph: missing field `symbol`"),
    ] {
        assert_eq!(mistake(written), message);
    }
}

#[test]
fn nothing_is_given_twice() {
    for written in [
        "<position/><Position/>",
        "<health/><life/>",
        "<position x='1'><x>2</x></position>",
        "<position x='1' X='2'/>",
        "<health hp='1' current='2'/>",
        "<hitbox type='circle' radius='1'><radius>2</radius></hitbox>",
        r#""position": {"x": 1, "x": 2}"#,
        "Position(x: 1, x: 2)",
        "<loot><odds><odd key='1'>1</odd><odd key='1'>2</odd></odds></loot>",
    ] {
        assert!(mistake(written).ends_with("is given twice"), "{written}: {}", mistake(written));
    }
    assert_eq!(
        mistake("<position><x>1</x><x>2</x></position>"),
        "Position.x: expected a number, found more than one `x`"
    );
    let files = [("a.xml", "\n<entity ref='A'/>"), ("b.json", r#"{"ref": "A"}"#)];
    let error = Loader::<Game>::new().parse(files).unwrap_err();
    assert_eq!(error.to_string(), "b.json:1: template `A` is already defined at a.xml:2");
}

#[test]
fn a_component_must_opt_in_and_a_handle_cannot_be_forged() {
    assert!(mistake("<secret/>").contains("`Secret` has not opted in"));
    assert!(mistake("<target>4294967296</target>").contains("an entity handle cannot be written"));
}

#[test]
fn the_frame_of_a_template_is_checked_too() {
    for (file, contents, message) in [
        (
            "t.xml",
            "<entiy ref='A'/>",
            "t.xml:1: unknown element `entiy`; the nearest valid name is `entity`",
        ),
        (
            "t.xml",
            "<entity ref='A'\n extend='B'/>",
            "t.xml:2: unknown key `extend`; the nearest valid name is `extends`",
        ),
        ("t.json", "[\n{\"extends\": \"A\"}]", "t.json:2: a template needs a name in `ref`"),
        (
            "t.xml",
            "<entity ref='A'><components/>\n<components/></entity>",
            "t.xml:2: `components` is given twice",
        ),
        ("t.xml", "<entity ref='A'>\n<components>", "t.xml:2: `<components>` is never closed"),
        ("t.xml", "<entity ref='A'/>\nstray", "t.xml:2: text outside any element"),
        ("t.json", "{\n\"ref\": \"A\"\n\"x\": 1}", "t.json:3: expected `,` or `}` at `\"x\": 1}`"),
        (
            "t.xml",
            "<entity ref='A'><speed/></entity>",
            "t.xml:1: unknown key `speed`; a component goes in `components`",
        ),
        (
            "t.xml",
            "<entity ref='A'>\n</entiti>",
            "t.xml:2: expected `</entity>`, but `</entiti>` was found",
        ),
        ("t.xml", "<entity ref=A/>", "t.xml:1: attribute value must be enclosed in `\"` or `'`"),
        ("t.ron", " \n", "t.ron: the file is empty"),
        (
            "t.yaml",
            "ref: A",
            "t.yaml: the name of a template file must end in `.xml`, `.json` or `.ron`",
        ),
    ] {
        assert_eq!(error(file, contents), message);
    }
    assert!(error("t.ron", "(\nref: \"A\"\nx: 1)").starts_with("t.ron:3: "));
    assert!(
        Templates::<Game>::load("no/such.xml")
            .unwrap_err()
            .to_string()
            .starts_with("no/such.xml: cannot be read")
    );
}

#[test]
fn all_mistakes_are_reported_together_and_once() {
    let contents =
        "<entity ref='B'><components><speed>slow</speed>\n<postion/></components></entity>
        <entity ref='A' extends='B'/>
        <entity ref='C'><components><glyph/></components></entity>";
    let error = load("t.xml", contents).unwrap_err();
    assert_eq!(Vec::from_iter(error.mistakes().iter().map(|m| m.line().unwrap())), [1, 2, 4]);
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    for (file, open, close) in
        [("t.xml", "<a>", "</a>"), ("t.json", "[", "]"), ("t.ron", "[", "]"), ("t.ron", "A(", ")")]
    {
        for depth in [60, 100_000] {
            let message = error(file, &(open.repeat(depth) + &close.repeat(depth)));
            assert!(
                message.contains("nested more than 48 deep") || message.contains("recursion limit"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_document_cannot_define_its_own_entities() {
    let contents = "<!DOCTYPE entity [<!ENTITY a 'aaaa'>]><entity><ref>&a;</ref></entity>";
    assert_eq!(
        error("t.xml", contents),
        "t.xml:1: unknown entity `&a;`; write the character itself"
    );
}

#[test]
fn a_message_is_one_short_line_whatever_the_parser_quotes() {
    let long = format!("<a></{}>", "b".repeat(100_000));
    for contents in ["<children></chi\n<entity>", &long] {
        let message = load("t.xml", contents).unwrap_err().to_string();
        assert!(message.contains("expected") && !message.contains('\n') && message.len() < 2000);
    }
}

#[test]
fn a_mistake_in_a_part_of_a_ron_literal_has_a_line() {
    for contents in ["\n1..2", "\nb\"a\"", "\n{(1, 2): 3}"] {
        let message = load("t.ron", contents).unwrap_err().to_string();
        assert!(message.starts_with("t.ron:2: "), "{message}");
    }
}
