//! A model that is a program: the request goes to its standard input, and what it prints is the reply.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Set for the program, so that a Bookie that it starts neither briefs it nor dreams in turn.
const MARK: &str = "BOOKIE_DREAMING";
const MAX_REPLY_BYTES: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(20);

pub(crate) fn is_inside() -> bool {
    env::var_os(MARK).is_some()
}

pub(super) fn run(program: &str, args: &[String], text: &str, timeout: Duration) -> Result<String, String> {
    let attempt = || -> io::Result<Result<String, String>> {
        // Files with no name, and not pipes, which a program could block by never reading or by leaving a child behind.
        let (folder, mut input, mut output) = (tempfile::tempdir()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        let mut command = Command::new(which::which(program).map_err(io::Error::other)?);
        command.args(args).current_dir(&folder).env("PWD", folder.path()).env("TMPDIR", folder.path()).env(MARK, "1");
        command.stdin(input).stdout(output.try_clone()?).stderr(Stdio::null());

        let (mut group, deadline) = (Group::start(command, folder.path())?, Instant::now() + timeout);
        let status = loop {
            let status = group.leader.try_wait()?;
            if output.metadata()?.len() > MAX_REPLY_BYTES {
                return Ok(Err(format!("the command printed over {MAX_REPLY_BYTES} bytes")));
            }
            match status {
                Some(status) => break status,
                None if Instant::now() >= deadline => return Ok(Err(super::timed_out(timeout))),
                None => thread::sleep(POLL),
            }
        };
        drop(group);
        if !status.success() {
            let advice = "to see why, run the provider's command with some text on its standard input";
            return Ok(Err(format!("the command ended with {status}; {advice}")));
        }
        let mut reply = Vec::new();
        output.rewind()?;
        output.take(MAX_REPLY_BYTES).read_to_end(&mut reply)?;
        Ok(Ok(String::from_utf8_lossy(&reply).into_owned()))
    };
    attempt().unwrap_or_else(|cause| Err(format!("cannot run {program}: {cause}")))
}

/// A program and all that it starts. They end when this is dropped, and when this process is killed.
struct Group {
    leader: Child,
    #[cfg(unix)]
    watchdog: Child,
    #[cfg(windows)]
    job: win32job::Job,
}

impl Group {
    #[cfg(unix)]
    fn start(mut command: Command, folder: &Path) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;

        // The second `read` returns when the pipe closes, as it does however this process ends.
        const WATCH: &str = r#"read group; read _; kill -s KILL -- "-$group"; command -p rm -rf -- "$0""#;
        let mut watch = Command::new("/bin/sh");
        watch.args(["-c", WATCH]).arg(folder).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = watch.process_group(0).spawn()?;
        let leader = command.process_group(0).spawn().inspect_err(|_| drop(watchdog.wait()))?;
        let group = Self { leader, watchdog };
        if let Some(mut pipe) = group.watchdog.stdin.as_ref() {
            writeln!(pipe, "{}", group.leader.id())?;
        }
        Ok(group)
    }

    #[cfg(windows)]
    fn start(mut command: Command, _folder: &Path) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;

        let group = Self { job: crate::job::killing_on_close()?, leader: command.spawn()? };
        group.job.assign_process(group.leader.as_raw_handle() as isize)?;
        Ok(group)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes its pipe first.
        #[cfg(unix)]
        let _ = self.watchdog.wait();
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}
