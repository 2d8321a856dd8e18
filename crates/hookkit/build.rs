//! Takes two costs out of every start of an optimised, dynamically linked build on Linux: loading
//! libgcc, and relocating the program. The static release build has neither to begin with.

use std::env;

fn main() {
    let is = |name, value| env::var(name).is_ok_and(|found| found.split(',').any(|it| it == value));
    println!("cargo::rerun-if-changed=build.rs");
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
        && !is("CARGO_CFG_TARGET_FEATURE", "crt-static")
    {
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive"
        );
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
