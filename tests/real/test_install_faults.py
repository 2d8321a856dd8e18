"""Install on a disk that is really full, and in a home that is really read-only."""

FULL_DISK = """
mount -t tmpfs -o size=16k none .claude
printf '{"model": "mine"}' > .claude/settings.json
cat /dev/zero > .claude/filler 2>/dev/null
hookkit install block-rm --project
cat .claude/settings.json; ls -A .claude
"""


def test_a_full_disk_loses_nothing(lab):
    (lab.project / ".claude").mkdir()
    done = lab.run("unshare", "--map-root-user", "--mount", "sh", "-c", FULL_DISK)
    assert "No space left on device" in done.stderr
    assert done.stdout == '{"model": "mine"}filler\nsettings.json\n'


def test_a_read_only_home_gets_a_snippet_and_leaves_projects_working(lab):
    lab.home.chmod(0o555)
    user = lab.run("hookkit", "install", "block-rm", check=False)
    lab.run("hookkit", "install", "block-rm", "--project")
    lab.run("hookkit", "doctor")
    lab.home.chmod(0o755)
    assert (user.returncode, "read-only" in user.stderr) == (1, True)
    assert "hookkit-block-rm" in user.stdout
