//! What a command can do. This is all that the guards see of it.

use std::path::PathBuf;
use std::rc::Rc;

use serde::Serialize;

use crate::Search;

/// One thing that a command might do.
#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// What happens.
    #[serde(flatten)]
    pub action: Action,
    /// The part of the command that does it, as written.
    #[serde(skip)]
    pub part: Rc<str>,
    /// The script that holds that part.
    #[serde(skip)]
    pub script: Option<Rc<str>>,
    /// Whether it happens on another machine or in a container, where nothing local applies.
    pub remote: bool,
    /// What earlier steps have put safely into git.
    #[serde(skip)]
    pub kept: Vec<Kept>,
}

/// What happens.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Action {
    /// A path is deleted; a folder only if `recursive`. `forced` is `rm -f`.
    Delete { target: Target, recursive: bool, forced: bool },
    /// A file is written.
    Write { target: Target, mode: WriteMode },
    /// A path gets another name.
    Move { from: Target, to: Target },
    /// Data is shown or sent somewhere.
    Reveal { data: Data, to: Sink },
    /// Git runs in `folder`.
    Git { folder: Target, op: GitOp },
    /// A program runs. `*` stands for text that is not known; `input` is its stdin and the text
    /// of the files that it was told to execute.
    Run {
        program: String,
        args: Vec<String>,
        #[serde(skip)]
        input: String,
    },
    /// This text is not understood, so it may do anything.
    Unparsed { text: String },
    /// The analysis gave up, because of one of its [`limits`](crate::limits).
    Limit { cause: &'static str },
}

/// A path that a command acts on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Target {
    /// Where it really is, with links followed as the program would follow them.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// The absolute path before links were followed.
    #[serde(skip)]
    pub spelled: PathBuf,
    /// How it was arrived at.
    pub certainty: Certainty,
}

impl Target {
    /// Whether `test` holds for the real path, or for the link that leads to it.
    pub fn at_either_end(&self, test: impl Fn(&std::path::Path) -> bool) -> bool {
        test(&self.path) || self.spelled != self.path && test(&self.spelled)
    }
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&path.display())
}

/// How a [`Target`] was arrived at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    /// The command names it.
    Named,
    /// A glob, `find` or listing turns it up.
    Matched,
    /// It depends on something unknown, for which the path has a `*`.
    Unknown,
}

/// What a write does to a file's old content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WriteMode {
    /// Throws it away.
    Replace,
    /// Throws it away for a copy of another file.
    Copy,
    /// Adds to it, or changes part of it.
    Edit,
}

/// Something that may be confidential.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Data {
    /// A file's lines that pass all of `filters`. With a `scan`, those of each file in a folder.
    File { target: Target, scan: Option<Scan>, filters: Vec<Search> },
    /// The value of a variable that the [`Oracle`](crate::Oracle) calls secret.
    Variable { name: String },
    /// The environment's `NAME=value` lines that pass all of `filters`.
    Environment { filters: Vec<Search> },
    /// A credential that a program prints on request.
    Credential,
}

/// Which files a recursive search looks in.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scan {
    /// It leaves out names that start with a dot.
    pub skips_hidden: bool,
    /// It leaves out what git ignores.
    pub skips_ignored: bool,
    /// It is git that looks, and so only at a file that is named and tracked.
    pub tracked_only: bool,
    /// If there are any, a file's name must match one of these.
    pub include: Vec<String>,
    /// Names of files and folders to leave out.
    pub exclude: Vec<String>,
}

/// Where data ends up.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sink {
    /// In the command's output, which the model reads.
    Output,
    /// In a file.
    File(Target),
    /// On another machine.
    Network,
}

/// A git command that can lose or publish something.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "name", rename_all = "kebab-case")]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum GitOp {
    /// Puts files back as they are in the commit `source`, or else in the index. Without
    /// `pathspecs`, that is the whole tree.
    Discard { pathspecs: Vec<String>, source: Option<String>, unstaged: Unstaged },
    /// `git clean`, with the `options` that choose what it takes.
    Clean { options: Vec<String>, pathspecs: Vec<String> },
    /// `git add`. `forced` takes ignored files too.
    Stage { pathspecs: Vec<String>, forced: bool },
    /// Drops stashes.
    DropStash,
    /// Deletes branches whether or not they are merged.
    DeleteBranches { names: Vec<String> },
    /// Deletes a linked worktree; with its changes if `forced`.
    RemoveWorktree { worktree: String, forced: bool },
    /// Throws away the reflog, or objects that only it could bring back.
    ExpireHistory,
    /// Pushes without regard to what the remote has.
    ForcePush,
    /// Deletes branches of a remote.
    DeleteRemoteBranches { remote: String, names: Vec<String> },
}

/// What a [`GitOp::Discard`] does to changes that are not staged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unstaged {
    /// They go.
    Lost,
    /// They go, except in files that have a conflict.
    LostOutsideConflicts,
    /// They stay, and only staged changes go.
    Kept,
}

/// Changes in one repository that an earlier step has stashed or committed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    /// The top of the work tree.
    pub repository: PathBuf,
    /// The file or folder, if it is not the whole tree.
    pub only: Option<PathBuf>,
    /// Untracked files are included, besides changes to tracked ones.
    pub untracked: bool,
    /// So are ignored files.
    pub ignored: bool,
}
