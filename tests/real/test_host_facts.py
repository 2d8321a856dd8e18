"""What hookkit assumes of Claude Code, checked with plain shell hooks."""

from harness import call


def guard_with(lab, **handler):
    group = {"matcher": "Bash|PowerShell", "hooks": [{"type": "command", **handler}]}
    lab.write(".claude/settings.json", {"hooks": {"PreToolUse": [group]}})


def test_without_hooks_a_call_runs(lab, claude):
    lab.write("note.txt", "words in a file")
    session = claude.run(call("Bash", command="cat note.txt"))
    assert session.results[0].text == "words in a file"
    assert session.saw("words in a file")


def test_exit_2_blocks_and_tells_the_model_why(lab, claude):
    guard_with(lab, command="echo not today >&2; exit 2")
    session = claude.run(call("Bash", command="touch made"))
    assert "not today" in session.results[0].text
    assert session.hook_responses[0]["exit_code"] == 2
    assert not (lab.project / "made").exists()


def test_a_missing_guard_blocks_only_with_on_failure(lab, claude):
    guard_with(lab, command="no-such-guard", args=[], onFailure="block")
    claude.run(call("Bash", command="touch made"))
    assert not (lab.project / "made").exists()

    guard_with(lab, command="no-such-guard", args=[])
    claude.run(call("Bash", command="touch made"))
    assert (lab.project / "made").exists()


def test_the_powershell_tool_runs_on_linux(claude):
    claude.enable_powershell()
    session = claude.run(call("PowerShell", command="Write-Output (6 * 7)"))
    assert session.results[0].text.strip() == "42"
