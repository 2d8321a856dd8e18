//! Takes one JSON object from a stream that the host may never close.

use std::io::{self, Read};

use memchr::{memchr, memmem};
use serde_json::{Map, Value};

/// The largest payload accepted, in bytes.
pub const MAX_PAYLOAD: usize = 64 << 20;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Why no event could be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The stream failed.
    #[error("cannot read the event: {0}")]
    Io(#[from] io::Error),
    /// The stream held no JSON object.
    #[error("expected a hook event on stdin, as a JSON object")]
    NoObject,
    /// The object did not end within [`MAX_PAYLOAD`] bytes.
    #[error("the event is larger than the limit of {} MB", MAX_PAYLOAD >> 20)]
    TooLarge,
    /// The object is not valid JSON.
    #[error("the event is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
}

pub(crate) fn object(mut stream: impl Read) -> Result<Map<String, Value>, ReadError> {
    let mut bytes = Vec::new();
    let mut frame = Frame::default();
    let mut chunk = vec![0; 4 << 10];
    let end = loop {
        let count = match stream.read(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result?,
        };
        bytes.extend_from_slice(&chunk[..count]);
        match frame.end(&bytes)? {
            Some(end) => break end,
            None if count == 0 || bytes.len() > MAX_PAYLOAD => break bytes.len(),
            None if count == chunk.len() => chunk.resize(64 << 10, 0),
            None => {}
        }
    };
    if end > MAX_PAYLOAD {
        return Err(ReadError::TooLarge);
    }
    let json = &mut bytes[frame.start.ok_or(ReadError::NoObject)?..end];
    replace_lone_surrogates(json);
    Ok(serde_json::from_slice(json)?)
}

/// Finds where the first object ends, looking at each byte once as the buffer grows.
#[derive(Default)]
struct Frame {
    start: Option<usize>,
    at: usize,
    depth: usize,
    in_string: bool,
}

impl Frame {
    fn end(&mut self, bytes: &[u8]) -> Result<Option<usize>, ReadError> {
        while let Some(&byte) = bytes.get(self.at) {
            if self.in_string {
                let quote = memchr(b'"', &bytes[self.at..]).map(|offset| self.at + offset);
                self.in_string = quote.is_none_or(|quote| is_escaped(bytes, quote));
                self.at = quote.map_or(bytes.len(), |quote| quote + 1);
                continue;
            }
            self.at += 1;
            match byte {
                b'{' => {
                    self.start.get_or_insert(self.at - 1);
                    self.depth += 1;
                }
                _ if byte.is_ascii_whitespace() || BOM.contains(&byte) => {}
                _ if self.start.is_none() => return Err(ReadError::NoObject),
                b'}' if self.depth == 1 => return Ok(Some(self.at)),
                b'}' => self.depth -= 1,
                b'"' => self.in_string = true,
                _ => {}
            }
        }
        Ok(None)
    }
}

fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// JavaScript strings may hold half of a surrogate pair, and Rust strings may not. The host runs
/// such a command with U+FFFD in that place, so that is what the hook sees too.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let finder = memmem::Finder::new(br"\u");
    let mut next = 0;
    while let Some(at) = finder.find(&json[next..]).map(|offset| next + offset) {
        next = at + 2;
        match (unit(json, at), unit(json, at + 6)) {
            _ if is_escaped(json, at) => {}
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => next = at + 12,
            (Some(0xd800..=0xdfff), _) => json[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands over one byte at a time, and fails the test if asked for more than it has.
    struct NeverCloses<'a>(&'a [u8]);

    impl Read for NeverCloses<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            assert!(!self.0.is_empty(), "waited for the end of the stream");
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn stops_at_the_end_of_the_object() {
        let text = "\u{feff}\u{feff} {\"a\": {\"b\": \"}\\\"}\\\\\"}}";
        assert_eq!(object(NeverCloses(text.as_bytes())).unwrap()["a"]["b"], "}\"}\\");
        assert_eq!(object(&b"{} trailing"[..]).unwrap(), Map::new());
    }

    #[test]
    fn replaces_only_lone_surrogates() {
        let text = br#"{"a": "\ud800 \udc00 \ud83d\ude00 \ud800\ud83d\ude00 \\ud800"}"#;
        assert_eq!(object(&text[..]).unwrap()["a"], "\u{fffd} \u{fffd} 😀 \u{fffd}😀 \\ud800");
    }

    #[test]
    fn names_what_is_wrong() {
        assert!(matches!(object(&b""[..]), Err(ReadError::NoObject)));
        assert!(matches!(object(NeverCloses(b"[")), Err(ReadError::NoObject)));
        assert!(matches!(object(&br#"{"a":"#[..]), Err(ReadError::Json(_))));
        let endless = br#"{"a":""#.chain(io::repeat(b'x'));
        assert!(matches!(object(endless), Err(ReadError::TooLarge)));
    }
}
