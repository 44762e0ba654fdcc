//! Under Wine, runs the Linux program of its own name, such as the `git` with which tests make their repositories.
//!
//! Wine can start a Linux program, but can neither wait for it nor give it a pipe. So its results come back in files.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, exit};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

fn quoted(argument: &str) -> String {
    let text = argument.strip_prefix("Z:").map_or_else(|| argument.to_owned(), |path| path.replace('\\', "/"));
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn main() -> io::Result<()> {
    let name = env::current_exe()?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let words = Vec::from_iter([name].into_iter().chain(env::args().skip(1)).map(|word| quoted(&word))).join(" ");
    let unique = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let folder = format!("/tmp/linux-program-{}-{unique}", std::process::id());
    let results = Path::new("Z:").join(&folder);
    fs::create_dir(&results)?;
    let cwd = quoted(&env::current_dir()?.to_string_lossy());
    let script = format!(
        "(cd {cwd} && HOME={folder} {words}) >{folder}/out 2>{folder}/err </dev/null; echo $? >{folder}/new; mv {folder}/new {folder}/status"
    );
    fs::write(results.join("script"), script)?;
    drop(Command::new(r"Z:\bin\sh").arg(format!("{folder}/script")).spawn()?);
    while !results.join("status").exists() {
        thread::sleep(Duration::from_millis(2));
    }
    io::stdout().write_all(&fs::read(results.join("out"))?)?;
    io::stdout().flush()?;
    io::stderr().write_all(&fs::read(results.join("err"))?)?;
    let status = fs::read_to_string(results.join("status"))?.trim().parse().unwrap_or(1);
    fs::remove_dir_all(results)?;
    exit(status)
}
