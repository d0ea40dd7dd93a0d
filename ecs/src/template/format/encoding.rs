//! Turns bytes into text, in the encodings that editors save.

use std::borrow::ToOwned;
use std::format;
use std::string::String;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::value::Excerpt;

/// Decodes a file and makes every line end `\n`. An error has its line.
pub(super) fn decode(bytes: &[u8]) -> Result<String, (usize, String)> {
    let (encoding, bytes) = detect(bytes).map_err(|message| (1, message))?;
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(capacity.unwrap_or(0));
    let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if result != DecoderResult::InputEmpty {
        let line = text.matches('\n').count() + 1;
        return Err((
            line,
            format!("this is not valid {}; save the file as UTF-8", encoding.name()),
        ));
    }
    Ok(text)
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
    let declaration = str::from_utf8(rest.split(|&byte| byte == b'>').next()?).ok()?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}
