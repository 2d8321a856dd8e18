//! What is protected by default. Names are in lower case, and may have one `*`.

/// Secrets, wherever they are.
pub(crate) const SECRET_NAMES: &[&str] = &[
    ".env",
    ".env.*",
    ".env-*",
    ".env_*",
    "*.env",
    ".dev.vars",
    ".dev.vars.*",
    ".envrc.local",
    ".envrc.private",
    ".secrets",
    "id_rsa*",
    "id_dsa*",
    "id_ecdsa*",
    "id_ed25519*",
    "ssh_host_*_key",
    "*.p12",
    "*.pfx",
    "*.p8",
    "*.ppk",
    "*.jks",
    "*.keystore",
    "*.kdbx",
    "*.tfstate",
    "*.tfstate.backup",
    "secrets.tfvars",
    "secret.tfvars",
    ".netrc",
    "_netrc",
    ".pgpass",
    ".my.cnf",
    ".htpasswd",
    ".pypirc",
    ".git-credentials",
    ".vault-token",
    ".vault_pass*",
    ".s3cfg",
    ".boto",
    "kubeconfig",
    "credentials.json",
    ".credentials.json",
    "client_secret*.json",
    "service-account*.json",
    "service_account*.json",
    "serviceaccount*.json",
    "*service-account.json",
    ".dockercfg",
    ".databrickscfg",
    "secrets.json",
    "secrets.yaml",
    "secrets.yml",
    "secrets.toml",
];

/// Secrets only if they give a value after one of these, read in lower case and without spaces.
pub(crate) const SECRET_IF_HOLDING: &[(&str, &[&str])] = &[
    (".npmrc", &["_authtoken=", "_auth=", "_password="]),
    (".yarnrc.yml", &["npmauthtoken:", "npmauthident:"]),
    (".envrc", &["secret=", "token=", "password=", "_key="]),
    ("gradle.properties", &["secret=", "token=", "password="]),
    ("settings.xml", &["<password>"]),
    ("*.tfvars", &["secret=", "token=", "password=", "_key="]),
];

/// Secrets by their folder and name, and everything inside them.
pub(crate) const SECRET_PATHS: &[&str] = &[
    ".ssh",
    ".gnupg",
    ".password-store",
    ".aws/credentials",
    ".aws/sso/cache",
    ".aws/cli/cache",
    ".azure/accesstokens.json",
    ".azure/msal_token_cache.*",
    ".config/gcloud/*.db",
    ".config/gcloud/legacy_credentials",
    ".config/gcloud/application_default_credentials.json",
    ".kube/config",
    ".docker/config.json",
    ".config/containers/auth.json",
    ".config/gh/hosts.yml",
    ".config/hub",
    ".config/glab-cli/config.yml",
    ".config/git/credentials",
    ".config/rclone/rclone.conf",
    ".config/doctl/config.yaml",
    ".config/sops/age",
    ".config/op",
    ".config/github-copilot",
    ".cargo/credentials*",
    ".gem/credentials",
    ".composer/auth.json",
    ".terraform.d/credentials.tfrc.json",
    ".fly/config.yml",
    ".oci/config",
    "huggingface/token",
    ".codex/auth.json",
    "*/oauth_creds.json",
    "opencode/auth.json",
    ".local/share/keyrings",
    "library/keychains",
    "etc/shadow",
    "etc/gshadow",
    "etc/ssl/private",
    "run/secrets",
    "proc/*/environ",
];

/// Secrets only when they are directly in home.
pub(crate) const SECRETS_IN_HOME: &[&str] = &[".npmrc", ".claude.json", ".terraformrc", ".aws"];

/// What lies among secrets, or is named like one, and is not one.
pub(crate) const PUBLIC_NAMES: &[&str] = &[
    "*.pub",
    "known_hosts*",
    "authorized_keys*",
    "allowed_signers",
    "*.js",
    "*.mjs",
    "*.cjs",
    "*.ts",
    "*.tsx",
    "*.py",
    "*.go",
    "*.rs",
    "*.rb",
    "*.md",
    "*.enc",
];

/// A word in a file's name that makes it a template.
pub(crate) const TEMPLATE_WORDS: &[&str] =
    &["example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"];

/// A word in the name of a `.pem` or `.key` file that makes it a public one.
pub(crate) const PUBLIC_WORDS: &[&str] =
    &["public", "pub", "pubkey", "cert", "certificate", "ca", "cacert", "chain", "fullchain"];

pub(crate) const LOCKFILES: &[&str] = &[
    "package-lock.json",
    "npm-shrinkwrap.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "bun.lock",
    "bun.lockb",
    "deno.lock",
    "cargo.lock",
    "poetry.lock",
    "uv.lock",
    "pdm.lock",
    "pipfile.lock",
    "pixi.lock",
    "gemfile.lock",
    "composer.lock",
    "go.sum",
    "go.work.sum",
    "mix.lock",
    "pubspec.lock",
    "podfile.lock",
    "package.resolved",
    "packages.lock.json",
    "gradle.lockfile",
    "flake.lock",
    ".terraform.lock.hcl",
];

/// Where each host keeps the settings that register hooks. The first name is the host's folder.
pub(crate) const HOST_SETTINGS: &[&str] = &[
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".costrict/settings.json",
    ".costrict/settings.local.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".qwen/settings.json",
    ".cursor/hooks.json",
    ".copilot/settings.json",
    ".copilot/config.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
];

/// The variables that move a host's folder.
pub(crate) const HOST_FOLDER_VARIABLES: &[(&str, &str)] = &[
    ("CLAUDE_CONFIG_DIR", ".claude"),
    ("COSTRICT_CONFIG_DIR", ".costrict"),
    ("CODEX_HOME", ".codex"),
    ("QWEN_HOME", ".qwen"),
    ("COPILOT_HOME", ".copilot"),
];

/// More that decides which hooks run, or what runs in every shell, and everything inside it.
pub(crate) const GUARDED_PATHS: &[&str] = &[
    "hookkit.toml",
    "bin/hookkit-block-rm",
    "bin/hookkit-protect-files",
    ".claude/hooks",
    ".claude/plugins",
    ".claude/session-env",
    ".claude/shell-snapshots",
    ".costrict/hooks",
    ".codex/hooks",
    ".gemini/hooks",
    ".qwen/hooks",
    ".cursor/hooks",
    ".copilot/hooks",
    ".github/hooks",
    ".gemini/trustedfolders.json",
    "managed-settings.json",
    "managed-settings.d",
    "etc/profile",
    "etc/profile.d",
    "etc/bash.bashrc",
    "etc/environment",
    "etc/zsh",
    "etc/zshrc",
    ".config/fish/config.fish",
    ".config/fish/conf.d",
    "powershell/*profile.ps1",
    "windowspowershell/*profile.ps1",
    ".ssh/config",
    ".ssh/authorized_keys*",
];

/// Shell start-up files, when they are directly in home.
pub(crate) const START_UP_FILES: &[&str] = &[
    ".bashrc",
    ".bash_profile",
    ".bash_login",
    ".bash_logout",
    ".bash_aliases",
    ".profile",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".zlogin",
    ".kshrc",
    ".cshrc",
    ".tcshrc",
];

/// A search asks this of every file, and the first letter settles nearly all.
fn starts_alike(pattern: &str, name: &str) -> bool {
    let first = pattern.as_bytes().first();
    first == Some(&b'*') || first == name.as_bytes().first()
}

pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    starts_alike(pattern, name)
        && match pattern.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => pattern == name,
        }
}

pub(crate) fn any_fits(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern, name))
}

/// Whether some run of `names` fits one of `patterns`, name by name.
pub(crate) fn any_run_fits(patterns: &[&str], names: &[String]) -> bool {
    let fits_from = |pattern: &str, start: usize| {
        let mut names = names[start..].iter();
        pattern.split('/').all(|part| names.next().is_some_and(|name| fits(part, name)))
    };
    patterns.iter().any(|pattern| {
        (0..names.len()).any(|at| starts_alike(pattern, &names[at]) && fits_from(pattern, at))
    })
}

pub(crate) fn has_word(words: &[&str], name: &str) -> bool {
    name.split(['.', '-', '_']).any(|word| words.contains(&word))
}
