<#
.SYNOPSIS
Installs, upgrades or removes hookkit for this user. Run it again to upgrade.

.EXAMPLE
./install.ps1 protect-files block-rm --project
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    # Install from a release: the URL or folder that holds its archives.
    [string] $From,
    # Build with cargo: a clone's folder or a git URL. The default is this clone.
    [string] $Source,
    # Where the programs go.
    [string] $Dir = [IO.Path]::Combine($HOME, '.local', 'bin'),
    # Take the hooks out of your agents' settings, then remove the programs.
    [switch] $Uninstall,
    # Arguments for `hookkit install`.
    [Parameter(ValueFromRemainingArguments)] [string[]] $Hooks
)
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

# The release workflow fills this in, in the copy that it publishes.
[string] $release = ''
if ($From) { $release = $From }

[string] $system = if ($IsLinux) { 'linux' } elseif ($IsMacOS) { 'macos' } else { 'windows' }
[string] $program = if ($system -eq 'windows') { 'hookkit.exe' } else { 'hookkit' }
$Dir = $PSCmdlet.GetUnresolvedProviderPathFromPSPath($Dir).TrimEnd('/', '\')
[string] $hookkit = Join-Path $Dir $program
[string] $receipt = Join-Path $Dir '.hookkit-programs'

function Assert-Success([string] $Failure) {
    if ($LASTEXITCODE) { throw $Failure }
}

function Copy-ReleaseFile([string] $Name, [string] $Stage) {
    try {
        [byte[]] $bytes = if ($release -match '://') {
            [Net.WebClient]::new().DownloadData("$($release.TrimEnd('/'))/$Name")
        } else {
            [IO.File]::ReadAllBytes((Convert-Path -LiteralPath (Join-Path $release $Name)))
        }
    } catch {
        throw "cannot get $Name from ${release}: $($_.Exception.GetBaseException().Message)"
    }
    [IO.File]::WriteAllBytes((Join-Path $Stage $Name), $bytes)
}

function Expand-Release([string] $Stage) {
    [string] $machine = if ($system -ne 'windows') { uname -m }
        elseif ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 }
        else { $env:PROCESSOR_ARCHITECTURE }
    [string] $archive = switch -Regex ($machine) {
        '^(x86_64|amd64)$' { "hookkit-$system-x86_64.tar.gz" }
        '^(aarch64|arm64)$' { "hookkit-$system-aarch64.tar.gz" }
        default { throw "there is no release for $machine; use -Source" }
    }
    Copy-ReleaseFile $archive $Stage
    Copy-ReleaseFile "$archive.sha256" $Stage
    [string] $path = Join-Path $Stage $archive
    [string] $expected = [IO.File]::ReadAllText("$path.sha256").Split(' ')[0]
    if ((Get-FileHash -LiteralPath $path -Algorithm SHA256).Hash -ne $expected) {
        throw "$archive does not match its checksum; nothing was installed"
    }
    # By a relative name, since Git's tar would take `C:` for a host.
    Push-Location -LiteralPath $Stage
    try { tar -xzof $archive } finally { Pop-Location }
    Assert-Success "cannot unpack $archive"
}

function Build-Source([string] $Stage) {
    if (-not (Get-Command cargo -ErrorAction Ignore)) {
        throw "building from source needs Rust's cargo on PATH"
    }
    [string[]] $origin = if ($Source -match '://') { '--git', $Source, 'hookkit' }
        else { '--path', (Join-Path $Source 'crates/hookkit') }
    cargo install --locked --root (Join-Path $Stage 'hookkit') @origin
    Assert-Success 'the build failed; nothing was installed'
}

function Install-Programs {
    [string] $stage = Join-Path $Dir ".hookkit.$([Guid]::NewGuid().ToString('n'))"
    $null = [IO.Directory]::CreateDirectory($stage)
    try {
        if ($Source) { Build-Source $stage } else { Expand-Release $stage }
        [string] $bin = Join-Path $stage 'hookkit/bin'
        [string] $version = & (Join-Path $bin $program) --version
        Assert-Success 'hookkit does not run on this system'

        [string[]] $names = (Get-ChildItem -LiteralPath $bin).Name
        [IO.File]::WriteAllLines($receipt, $names)
        foreach ($name in $names) {
            [string] $target = Join-Path $Dir $name
            # Windows lets a running program be moved, but not replaced.
            if ([IO.File]::Exists($target)) { [IO.File]::Move($target, (Join-Path $stage "old-$name")) }
            [IO.File]::Move((Join-Path $bin $name), $target)
        }
    } finally {
        Remove-Item -LiteralPath $stage -Recurse -Force -ErrorAction Ignore
    }
    "Installed $version in $Dir"
}

function Show-PathAdvice {
    [string] $separator = [IO.Path]::PathSeparator
    [string] $quoted = [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($Dir)
    if ("$env:PATH".Split($separator).TrimEnd('/', '\') -contains $Dir) {
        [string] $found = @(Get-Command hookkit -CommandType Application)[0].Source
        if ((Split-Path $found) -ne $Dir) { "Another hookkit comes first on your PATH: $found" }
    } elseif ($system -eq 'windows') {
        'That folder is not on your PATH. Add it with this line, then open a new terminal:'
        "  [Environment]::SetEnvironmentVariable('Path', '$quoted;' + " +
        "[Environment]::GetEnvironmentVariable('Path', 'User'), 'User')"
    } else {
        'That folder is not on your PATH. Add this line to your $PROFILE:'
        "  `$env:PATH = '${quoted}:' + `$env:PATH"
    }
}

function Remove-Programs {
    if ($Hooks) { throw "-Uninstall removes everything; for one hook, use: hookkit uninstall $Hooks" }
    if (-not [IO.File]::Exists($receipt)) {
        throw "this script has installed nothing in $Dir; name the folder with -Dir"
    }
    # A guard that is registered but missing blocks the agent's tools.
    & $hookkit uninstall --all --everywhere
    Assert-Success 'the programs stay until the settings are clear'
    foreach ($name in [IO.File]::ReadAllLines($receipt)) { [IO.File]::Delete((Join-Path $Dir $name)) }
    [IO.File]::Delete($receipt)
    "Removed hookkit from $Dir. Your config and undo store are kept."
}

try {
    if ($Uninstall) {
        Remove-Programs
        return
    }
    if (-not ($release -or $Source)) {
        if (-not $PSScriptRoot -or -not [IO.File]::Exists("$PSScriptRoot/../crates/hookkit/Cargo.toml")) {
            throw 'say where hookkit is, with -From or -Source'
        }
        $Source = Split-Path $PSScriptRoot
    }
    Install-Programs
    Show-PathAdvice
    if ($Hooks) {
        & $hookkit install @Hooks
        Assert-Success 'hookkit is installed, but the hooks are not'
    } else {
        'Next: hookkit install protect-files block-rm'
    }
} catch {
    # Run from a string, `exit` would close the user's own shell.
    if (-not $PSCommandPath) { throw }
    [Console]::Error.WriteLine("error: $($_.Exception.Message)")
    exit 1
}
