//! Turns bytes into text, in the encodings that editors save.

use std::borrow::{Cow, ToOwned};
use std::format;
use std::string::String;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::SyntaxError;
use crate::value::Excerpt;

/// Decodes a file and makes every line end `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SyntaxError> {
    let (encoding, bytes) = detect(bytes).map_err(|message| SyntaxError { line: 1, message })?;
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) else {
        let lossy = encoding.decode_without_bom_handling(bytes).0;
        let line =
            lossy.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
        let message = format!("this is not valid {}; save the file as UTF-8", encoding.name());
        return Err(SyntaxError { line, message });
    };
    if !text.contains('\r') && !text.starts_with('\u{feff}') {
        return Ok(text);
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into())
}

/// The encoding, and the bytes after the byte-order mark.
fn detect(bytes: &[u8]) -> Result<(&'static Encoding, &[u8]), String> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] = bytes {
        return Err("this is UTF-32 or not text; save the file as UTF-8".to_owned());
    }
    if let Some((encoding, mark)) = Encoding::for_bom(bytes) {
        return Ok((encoding, &bytes[mark..]));
    }
    // Every format starts with an ASCII character, so a zero byte next to it means UTF-16.
    let encoding = match (bytes, declared(bytes)) {
        ([0, ..], _) => UTF_16BE,
        ([_, 0, ..], _) => UTF_16LE,
        (_, None) => UTF_8,
        (_, Some(label)) => {
            let unknown = || format!("unknown encoding `{}`", Excerpt(label));
            let lookup = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
            let encoding = lookup(label).or_else(|| lookup(&label.replace(['-', '_'], "")));
            // A declaration of UTF-16 that could be read as ASCII is stale. This makes it UTF-8.
            encoding.ok_or_else(unknown)?.output_encoding()
        }
    };
    Ok((encoding, bytes))
}

/// The encoding that an XML declaration names.
fn declared(bytes: &[u8]) -> Option<&str> {
    let rest = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
    // Anything else is an instruction whose name starts alike.
    rest.first().filter(|next| next.is_ascii_whitespace())?;
    let declaration = str::from_utf8(rest.split(|&byte| byte == b'>').next()?).ok()?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}
