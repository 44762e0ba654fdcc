//! The help: the commands in groups, and the examples.

use std::fmt::Write;

use clap::{Command, CommandFactory};

use crate::Cli;

/// clap lists a program's commands under one heading, so these are ours. Each names the command that it starts at.
const GROUPS: [(&str, &str); 6] = [
    ("setup", "Everyday commands"),
    ("pin", "Keeping notes true"),
    ("journal", "The journal and dreams"),
    ("import", "Other folders, machines and people"),
    ("init", "A team's vault"),
    ("mcp", "For other programs"),
];

const CLOSING: &str = "\
Examples:
  bookie setup                                   Connect the agents that you have
  bookie remember \"Deploys go out on Thursdays\"  Save a note for this folder
  bookie search \"when do we deploy\"              Find it again

`bookie COMMAND --help` tells more. Notes are kept in Bookie's home folder. BOOKIE_HOME moves it.";

/// The whole command line, with its help. A hook does not pay for this.
pub(crate) fn command() -> Command {
    let cli = Cli::command().after_help(CLOSING);
    let (heading, literal) = (cli.get_styles().get_header(), cli.get_styles().get_literal());
    let width = cli.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or_default();
    let mut list = String::new();
    for command in cli.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        if let Some((_, group)) = GROUPS.iter().find(|(first, _)| *first == name) {
            let _ = writeln!(list, "\n{heading}{group}:{heading:#}");
        }
        let _ = writeln!(list, "  {literal}{name:width$}{literal:#}  {about}");
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    cli.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n{options}{{after-help}}"))
}
