//! Modes, links and odd names come back exactly.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o7777
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn modes_links_and_odd_names_come_back() {
    let scratch = Scratch::new();
    let (tree, sealed) = (scratch.project.join("tree"), scratch.project.join("tree/sealed"));
    let mut names = vec![&b"line\nbreak"[..], b"-rf", b" \"quoted\\ ", &[b'n'; 255]];
    // macOS refuses names that are not UTF-8.
    names.extend(cfg!(target_os = "linux").then_some(&b"bad\xff\xfe"[..]));
    let odd = |name| tree.join(OsStr::from_bytes(name));
    for name in &names {
        scratch.write(odd(name), name);
    }
    chmod(&scratch.write("tree/sealed/script", "#!/bin/sh"), 0o751);
    chmod(&sealed, 0o550);
    scratch.write("outside/file", "not part of it");
    symlink("../outside/", tree.join("link")).unwrap();
    symlink("nowhere", tree.join("dangling")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(tree.join("s")).unwrap();
    let entry = scratch.try_save(Kind::Delete, "tree").unwrap().unwrap();
    assert_eq!(entry.files, names.len() + 3);
    chmod(&sealed, 0o700);
    fs::remove_dir_all(&tree).unwrap();

    scratch.restore(entry.id);
    for name in names {
        assert_eq!(fs::read(odd(name)).unwrap(), name);
    }
    assert_eq!([mode(&sealed), mode(&sealed.join("script"))], [0o550, 0o751]);
    assert_eq!(fs::read_link(tree.join("link")).unwrap().as_os_str(), "../outside/");
    assert_eq!(fs::read_link(tree.join("dangling")).unwrap().as_os_str(), "nowhere");
    chmod(&sealed, 0o700);
}

#[test]
fn a_link_in_a_folders_place_is_replaced_and_not_followed() {
    let scratch = Scratch::new();
    scratch.write("src/file", "saved");
    let (ours, theirs) = (scratch.project.join("src/sealed"), scratch.project.join("other/sealed"));
    fs::create_dir(&ours).unwrap();
    chmod(&ours, 0o500);
    let id = scratch.save(Kind::Delete, "src");
    fs::remove_dir_all(scratch.project.join("src")).unwrap();
    scratch.write("other/file", "not ours");
    fs::create_dir(&theirs).unwrap();
    chmod(&theirs, 0o755);
    symlink("other", scratch.project.join("src")).unwrap();

    let link = scratch.restore(id).unwrap();
    assert_eq!([scratch.read("src/file"), scratch.read("other/file")], ["saved", "not ours"]);
    assert_eq!([mode(&ours), mode(&theirs)], [0o500, 0o755]);
    scratch.restore(link);
    assert!(scratch.project.join("src").is_symlink());
}

#[test]
fn an_overwrite_through_a_link_saves_the_file_behind_it() {
    let scratch = Scratch::new();
    scratch.write("real", "old");
    symlink("real", scratch.project.join("link")).unwrap();
    let id = scratch.save(Kind::Overwrite, "link");
    scratch.write("link", "new");
    scratch.restore(id);
    assert_eq!(scratch.read("real"), "old");
    assert!(scratch.project.join("link").is_symlink());
}

#[test]
fn the_store_is_private() {
    let scratch = Scratch::new();
    scratch.write("file", "content");
    scratch.save(Kind::Delete, "file");
    for path in [scratch.stored(".."), scratch.stored(""), scratch.stored("objects")].concat() {
        assert_eq!(mode(&path) & 0o077, 0, "{path:?}");
    }
}
