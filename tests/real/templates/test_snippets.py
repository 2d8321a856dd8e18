"""The settings snippets for http, prompt and agent handlers, in the real Claude Code."""

import json

from harness import REPO, call, say, serve


def snippet(name):
    return (REPO / f"templates/settings/{name}.json").read_text()


def test_http(lab, claude):
    def policy(_path, body):
        refusal = {"decision": "block", "reason": "the policy server says no"}
        refused = "refused" in json.loads(body)["tool_input"]["command"]
        return 200, "application/json", json.dumps(refusal if refused else {}).encode()

    with serve(policy) as url:
        lab.write(".claude/settings.json", snippet("http").replace("http://127.0.0.1:8080", url))
        turns = [call("Bash", command="touch refused"), call("Bash", command="touch passed")]
        assert "the policy server says no" in claude.run(*turns).results[0].text
    claude.run(call("Bash", command="touch unanswered"))
    assert {path.name for path in lab.project.glob("[a-z]*")} == {"passed"}


def test_prompt(lab, claude):
    lab.write(".claude/settings.json", snippet("prompt"))
    verdicts = [say('{"ok": false, "reason": "the tests are left"}'), say('{"ok": true}')]
    session = claude.run(say("done"), subagents={"Has every part of the user's": verdicts})
    assert "the tests are left" in session.context


def test_agent(lab, claude):
    lab.write(".claude/settings.json", snippet("agent"))
    verdicts = [
        call("StructuredOutput", ok=False, reason="the README is stale"),
        call("StructuredOutput", ok=True, reason="all is well"),
    ]
    session = claude.run(say("done"), subagents={"Read the changed files": verdicts})
    assert "the README is stale" in session.context
