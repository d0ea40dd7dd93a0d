//! All that this crate assumes of serde beyond its documentation. Each item has a test below.
//!
//! No result depends on how a visitor describes itself, since `#[serde(expecting)]` changes that.

use std::borrow::{Cow, ToOwned};
use std::cell::RefCell;
use std::format;
use std::string::String;
use std::vec::Vec;

use super::Tag;

/// Whether a visitor that takes any value could be that of an internally tagged enum, which
/// holds the name of its tag. The one that fills serde's buffer holds nothing. Given no fields,
/// the former says that its tag is missing.
pub(crate) const fn may_be_tagged<V>() -> bool {
    size_of::<V>() != 0
}

/// Whether a struct is an adjacently tagged enum, given the name of the enum in its first field.
/// One that is renamed is not recognised, and is read as any struct whose contents are buffered.
pub(crate) fn is_adjacently_tagged(name: &str, fields: &[&str], first_enum: &str) -> bool {
    fields.len() == 2 && name == first_enum
}

/// Whether a value of the type `wanted` is what a visitor makes of `made`, with no conversion
/// between them that could refuse it. Both are from `type_name`.
pub(crate) fn is_same_type(mut wanted: &str, made: &str) -> bool {
    while wanted != made {
        match ["Box", "Arc", "Rc"].into_iter().find_map(|pointer| argument(wanted, pointer)) {
            Some(inner) => wanted = inner,
            None => return false,
        }
    }
    true
}

/// The `T` of `path::Name<T>`.
pub(crate) fn argument<'a>(type_name: &'a str, name: &str) -> Option<&'a str> {
    let argument = type_name.split_once('<')?.1.strip_suffix('>')?;
    (short_name(type_name) == name).then_some(argument)
}

/// The `Name` of `path::Name<T>`.
pub(crate) fn short_name(type_name: &str) -> &str {
    let path = type_name.split('<').next().unwrap_or_default();
    path.rsplit(':').next().unwrap_or_default()
}

std::thread_local! {
    /// An untagged enum drops its variants' errors, so this is noted where they are made.
    static COMPLAINT: RefCell<Option<(usize, String)>> = const { RefCell::new(None) };
}

/// Bytes that stand in for a value in serde's buffer. They are not UTF-8, so a type that looks at
/// them complains, and quotes them. There are sixteen, so that a UUID takes them and lets the
/// next value complain.
pub(crate) fn marker(number: usize) -> Vec<u8> {
    [&[0xff], format!("{number:015}").as_bytes()].concat()
}

pub(super) fn note_marker(quoted: &str, expected: &str) {
    let digits = quoted.strip_prefix(char::REPLACEMENT_CHARACTER).filter(|rest| rest.len() == 15);
    if let Some(number) = digits.and_then(|digits| digits.parse().ok()) {
        COMPLAINT.with_borrow_mut(|first| _ = first.get_or_insert((number, expected.to_owned())));
    }
}

/// The first marker that a type complained of since the last call, and what it expected instead.
pub(crate) fn take_complaint() -> Option<(usize, String)> {
    COMPLAINT.take()
}

/// Puts serde's words in a designer's. Only messages depend on it.
pub(crate) fn in_plain_words(words: &str) -> Cow<'_, str> {
    let mut integers = (Tag::U8 as u8..=Tag::I128 as u8).filter_map(Tag::numbered);
    match words {
        "f32" | "f64" => "a number".into(),
        "bool" | "a boolean" => "`true` or `false`".into(),
        "char" | "a character" => "one character".into(),
        "a string" => "text".into(),
        "bytes" => "a list of bytes".into(),
        "a sequence" => "a list".into(),
        _ if let Some(tag) =
            integers.find(|tag| format!("{tag:?}").eq_ignore_ascii_case(words)) =>
        {
            let (least, greatest) = tag.range();
            format!("a whole number from {least} to {greatest}").into()
        }
        _ => match words.strip_prefix("data did not match any variant of untagged enum ") {
            Some(name) => format!("this fits no form of `{name}`; check its fields").into(),
            None => words.into(),
        },
    }
}

#[cfg(test)]
#[expect(dead_code, reason = "some types are only asked what they want")]
mod tests {
    use std::any::type_name;
    use std::boxed::Box;
    use std::collections::BTreeMap;
    use std::vec;

    use serde::Deserialize;
    use serde::de::DeserializeOwned;

    use super::*;
    use crate::codec::{Decoder, Fault, Problem, Source, Token, Want};

    /// Gives fixed answers, and notes the questions.
    struct Script {
        answers: vec::IntoIter<Token<'static>>,
        asked: Vec<Want>,
    }

    impl Source<'static> for Script {
        fn read(&mut self, want: Want, _: &str) -> Result<Token<'static>, Fault> {
            self.asked.push(want);
            self.answers.next().ok_or_else(|| Fault::new("no more answers"))
        }

        fn next(&mut self, _: usize, _: &str) -> Result<bool, Fault> {
            let is_over = self.answers.as_slice().first() == Some(&Token::End);
            Ok(!is_over || self.answers.next().is_none())
        }

        fn depth(&self) -> usize {
            0
        }

        fn close(&mut self, _: usize) -> Result<(), Fault> {
            Ok(())
        }
    }

    fn run<T: DeserializeOwned>(answers: &[Token<'static>]) -> (Result<T, Fault>, Vec<Want>) {
        let mut script = Script { answers: Vec::from(answers).into_iter(), asked: Vec::new() };
        (T::deserialize(&mut Decoder::of_source(&mut script, true)), script.asked)
    }

    #[derive(Deserialize, Debug)]
    #[serde(tag = "is", expecting = "anything")]
    enum Tagged<T> {
        Only { value: T },
    }

    #[derive(Deserialize, Debug)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }

    #[derive(Deserialize, Debug)]
    enum Plain {
        Only,
    }

    #[test]
    fn only_a_tagged_enum_has_a_visitor_with_a_size_and_it_names_its_tag() {
        let (outcome, asked) = run::<Tagged<u8>>(&[Token::Map, Token::End]);
        assert!(matches!(asked[0], Want::Any { may_be_tagged: true }));
        assert!(matches!(*outcome.unwrap_err().0, Problem::Missing("is")));
        assert!(matches!(run::<Untagged>(&[]).1[0], Want::Any { may_be_tagged: false }));
    }

    #[test]
    fn an_adjacent_tag_is_an_enum_with_the_name_of_its_struct() {
        #[derive(Deserialize)]
        #[serde(tag = "t", content = "c", expecting = "anything")]
        enum Adjacent {
            Only(u8),
        }
        let asked = run::<Adjacent>(&[Token::Map, Token::text("t")]).1;
        let [Want::Struct(name, fields), _, Want::Enum(tag_name, _)] = asked[..] else {
            panic!("{asked:?}");
        };
        assert!(is_adjacently_tagged(name, fields, tag_name) && fields[0] == "t");
    }

    #[test]
    fn only_a_struct_with_a_flattened_field_asks_a_map_for_identifiers() {
        #[derive(Deserialize)]
        struct Flat {
            #[serde(flatten)]
            rest: BTreeMap<String, u8>,
        }
        assert!(matches!(run::<Flat>(&[Token::Map]).1[..], [Want::Map, Want::Identifier]));
        let asked = run::<BTreeMap<String, u8>>(&[Token::Map]).1;
        assert!(matches!(asked[..], [Want::Map, Want::Scalar(Tag::Text)]));
    }

    #[test]
    fn fields_are_listed_with_their_aliases_and_can_be_named_by_position() {
        #[derive(Deserialize)]
        struct Aliased {
            #[serde(alias = "a")]
            x: bool,
        }
        let position = Token::Unsigned(Tag::U64, 0);
        let (outcome, asked) =
            run::<Aliased>(&[Token::Map, position, Token::Bool(true), Token::End]);
        assert!(outcome.unwrap().x && matches!(asked[0], Want::Struct(_, ["a", "x"])));
    }

    #[test]
    fn a_buffered_type_quotes_the_marker_that_it_is_given() {
        fn complains<T: DeserializeOwned>() -> bool {
            let [tag, variant, key] = ["is", "Only", "value"].map(Token::text);
            let marker = Token::Bytes(marker(7).into());
            let _ = run::<Tagged<T>>(&[Token::Map, tag, variant, key, marker, Token::End]);
            matches!(take_complaint(), Some((7, _)))
        }
        assert!(complains::<u8>() && complains::<f32>() && complains::<bool>());
        assert!(complains::<String>() && complains::<char>() && complains::<Option<()>>());
        assert!(
            complains::<Vec<u8>>() && complains::<(u8, u8)>() && complains::<BTreeMap<u8, u8>>()
        );
        assert!(complains::<Plain>() && complains::<Untagged>() && complains::<Tagged<u8>>());
        assert!(!complains::<serde::de::IgnoredAny>());
    }

    #[test]
    fn type_names_show_their_arguments() {
        let wanted = argument(type_name::<Option<Box<Plain>>>(), "Option").unwrap();
        assert!(is_same_type(wanted, type_name::<Plain>()) && !is_same_type(wanted, "u8"));
        assert_eq!(short_name(type_name::<Tagged<Plain>>()), "Tagged");
    }

    #[test]
    fn serde_words_its_messages_as_we_expect() {
        let message = |fault: Fault| fault.to_error().message().to_owned();
        let fault = run::<Untagged>(&[Token::Unit]).0.unwrap_err();
        assert!(message(fault).contains("fits no form of `Untagged`"));
        let fault = run::<std::num::NonZeroU8>(&[Token::Unsigned(Tag::U8, 256)]).0.unwrap_err();
        assert!(message(fault).contains("a whole number from 0 to 255"));
    }
}
