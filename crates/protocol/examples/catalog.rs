//! Prints each known event with its own fields, and the fields that it left unread in the event on
//! stdin. tests/real compares both with the Agent SDK's types.

use std::io::{Write, stdin, stdout};

use hookkit_protocol::{Event, events::CATALOG};
use serde_json::{Map, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let events: Map<_, _> = CATALOG.iter().map(|e| (e.name.into(), json!(e.fields))).collect();
    let unread = Event::read(stdin())?.session().extra.clone();
    Ok(writeln!(stdout(), "{}", json!({"events": events, "unread": unread}))?)
}
