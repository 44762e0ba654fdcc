//! What Windows has in place of a process group.

use std::io;

use win32job::{ExtendedLimitInfo, Job};

/// Its processes, and all that they start, are killed when it is dropped or this process ends.
pub(crate) fn killing_on_close() -> io::Result<Job> {
    Ok(Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?)
}
