//! Text that is only partly known.
//!
//! Every value is a `String`. A stretch that is not known is one character of Unicode's last plane,
//! a *hole*, so it passes through variables, pipes and nested shells just as text does. Real text
//! that has such a character is [`escaped`] on its way in, and so is never taken for a hole.

use std::borrow::Cow;

/// The hole about which nothing is known.
pub(crate) const UNKNOWN: &str = "\u{100000}";
/// The hole for a number that makes a new name, such as `$$` or `$RANDOM`.
pub(crate) const FRESH_NUMBER: &str = "\u{100001}";
/// The first hole that has a note on where its text comes from.
pub(crate) const FIRST_NOTED: u32 = 0x10_0002;
/// This plus a byte stands for that byte. Holes end here.
const BYTES: u32 = 0x10_ff00;

pub(crate) fn is_hole(character: char) -> bool {
    (0x10_0000..BYTES).contains(&u32::from(character))
}

/// In UTF-8, every character of the last plane starts with this byte.
fn has_last_plane(text: &str) -> bool {
    memchr::memchr(0xf4, text.as_bytes()).is_some()
}

pub(crate) fn is_known(text: &str) -> bool {
    !has_last_plane(text) || !text.contains(is_hole)
}

/// Any bytes as text without holes, from which [`unescaped`] gets them back.
pub(crate) fn escaped(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && !has_last_plane(text)
    {
        return text.into();
    }
    let stand_in = |byte: &u8| char::from_u32(BYTES + u32::from(*byte));
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if character >= '\u{100000}' {
                text.extend(character.to_string().as_bytes().iter().filter_map(stand_in));
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().iter().filter_map(stand_in));
    }
    text.into()
}

/// The bytes that `text` stands for.
pub(crate) fn unescaped(text: &str) -> Cow<'_, [u8]> {
    if !has_last_plane(text) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u32::from(character).checked_sub(BYTES).map(u8::try_from) {
            Some(Ok(byte)) => bytes.push(byte),
            _ => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes.into()
}

/// `text` as an effect reports it: real text, with a `*` for each hole.
pub(crate) fn reported(text: &str) -> String {
    if !has_last_plane(text) {
        return text.to_owned();
    }
    String::from_utf8_lossy(&unescaped(&text.replace(is_hole, "*"))).into_owned()
}

/// Reads the backslash escapes of `printf`, `echo -e` and `$'...'`.
pub(crate) fn read_backslashes(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, escape)) = text.split_once('\\') {
        let number = |skip: usize, radix, most| {
            let digits =
                escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
            let code = u32::from_str_radix(&escape[skip..skip + digits], radix).ok()?;
            Some((char::from_u32(code)?, skip + digits))
        };
        let read = match escape.chars().next() {
            Some('n') => Some(('\n', 1)),
            Some('t') => Some(('\t', 1)),
            Some('r') => Some(('\r', 1)),
            Some(same @ ('\\' | '\'' | '"')) => Some((same, 1)),
            Some('x') => number(1, 16, 2),
            Some('u') => number(1, 16, 4),
            _ => number(0, 8, 3),
        };
        let (character, length) = read.unwrap_or(('\\', 0));
        plain += before;
        plain.push(character);
        text = &escape[length..];
    }
    plain + text
}
