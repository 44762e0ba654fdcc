//! Notes and the code: how often their states are right over a real history, and what checking them costs.

mod cost;
mod definitions;
mod large;
mod replay;

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process;

/// `starts` are commits of this repository. The costs are measured at the first.
pub fn print(starts: &[String], work: &Path) -> Result<()> {
    for (number, start) in starts.iter().enumerate() {
        let noted = replay::Noted::at(start, work)?;
        if number == 0 {
            cost::print(&noted)?;
        }
        noted.print_replay()?;
    }
    large::print(work)
}

/// With none of the user's settings.
fn git_command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    git
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    process::output(git_command(folder).args(arguments))
}
