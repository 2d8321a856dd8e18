//! Where the analysis gives up. These count steps and bytes, so load cannot change a result.

/// Bytes of code in one command or script, not counting here-documents.
pub const CODE_BYTES: usize = 256 << 10;
/// Bytes of a script or list on disk. A larger one is not looked into.
pub const SCRIPT_BYTES: u64 = 64 << 10;
/// Steps spent on one such script, after which the rest of it is passed over.
pub const SCRIPT_STEPS: usize = 100_000;
/// Levels of nesting.
pub const DEPTH: usize = 64;
/// Commands run, words expanded and effects found, together.
pub const STEPS: usize = 1_000_000;
/// Bytes that expansions and pipes may produce.
pub const TEXT_BYTES: usize = 256 << 20;
/// Words that one brace expression may become.
pub const BRACE_WORDS: usize = 10_000;
/// Turns of a loop that are followed one by one. The rest count as one turn with an unknown value.
pub const LOOP_TURNS: usize = 256;
/// Paths through a command that are followed separately. Beyond that, what differs is unknown.
pub const STATES: usize = 16;
/// Folder entries that globs and `find` may visit. Beyond that, their result is unknown.
pub const ENTRIES: usize = 400_000;
