//! Write hooks for Claude Code and agents like it: typed events in, typed replies out.
//!
//! ```no_run
#![doc = include_str!("../examples/no_force_push.rs")]
//! ```
//!
//! [`guard`] and [`hook`] own stdin, stdout and the exit code. They differ in what a failure
//! means: a guard that cannot decide blocks the call, while any other hook says so and steps aside.
//!
//! - [`events`] has one type for each event, and [`Event`] is any of them. Unknown events, fields
//!   and values never fail a parse.
//! - [`Reply`] offers only what its event accepts, so a wrong reply does not compile.
//! - [`Tool`] is the typed input of a tool call.
//! - Payloads of other [`Host`]s arrive in Claude Code's shape, and replies leave in the host's.
//! - [`testing`] runs a handler in-process, and [`settings`] models how hooks are registered.

mod dialect;
pub mod events;
mod matcher;
mod patch;
mod read;
mod reply;
mod run;
mod session;
pub mod settings;
mod stdout;
pub mod testing;
mod tool;
pub mod values;

pub use dialect::Host;
pub use events::{Event, Input, PreToolUse};
pub use matcher::Matcher;
pub use patch::PatchStep;
pub use read::{MAX_PAYLOAD, ReadError};
pub use reply::{Decision, Destination, MAX_TEXT, PermissionRule, PermissionUpdate, Reply, can};
pub use run::{IntoReply, Output, Role, guard, hook, serve};
pub use session::Session;
pub use tool::{Question, Shell, Tool};
