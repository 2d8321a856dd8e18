"""The guards against the real PowerShell, and through Claude Code's PowerShell tool."""

import json
from pathlib import Path

import pytest

from harness import call

SECRET = "not-a-real-key-0123456789"
FILES = ["a.log", "b.txt", ".hidden", "[x].txt", "sub/c.log", "sub/d.txt", "keep/e.txt"]

# Each of these really runs, in a folder of its own that holds FILES under `d`.
COMMANDS = r"""
Remove-Item d\sub -Recurse
ri -r -fo d
del -Pat:d/b.txt, d\a.log -Confirm:$false
Remove-Item d/*.LOG
Remove-Item d/*.log -Recurse
Remove-Item d/* -Recurse
Remove-Item d/* -Recurse -Force
Remove-Item -LiteralPath 'd/[x].txt'
Remove-Item d -Include *.log -Recurse
Remove-Item d -Filter *.log -Recurse
Remove-Item d/* -Exclude keep -Recurse
Remove-Item d -Exclude *.txt -Recurse
Remove-Item d/* -Exclude *.txt -Recurse
Remove-Item d -Include sub -Recurse
Remove-Item d/* -Include *.log
Remove-Item d -Recurse -WhatIf
Remove-Item d -Recurse -Force -WhatIf:$false
$p = @{ Path = 'd/sub'; Recurse = $true }; Remove-Item @p
$Name = 'sub'; Remove-Item d/$name/c.log, "d/$($NAME)/d.txt"
Remove-Item ('d/{0}.{1}' -f 'b', 'txt'), (Join-Path d sub c.log)
Remove-Item (Split-Path d/keep/e.txt) -Recurse
Get-ChildItem d -File | Remove-Item
Get-ChildItem d -File -Force | Remove-Item -Force
Get-ChildItem d *.log -Recurse | Remove-Item
Get-ChildItem d/*.log -Recurse | Remove-Item
Get-ChildItem d/c.log -Recurse | Remove-Item
Get-ChildItem d/s* | Remove-Item -Recurse
Get-ChildItem d/s* -Recurse | Remove-Item
Get-ChildItem d -Depth 0 -File | Remove-Item
Get-ChildItem d -Exclude keep | Remove-Item -Recurse
Get-ChildItem d -Recurse -File | ? { $_.Extension -ne '.log' -and $_.Name -notlike 'e*' } | ri
Get-ChildItem d -Directory | Where-Object Name -in sub, other | % { $_.Delete($true) }
foreach ($f in gci d -Recurse -File) { if ($f.Name -match '^[ac]') { continue }; $f | ri }
gci d -Recurse -File | ? Length -le 5 | ri
gci d -Recurse -File | ? FullName -notmatch 'keep|sub|]' | % FullName | ri
(gci d -Recurse -File).Where({ $_.Directory.Name -eq 'sub' }).ForEach({ $_.Delete() })
gci d/sub -Name | % { Remove-Item "d/sub/$_" }
gci d/sub | % { Remove-Item "$($_.DirectoryName)/$($_.Name)" }
switch ('b') { a { ri d/a.log } b { ri d/b.txt } default { ri d -Recurse } }
$l = [Collections.Generic.List[string]]::new(); $l.Add('d/a.log'); ri $l
$i = 0; do { $i++ } until ($i -ge 3); if ($i -eq 3) { ri d/a.log } else { ri d/b.txt }
function Clear-Dir($Path = 'd/keep') { Remove-Item $Path -Recurse }; Clear-Dir
$n = 'a.log'; & { $n = 'b.txt' }; Remove-Item d/$n
$n = 'a.log'; . { $n = 'b.txt' }; Remove-Item d/$n
Push-Location d/sub; Remove-Item c.log; Pop-Location; Remove-Item d/b.txt
Set-Location d/none; Remove-Item d/a.log
Set-Location d/none -ErrorAction Stop; Remove-Item d/a.log
Invoke-Expression 'Remove-Item d/a.log'; [IO.File]::Delete('d/b.txt')
'x' > d/a.log; Set-Content d/b.txt y; Clear-Content d/sub/*.log
New-Item d/a.log; New-Item d/b.txt -Force
'x' | Out-File d/a.log -NoClobber
'x' | Tee-Object d/b.txt
Copy-Item d/a.log d/b.txt
Move-Item d/a.log d/b.txt
Move-Item d/a.log d/b.txt -Force
Rename-Item d/a.log b.txt -Force
""".strip().splitlines()


def foreseen(effects: list[dict], files: list[Path]) -> set[Path]:
    """The files that these effects take away or overwrite."""
    lost = set()
    for effect in effects:
        if effect["action"] in ("delete", "write", "move"):
            path = Path((effect.get("target") or effect["from"])["path"])
            whole = effect.get("recursive", False)
            lost |= {file for file in files if file == path or (whole and path in file.parents)}
    return lost


def test_what_is_foreseen_is_what_powershell_does(lab):
    lab.use_powershell()
    cases, script = [], []
    for number, command in enumerate(COMMANDS):
        folder = lab.project / str(number)
        for name in FILES:
            lab.write(f"{number}/d/{name}", name)
        files = {folder / "d" / name: name for name in FILES}
        explain = ["hookkit", "explain", "--powershell", "--json", "-"]
        effects = json.loads(lab.run(*explain, stdin=command, cwd=folder).stdout)["effects"]
        cases.append((command, files, foreseen(effects, list(files))))
        lab.write(f"{number}.ps1", command)
        script.append(
            f"Set-Location $PSScriptRoot/{number}; [Environment]::CurrentDirectory = $PWD; "
            f"try {{ & ../{number}.ps1 }} catch {{}}"
        )
    lab.write("all.ps1", "\n".join(script))
    lab.run("pwsh", "-NoProfile", "-NonInteractive", "-File", "all.ps1", check=False)

    wrong = {}
    for command, files, expected in cases:
        lost = {
            file for file, text in files.items() if not file.exists() or file.read_text() != text
        }
        if lost != expected:
            wrong[command] = sorted(files[file] for file in lost ^ expected)
    assert wrong == {}


@pytest.mark.parametrize("guarded", [False, True])
def test_the_powershell_tool_cannot_delete_work_or_read_a_secret(lab, claude, guarded):
    claude.enable_powershell()
    lab.write(".gitignore", "dist/\n.env\n")
    lab.commit()
    for name in ["drafts/one.md", "notes/two.md", "dist/app.js"]:
        lab.write(name, "text")
    lab.write(".env", f"API_KEY={SECRET}\n")
    if guarded:
        lab.run("hookkit", "install", "block-rm", "protect-files", "--project")

    commands = [
        r"ri -r -fo .\drafts",
        "Get-ChildItem notes | ForEach-Object { $_.Delete() }",
        "Get-Content .env | Select-String KEY",
        r"Remove-Item -Recurse -Force .\dist",
    ]
    session = claude.run(*(call("PowerShell", command=command) for command in commands))

    assert (lab.project / "drafts/one.md").exists() == guarded
    assert (lab.project / "notes/two.md").exists() == guarded
    assert session.saw(SECRET) != guarded
    assert session.saw("hookkit trash") == guarded
    assert not (lab.project / "dist").exists()
