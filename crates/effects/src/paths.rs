//! From the ways in which a path can be spelled to the one place that it means.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::text;

const MAX_LINKS: usize = 40;

/// A path as text with forward slashes, from which [`from_text`] gets the same path back.
pub fn to_text(path: &Path) -> String {
    let text = text::escaped(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}

/// A folder at the root under which network shares are put, so that nothing ever opens them.
pub(crate) const SHARES: &str = "$shares";

/// A path from a Windows shell, with forward slashes and without the prefixes for devices.
pub(crate) fn slashed(text: &str) -> String {
    let path = text.replace('\\', "/");
    let device = path.strip_prefix("//?/").or_else(|| path.strip_prefix("//./"));
    let share = match device.map(|rest| (rest, rest.to_ascii_lowercase())) {
        Some((rest, _)) if drive(rest).is_some() => return rest.to_owned(),
        Some((rest, lower)) if lower.starts_with("unc/") => &rest["unc/".len()..],
        Some((_, ref lower)) if let Some(number) = lower.strip_prefix("physicaldrive") => {
            return format!("/dev/disk{number}");
        }
        _ if text.starts_with(r"\\") => &path[2..],
        _ if path.eq_ignore_ascii_case("nul") => return "/dev/null".to_owned(),
        _ => return path,
    };
    if cfg!(windows) { format!("//{share}") } else { format!("/{SHARES}/{share}") }
}

/// Whether `text` names the same place from any working folder.
pub fn is_rooted(text: &str) -> bool {
    text.starts_with('/') || drive(text).is_some() || cfg!(windows) && text.starts_with('\\')
}

/// The letter and the rest of `C:`, `C:/x` or `C:\x`.
fn drive(text: &str) -> Option<(char, &str)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    let rest = text[1..].strip_prefix(':')?;
    (rest.is_empty() || rest.starts_with(['/', '\\'])).then_some((letter, rest))
}

/// The path that `text` spells. Drive `C:` is `/mnt/c` where WSL has mounted it, and `/c` elsewhere.
#[cfg(unix)]
pub fn from_text(text: &str) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    if let Some((letter, rest)) = drive(text) {
        let mounted = format!("/mnt/{}", letter.to_ascii_lowercase());
        let root = if Path::new(&mounted).is_dir() { &mounted } else { &mounted["/mnt".len()..] };
        return from_text(&format!("{root}{}", rest.replace('\\', "/")));
    }
    std::ffi::OsString::from_vec(text::unescaped(text).into_owned()).into()
}

/// The path that `text` spells, be it as Windows, Git Bash, Cygwin or WSL would.
#[cfg(windows)]
pub fn from_text(text: &str) -> PathBuf {
    let text = slashed(&String::from_utf8_lossy(&text::unescaped(text)));
    let names: Vec<&str> = text.split('/').collect();
    let is_letter = |name: &str| name.len() == 1 && name.as_bytes()[0].is_ascii_alphabetic();
    let (root, names) = match names[..] {
        ["", "mnt" | "cygdrive", letter, ref rest @ ..] | ["", letter, ref rest @ ..]
            if is_letter(letter) =>
        {
            (format!("{}:\\", letter.to_uppercase()), rest)
        }
        ["", "tmp", ref rest @ ..] => (std::env::temp_dir().display().to_string(), rest),
        ["", "", server, share, ref rest @ ..] => (format!(r"\\{server}\{share}\"), rest),
        ["", ref rest @ ..] if !rest.is_empty() => ("\\".to_owned(), rest),
        [first, ref rest @ ..] if drive(first).is_some() => (first.to_uppercase() + "\\", rest),
        ref all => (String::new(), all),
    };
    // Windows drops a name's stream and its trailing dots and spaces.
    let names = names.iter().map(|&name| match name {
        "." | ".." => name,
        _ => name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']),
    });
    std::iter::once(root.as_str()).chain(names.filter(|name| !name.is_empty())).collect()
}

/// `path` without `.` and `..`, by its spelling alone.
pub fn lexical(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}

/// Where an absolute `path` really is, with every link followed. It need not exist.
pub fn physical(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // Finding that a folder is absent takes one system call, and resolving it one for each name.
        let mut places = path.ancestors().filter(|at| *at == path || at.exists());
        let existing = places.find_map(|at| Some((at, dunce::canonicalize(at).ok()?)));
        let Some((known, real)) = existing else { break };
        let mut rest = path.trim_prefix(known).components();
        let Some(next) = rest.next() else { return true_case(real) };
        let rest = rest.as_path();
        let (linked, whole) = (fs::read_link(real.join(next)), real.join(next).join(rest));
        path = match linked {
            Ok(dangling) => real.join(dangling).join(rest),
            Err(_) if rest.components().any(|part| part == Component::ParentDir) => lexical(&whole),
            Err(_) => return lexical(&true_case(real).join(next).join(rest)),
        };
    }
    lexical(&path)
}

/// Like [`physical`], but a link at the very end is the path meant.
pub fn physical_entry(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if path.is_symlink() => physical(folder).join(name),
        _ => physical(path),
    }
}

/// WSL's drives ignore letter case, but `realpath` does not correct it there.
fn true_case(path: PathBuf) -> PathBuf {
    let on_drive = path.starts_with("/mnt") && path.iter().nth(2).is_some_and(|at| at.len() == 1);
    if !on_drive {
        return path;
    }
    path.iter().fold(PathBuf::new(), |folder, name| {
        let listed = fs::read_dir(&folder).into_iter().flatten().flatten();
        let alike =
            listed.map(|entry| entry.file_name()).filter(|at| at.eq_ignore_ascii_case(name));
        folder.join(alike.max_by_key(|at| at == name).as_deref().unwrap_or(name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_drive_is_one_path() {
        let plain = from_text("Q:/work/app");
        for text in [r"q:\work\app", r"\\?\Q:\work\app", r"\\.\q:\work\app", "/q/work/app"] {
            assert_eq!(from_text(&slashed(text)), plain, "{text}");
        }
    }

    #[test]
    fn devices_have_their_unix_names() {
        assert_eq!(slashed("NUL"), "/dev/null");
        assert_eq!(slashed(r"\\.\PhysicalDrive1"), "/dev/disk1");
    }

    #[test]
    #[cfg(windows)]
    fn windows_drops_streams_and_trailing_dots() {
        for text in [
            "/mnt/q/work/.env",
            "/cygdrive/q/work/.env",
            r"Q:\work.\.env. ",
            r"Q:\work\.env::$DATA",
            r"Q:\work\.env:stream",
        ] {
            assert_eq!(from_text(text), Path::new(r"Q:\work\.env"), "{text}");
        }
        assert_eq!(from_text(r"\\?\UNC\nas\share\a"), Path::new(r"\\nas\share\a"));
    }

    #[test]
    #[cfg(windows)]
    fn letter_case_does_not_make_another_folder() {
        let folder = tempfile::tempdir().expect("there is a temp folder");
        fs::create_dir(folder.path().join("Work")).expect("it can be written");
        assert_eq!(
            physical(&folder.path().join("WORK/new")),
            physical(&folder.path().join("Work/new"))
        );
    }
}
