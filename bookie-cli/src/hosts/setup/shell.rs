//! A hook's command, in the language of the shell that its host runs it with.

use super::launch::{HOME_VARIABLE, Launch, is_named_bookie};
use crate::hosts::Host;
use crate::terminal::{POWERSHELL_QUOTES, quoted_for_powershell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Posix,
    /// The one that comes with Git for Windows.
    GitBash,
    PowerShell,
}

impl Dialect {
    pub(super) fn of(host: Host) -> Self {
        match host {
            _ if !cfg!(windows) => Self::Posix,
            Host::Claude if which::which("git").is_ok() => Self::GitBash,
            _ => Self::PowerShell,
        }
    }

    /// Claude Code on Windows may use either shell, and is told which.
    pub(super) fn setting_for(self, host: Host) -> Option<&'static str> {
        match self {
            Self::GitBash => Some("bash"),
            Self::PowerShell if host == Host::Claude => Some("powershell"),
            _ => None,
        }
    }

    /// It succeeds even if the program is gone or too old to know `hook`, since a failure would block the prompt.
    pub(super) fn hook_command(self, launch: &Launch, host: Host) -> String {
        let (program, host) = (self.quoted(&launch.program), host.id());
        let home = launch.home.as_deref().map(|home| format!("{HOME_VARIABLE}={}", self.quoted(home)));
        match (self, home) {
            // One statement, so that it also works where a host puts a pipe before it.
            (Self::PowerShell, Some(home)) => format!("& $($env:{home}; {program}) hook {host}; exit 0"),
            (Self::PowerShell, None) => format!("& {program} hook {host}; exit 0"),
            (_, Some(home)) => format!("{home} {program} hook {host} || true"),
            (_, None) => format!("{program} hook {host} || true"),
        }
    }

    fn quoted(self, path: &str) -> String {
        match self {
            // Only NUL cannot be quoted, and no path holds one.
            Self::Posix => shlex::try_quote(path).unwrap_or_default().into_owned(),
            // Backslashes would not survive both Windows's command line and the shell.
            Self::GitBash => Self::Posix.quoted(&path.replace('\\', "/")),
            Self::PowerShell => quoted_for_powershell(path),
        }
    }
}

/// Reads a command that runs Bookie's hook and nothing else.
pub(super) fn launch_of(command: &str) -> Option<Launch> {
    let launch = command.strip_prefix("& ").map_or_else(|| posix_launch(command), powershell_launch)?;
    (launch.home.is_some() || is_named_bookie(&launch.program)).then_some(launch)
}

fn posix_launch(command: &str) -> Option<Launch> {
    let words = shlex::split(command)?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let words = words.strip_suffix(&["||", "true"]).unwrap_or(&words);
    let home = words.first()?.strip_prefix(HOME_VARIABLE).and_then(|rest| rest.strip_prefix('='));
    let [program, "hook", _] = words[usize::from(home.is_some())..] else { return None };
    Some(Launch { program: program.into(), home: home.map(Into::into) })
}

fn powershell_launch(call: &str) -> Option<Launch> {
    let (home, (program, rest)) = match call.strip_prefix(&format!("$($env:{HOME_VARIABLE}=")) {
        Some(assigned) => {
            let (home, rest) = powershell_string(assigned)?;
            let (program, rest) = powershell_string(rest.strip_prefix("; ")?)?;
            (Some(home), (program, rest.strip_prefix(')')?))
        }
        None => (None, powershell_string(call)?),
    };
    let host = rest.strip_prefix(" hook ")?.trim_end_matches("; exit 0");
    host.bytes().all(|byte| byte.is_ascii_lowercase()).then_some(Launch { program, home })
}

/// The quoted string that `text` starts with, and what follows it.
fn powershell_string(text: &str) -> Option<(String, &str)> {
    let (mut string, mut rest) = (String::new(), text.strip_prefix(POWERSHELL_QUOTES)?.chars());
    loop {
        string.push(match rest.next()? {
            c if !POWERSHELL_QUOTES.contains(&c) => c,
            _ if rest.as_str().starts_with(POWERSHELL_QUOTES) => rest.next()?,
            _ => return Some((string, rest.as_str())),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &str = r"C:\Users\It's $me ’x\bookie.exe";

    fn command(shell: Dialect, home: Option<&str>) -> String {
        shell.hook_command(&Launch { program: PROGRAM.into(), home: home.map(Into::into) }, Host::Codex)
    }

    #[test]
    fn powershell_gets_one_statement_with_its_quotes_doubled() {
        assert_eq!(
            command(Dialect::PowerShell, Some(r"D:\a; b)")),
            r"& $($env:BOOKIE_HOME='D:\a; b)'; 'C:\Users\It''s $me ’’x\bookie.exe') hook codex; exit 0"
        );
    }

    #[test]
    fn each_shells_command_is_read_back() {
        for (shell, slash) in [(Dialect::Posix, "\\"), (Dialect::GitBash, "/"), (Dialect::PowerShell, "\\")] {
            let home = r"D:\'a'; `b` %c% \";
            let Launch { program, home: read } = launch_of(&command(shell, Some(home))).unwrap();
            assert_eq!([program, read.unwrap()], [PROGRAM, home].map(|path| path.replace('\\', slash)), "{shell:?}");
        }
    }

    #[test]
    fn a_command_that_does_more_is_the_owners() {
        for shell in [Dialect::Posix, Dialect::PowerShell] {
            assert!(launch_of(&(command(shell, Some("home")) + "; notify")).is_none());
        }
        assert!(launch_of("& 'wrapper.exe' hook codex").is_none());
        assert!(launch_of("& 'bookie.exe' hook codex").is_some());
    }
}
