//! A file that several threads read parts of. It is not mapped, since a file cut short under a mapping ends the process.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;

pub(crate) struct SharedFile(Mutex<File>);

impl SharedFile {
    pub(crate) fn new(file: File) -> SharedFile {
        SharedFile(Mutex::new(file))
    }

    /// `count` little-endian numbers from the byte `start` on.
    pub(crate) fn numbers<T: Pod>(&self, start: u64, count: usize) -> io::Result<Vec<T>> {
        let mut numbers = vec![T::zeroed(); count];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut numbers);
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(bytes)?;
        if cfg!(target_endian = "big") {
            bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        Ok(numbers)
    }
}
