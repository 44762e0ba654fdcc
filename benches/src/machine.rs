//! What Linux says about this machine and this process.

use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::process;

pub fn describe(work: &Path) -> Result<String> {
    let cpu = field(&process::output(Command::new("lscpu").env("LC_ALL", "C"))?, "Model name")?;
    let filesystem = process::output(Command::new("findmnt").args(["-fno", "FSTYPE", "--target"]).arg(work))?;
    Ok(format!(
        "{cpu}, {} threads, {}. Times are medians, with the files in the page cache.",
        thread::available_parallelism()?,
        filesystem.trim()
    ))
}

pub fn peak_resident_mib() -> Result<f64> {
    let peak = field(&fs::read_to_string("/proc/self/status")?, "VmHWM")?;
    Ok(peak.trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}

fn field(text: &str, name: &str) -> Result<String> {
    let value = text.lines().find_map(|line| line.trim_start().strip_prefix(name)?.strip_prefix(':'));
    Ok(value.with_context(|| format!("the system reports no {name}"))?.trim().into())
}
