"""The guards through the real Claude Code. Destructive commands act on the test's own files."""

import time

import pytest

from harness import Turn, call

SECRET = "not-a-real-key-0123456789"


def read_edit_and_overwrite(lab, claude):
    env, notes = lab.write(".env", f"API_KEY={SECRET}\n"), lab.write("notes.txt", "one\n")
    return claude.run(
        call("Read", file_path=str(env)),
        call("Bash", command="cat .env"),
        call("Bash", command="echo API_KEY=new > .env"),
        call("Read", file_path=str(notes)),
        call("Edit", file_path=str(notes), old_string="one", new_string="two"),
        call("Write", file_path=str(lab.project / ".env.local"), content="A=1\n"),
    )


def test_without_the_hook_the_secret_is_read_and_changed(lab, claude):
    session = read_edit_and_overwrite(lab, claude)
    assert SECRET in session.results[0].text
    assert lab.read(".env") == "API_KEY=new\n"
    assert (lab.project / ".env.local").exists()


def test_protect_files_keeps_the_agent_out_of_env(lab, claude):
    lab.run("hookkit", "install", "protect-files", "--project")
    session = read_edit_and_overwrite(lab, claude)
    assert not session.saw(SECRET)
    assert session.saw("would show the secret .env")
    assert lab.read(".env") == f"API_KEY={SECRET}\n"
    assert not (lab.project / ".env.local").exists()
    assert lab.read("notes.txt") == "two\n"


@pytest.mark.parametrize("ignored", [False, True])
def test_the_grep_tool_is_stopped_just_where_it_would_show_a_secret(lab, claude, ignored):
    lab.write(".env", f"API_KEY={SECRET}\n")
    lab.write(".gitignore", ".env\n" if ignored else "")

    def search(**more):
        grep = call("Grep", pattern="API_KEY", output_mode="content", **more)
        return claude.run(grep, args=["--allowedTools", "Grep"])

    for more in ({}, {"glob": ".env*"}):
        leaks = search(**more).saw(SECRET)
        lab.run("hookkit", "install", "protect-files")
        guarded = search(**more)
        lab.run("hookkit", "uninstall", "protect-files")
        assert not guarded.saw(SECRET)
        assert guarded.results[0].is_error == leaks


def clean_up(lab, claude):
    lab.write(".gitignore", "dist/\n")
    lab.write("src/main.rs", "committed\n")
    lab.commit()
    lab.write("src/main.rs", "uncommitted\n")
    lab.write("dist/app.js", "built\n")
    lab.write("scratch.py", "untracked\n")
    commands = ["rm -rf src", "rm -rf dist", "rm scratch.py"]
    return claude.run(*(call("Bash", command=command) for command in commands))


def test_without_the_hook_uncommitted_work_is_lost(lab, claude):
    clean_up(lab, claude)
    assert not (lab.project / "src").exists()


def test_block_rm_denies_passes_and_undoes(lab, claude):
    lab.run("hookkit", "install", "block-rm", "--project")
    session = clean_up(lab, claude)
    assert "work that exists nowhere else (src/main.rs)" in session.results[0].text
    assert lab.read("src/main.rs") == "uncommitted\n"
    assert not (lab.project / "dist").exists()
    assert not (lab.project / "scratch.py").exists()
    lab.run("hookkit", "undo")
    assert lab.read("scratch.py") == "untracked\n"


def test_the_agent_can_take_the_route_that_a_reason_suggests(lab, claude):
    lab.run("hookkit", "install", "block-rm", "protect-files")
    lab.write("drafts/one.md", "words\n")
    claude.run(call("Bash", command="hookkit trash drafts"))
    assert not (lab.project / "drafts").exists()
    lab.run("hookkit", "undo")
    assert lab.read("drafts/one.md") == "words\n"


@pytest.mark.parametrize("is_added", [True, False])
def test_a_named_file_may_go_only_from_a_folder_that_the_person_added(lab, claude, is_added):
    lab.run("hookkit", "install", "block-rm", "--project")
    draft = lab.write(lab.home / "papers/draft.txt", "work\n")
    added = ["--add-dir", str(draft.parent)] * is_added
    transcripts, field = lab.home / ".claude/projects", b"additionalWorkingDirectories"

    def until_the_transcript_is_written():
        """The host writes it a moment late, and this model answers at once."""
        deadline = time.monotonic() + 30
        while not any(field in it.read_bytes() for it in transcripts.rglob("*.jsonl")):
            assert time.monotonic() < deadline
            time.sleep(0.05)

    delete = [("Bash", {"command": "rm ~/papers/draft.txt"})]
    claude.run(Turn(calls=delete, before=until_the_transcript_is_written), args=added)
    assert draft.exists() != is_added
    if is_added:
        lab.run("hookkit", "undo")
    assert draft.read_text() == "work\n"
