//! Tells what tools make, and can make again, from what people make.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Folders that only a tool ever fills, whether or not git ignores them.
const TOOL_FOLDERS: &[&str] = &[
    "node_modules",
    "bower_components",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    ".eggs",
    ".venv",
    ".gradle",
    ".next",
    ".nuxt",
    ".svelte-kit",
    ".astro",
    ".angular",
    ".turbo",
    ".parcel-cache",
    ".sass-cache",
    ".vite",
    ".nyc_output",
    ".docusaurus",
    ".dart_tool",
    ".terraform",
    ".stack-work",
    ".zig-cache",
    "dist-newstyle",
    "CMakeFiles",
    "DerivedData",
    "htmlcov",
    "playwright-report",
];

/// Folders that hold output if git ignores them, but might hold sources otherwise.
const OUTPUT_FOLDERS: &[&str] = &[
    "dist",
    "build",
    "target",
    "out",
    "bin",
    "obj",
    "lib",
    "_build",
    ".build",
    "_site",
    "site",
    "public",
    ".output",
    "gen",
    "generated",
    "coverage",
    "test-results",
    "storybook-static",
    "zig-out",
    "deps",
    "vendor",
    "Pods",
    "venv",
    "cache",
    ".cache",
    "tmp",
    ".tmp",
    "temp",
    "log",
    "logs",
    ".expo",
    ".serverless",
    "cdk.out",
    ".vercel",
    ".nx",
];

const OUTPUT_ENDINGS: &[&str] = &[
    ".log",
    ".pid",
    ".sock",
    ".lock",
    ".tmp",
    ".cache",
    ".o",
    ".obj",
    ".a",
    ".so",
    ".dylib",
    ".dll",
    ".exe",
    ".wasm",
    ".jar",
    ".whl",
    ".map",
    ".test",
    ".out",
    ".prof",
    ".profraw",
    ".lcov",
    ".coverage",
];

const TOOL_ENDINGS: &[&str] = &[
    ".pyc",
    ".pyo",
    ".class",
    ".egg-info",
    ".tsbuildinfo",
    ".eslintcache",
    ".DS_Store",
    "Thumbs.db",
];

const DATABASE_ENDINGS: &[&str] = &[".sqlite", ".sqlite3", ".db", ".duckdb", ".tfstate"];

/// Files that show a folder to be a project that is built.
const MANIFESTS: &[&str] = &[
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "CMakeLists.txt",
    "Makefile",
];

/// How compiled programs start: ELF, Mach-O and universal Mach-O.
const PROGRAM_MAGIC: &[[u8; 4]] =
    &[*b"\x7fELF", [0xcf, 0xfa, 0xed, 0xfe], [0xca, 0xfe, 0xba, 0xbe]];

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether the name alone shows that a tool made this.
pub(crate) fn is_tool_made(path: &Path) -> bool {
    TOOL_FOLDERS.contains(&name(path))
        || TOOL_ENDINGS.iter().any(|ending| name(path).ends_with(ending))
}

/// Whether the name is that of output, which counts for a path that git ignores.
pub(crate) fn has_output_name(path: &Path) -> bool {
    let name = name(path);
    OUTPUT_FOLDERS.contains(&name)
        || ["cmake-build-", "build-", "dist-", "bazel-"].iter().any(|start| name.starts_with(start))
        || OUTPUT_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.contains(".log.")
}

/// Whether something in or beside an ignored path shows that a tool made it.
pub(crate) fn looks_generated(path: &Path) -> bool {
    let Ok(found) = path.metadata() else { return false };
    if found.is_dir() {
        let markers = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];
        return markers.iter().any(|marker| path.join(marker).exists());
    }
    let source = name(path).strip_suffix(".js").or(name(path).strip_suffix(".d.ts"));
    source.is_some_and(|stem| path.with_file_name(format!("{stem}.ts")).exists())
        || found.is_file() && starts_like_a_program(path)
}

fn starts_like_a_program(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && PROGRAM_MAGIC.contains(&magic)
}

/// With no git to say what is ignored, a build folder counts as output if it is beside a manifest.
pub(crate) fn is_build_folder(path: &Path) -> bool {
    ["dist", "build", "target", "out", "coverage"].contains(&name(path))
        && MANIFESTS.iter().any(|manifest| path.with_file_name(manifest).exists())
}

/// Whether this is work even when it lies among output.
pub(crate) fn is_never_output(path: &Path) -> bool {
    is_dotenv(path) || DATABASE_ENDINGS.iter().any(|ending| name(path).ends_with(ending))
}

pub(crate) fn is_dotenv(path: &Path) -> bool {
    name(path) == ".env" || name(path).starts_with(".env.") || name(path) == ".dev.vars"
}
