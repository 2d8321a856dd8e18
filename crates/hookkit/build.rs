//! Tells each hook the names of the others, and makes an optimised build on Linux start sooner.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    name_the_tables()?;
    link_libgcc();
    Ok(())
}

/// The config has a table for each program in `src/bin`, and one for the undo store.
fn name_the_tables() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/bin");
    let mut tables = vec!["undo".to_owned()];
    for entry in fs::read_dir("src/bin")? {
        let file = entry?.file_name().display().to_string();
        tables.extend(file.strip_circumfix("hookkit-", ".rs").map(str::to_owned));
    }
    tables.sort();
    println!("cargo::rustc-env=HOOKKIT_TABLES={}", tables.join(" "));
    Ok(())
}

/// Loading libgcc would add to every start.
fn link_libgcc() {
    let is = |name, value| env::var(name).is_ok_and(|found| found.split(',').any(|it| it == value));
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && is("CARGO_CFG_TARGET_ENV", "gnu")
        && !is("CARGO_CFG_TARGET_FEATURE", "crt-static")
    {
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive"
        );
    }
}
