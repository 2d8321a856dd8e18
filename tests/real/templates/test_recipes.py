"""Each recipe, in bash and PowerShell, made by `hookkit new` and run by the real Claude Code."""

import json
import sys
from pathlib import Path

import pytest

from harness import Turn, call, say


@pytest.fixture(params=["bash", "powershell"])
def new(request, lab):
    lab.use_powershell()
    options = ["--lang", request.param, "--project"]
    return lambda recipe: lab.run("hookkit", "new", "mine", "--from", recipe, *options)


def test_after_compact(lab, claude, new):
    new("after-compact")
    lab.write(".claude/reminders.md", "Use pnpm — 覚えて.\n")
    lab.write("half-done.txt", "")
    assert not claude.run(say("hello")).saw("Use pnpm")
    claude.run(say("A summary."), prompt="/compact", args=["--continue"])
    context = claude.run(args=["--continue"]).exchanges[-1].request["messages"]
    assert "Use pnpm — 覚えて." in str(context) and "?? half-done.txt" in str(context)


def test_audit_log(lab, claude, new):
    new("audit-log")
    note = lab.write("naïve.txt", "text")
    claude.run(
        call("Bash", command="TOKEN=hunter2 true"),
        call("Bash", command="false"),
        Turn(calls=[("Read", {"file_path": str(note)})] * 4),
    )
    script = next(lab.project.glob(".claude/hooks/mine.[sp][hs]*"))
    lab.run(script, stdin=lab.payload("ConfigChange", source="user_settings", file_path="s.json"))

    log = lab.home / ".claude/audit.jsonl"
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [(line["event"], line.get("tool"), line.get("file")) for line in lines] == [
        ("PostToolUse", "Bash", None),
        ("PostToolUseFailure", "Bash", None),
        *[("PostToolUse", "Read", str(note))] * 4,
        ("ConfigChange", None, "s.json"),
    ]
    assert "hunter2" not in log.read_text()
    assert log.stat().st_mode & 0o077 == 0


def test_auto_approve(lab, claude, new):
    lab.write(lab.bin / "make", "#!/bin/sh\necho made $1\n", 0o755)
    turns = [call("Bash", command="make test"), call("Bash", command="make test; make deploy")]
    assert claude.run(turns[0], mode="default").results[0].is_error
    new("auto-approve")
    approved, other = claude.run(*turns, mode="default").results
    assert approved.text == "made test" and other.is_error


def test_rewrite_input(lab, claude, new):
    new("rewrite-input")
    lab.write(lab.bin / "uv", '#!/bin/sh\necho "uv got $*"\n', 0o755)
    install = call("Bash", command="pip install 'é x'")
    session = claude.run(install, call("Bash", command="echo pip install x"))
    assert [result.text for result in session.results] == [
        "uv got pip install é x",
        "pip install x",
    ]
    assert claude.run(install, mode="default").results[0].is_error


def test_redact_output(lab, claude, new):
    new("redact-output")
    token = "ghp_" + "a1" * 18
    log = lab.write("build.log", f"日本語\n{token} end\n")
    session = claude.run(call("Bash", command="cat build.log"), call("Read", file_path=str(log)))
    assert session.results[0].text == "日本語\n[redacted] end"
    assert "[redacted] end" in session.results[1].text
    assert not session.saw(token)


def test_task_names(lab, claude, new):
    new("task-names")
    lab.env["CLAUDE_CODE_ENABLE_TASKS"] = "1"
    subjects = ["Fix it", "[APP-1] Fix it"]
    turns = [call("TaskCreate", subject=subject, description="d") for subject in subjects]
    refused, created = claude.run(*turns, args=["--allowedTools", "TaskCreate"]).results
    assert "Start the subject with its ticket" in refused.text
    assert not created.is_error


def test_worktree(lab, claude, new):
    new("worktree")
    lab.commit()
    session = claude.run(
        call("EnterWorktree", name="feature"),
        call("Bash", command="pwd"),
        call("ExitWorktree", action="remove", discard_changes=True),
    )
    path = lab.home / "project.worktrees/worktree-feature"
    assert session.results[1].text == str(path)
    assert not path.exists()


def test_answer_elicitation(lab, claude, new):
    new("answer-elicitation")
    server = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
    session = claude.run(
        call("mcp__deploy__ask", field="environment"),
        call("mcp__deploy__ask", field="password"),
        args=["--mcp-config", json.dumps({"mcpServers": {"deploy": server}})],
    )
    known, unknown = (json.loads(result.text) for result in session.results)
    assert known == {"action": "accept", "content": {"environment": "staging"}}
    assert unknown["action"] != "accept"
