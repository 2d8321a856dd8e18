//! The list of hooks.

use hookkit_hook::Manifest;

/// Every hook, in the order in which they are shown.
#[rustfmt::skip]
pub const ALL: &[Manifest] = &[
    Manifest::of::<hookkit_block_rm::BlockRm>(),
    Manifest::of::<hookkit_protect_files::ProtectFiles>(),
    Manifest::of::<hookkit_tests_on_stop::TestsOnStop>(),
];
