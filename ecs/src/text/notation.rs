//! What serde_json and ron do for us.

use std::borrow::Cow;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::Serialize;
use serde::de::IgnoredAny;

use super::SyntaxError;
use crate::codec::Token;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Notation {
    /// With comments and trailing commas.
    #[cfg(feature = "json")]
    Json,
    #[cfg(feature = "ron")]
    Ron,
}

impl Notation {
    pub(crate) fn is_ron(self) -> bool {
        cfg_select! { feature = "ron" => self == Self::Ron, _ => false }
    }

    /// Checks the syntax of a whole file. The result has everything at the same offset.
    pub(crate) fn check(self, text: &str) -> Result<Cow<'_, str>, SyntaxError> {
        match self {
            #[cfg(feature = "json")]
            Self::Json => check_json(text),
            #[cfg(feature = "ron")]
            Self::Ron => match ron_options().from_str::<IgnoredAny>(text) {
                Ok(_) => Ok(text.into()),
                Err(error) => {
                    Err(SyntaxError { line: error.span.end.line, message: error.code.to_string() })
                }
            },
        }
    }

    /// Appends the tokens of a literal that is not plain: one with escapes, a prefix or a suffix.
    pub(super) fn literal(self, text: &str, tokens: &mut Vec<Token<'_>>) -> Result<(), String> {
        match self {
            #[cfg(feature = "json")]
            Self::Json => {
                let text: String =
                    serde_json::from_str(text).map_err(|error| json_message(&error))?;
                tokens.push(Token::Text(text.into()));
            }
            #[cfg(feature = "ron")]
            Self::Ron => match ron::from_str(text).map_err(|error| error.code.to_string())? {
                ron::Value::Bytes(bytes) => tokens.push(Token::Bytes(bytes.into())),
                ron::Value::String(text) => tokens.push(Token::Text(text.into())),
                ron::Value::Char(letter) => tokens.push(Token::Char(letter)),
                number_or_range => {
                    let recorded = crate::codec::Encoder::record(&number_or_range, true);
                    // ron makes an `f32` of any float that one holds exactly.
                    let widen = |token| {
                        if let Token::F32(n) = token { Token::F64(n.into()) } else { token }
                    };
                    tokens.extend(
                        recorded.map_err(|fault| fault.to_string())?.into_iter().map(widen),
                    );
                }
            },
        }
        Ok(())
    }

    /// Appends a value, on one line.
    pub(crate) fn write(self, out: &mut Vec<u8>, value: &impl Serialize) -> Result<(), String> {
        match self {
            #[cfg(feature = "json")]
            Self::Json => serde_json::to_writer(out, value).map_err(|error| error.to_string()),
            #[cfg(feature = "ron")]
            Self::Ron => ron_options().to_io_writer(out, value).map_err(|error| error.to_string()),
        }
    }
}

/// ron counts some levels twice, so its own limit must be well above ours.
#[cfg(feature = "ron")]
fn ron_options() -> ron::Options {
    ron::Options::default().with_recursion_limit(400)
}

#[cfg(feature = "json")]
fn check_json(original: &str) -> Result<Cow<'_, str>, SyntaxError> {
    use std::format;

    /// What Python and JavaScript write for the numbers that JSON lacks.
    const UNQUOTED: [&str; 2] = ["NaN", "Infinity"];

    // A save is large and nearly always plain, and then needs no copy.
    if serde_json::from_str::<IgnoredAny>(original).is_ok() {
        return Ok(original.into());
    }
    let mut bytes = Vec::from(original);
    if json_strip_comments::strip_slice(&mut bytes).is_err() {
        let stop = bytes.iter().zip(original.as_bytes()).rposition(|(new, old)| new != old);
        let line = original.as_bytes()[..stop.unwrap_or(0)].split(|&byte| byte == b'\n').count();
        return Err(SyntaxError { line, message: "a `/` that starts no comment".into() });
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    let Err(error) = serde_json::from_str::<IgnoredAny>(&text) else { return Ok(text.into()) };
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let rest = text.get(offset..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    let message = match rest.trim() {
        rest if error.is_eof() || rest.is_empty() => json_message(&error),
        rest if let Some(word) = UNQUOTED.iter().find(|&word| rest.starts_with(word)) => {
            format!("JSON has no number `{word}`; write it in quotes")
        }
        rest => format!("{} at `{}`", json_message(&error), crate::value::Excerpt(rest)),
    };
    // A comment's line ends may have become spaces.
    let before = &original.as_bytes()[..offset.min(original.len())];
    Err(SyntaxError { line: before.split(|&byte| byte == b'\n').count(), message })
}

/// The message without its position.
#[cfg(feature = "json")]
fn json_message(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    message.truncate(message.rfind(" at line ").unwrap_or(message.len()));
    message
}
