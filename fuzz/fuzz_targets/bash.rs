//! Fuzzes the analysis of Bash.
#![no_main]

use hookkit_effects::Language;

libfuzzer_sys::fuzz_target!(|command: &str| hookkit_fuzz::analyze(Language::Bash, command));
