//! Keeps the real stdout for the reply. One stray line before a deny makes every host run the call.

use std::fs::File;
use std::io;

/// Returns the real stdout, and sends whatever else is printed, children included, to stderr.
#[cfg(unix)]
pub(crate) fn reserve() -> io::Result<File> {
    use std::os::fd::AsFd;
    let real = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(real.into())
}

/// Returns the real stdout, and sends whatever else is printed, children included, to stderr.
#[cfg(windows)]
#[expect(unsafe_code, reason = "std cannot replace a standard handle")]
pub(crate) fn reserve() -> io::Result<File> {
    use std::os::windows::io::{AsHandle, AsRawHandle};
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};
    let real = io::stdout().as_handle().try_clone_to_owned()?;
    // A child that inherited it would keep the host waiting for the end of the reply.
    // SAFETY: the call takes no pointers.
    unsafe { SetHandleInformation(io::stdout().as_raw_handle(), HANDLE_FLAG_INHERIT, 0) };
    // SAFETY: the standard error handle stays open for the life of the process.
    if unsafe { SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(real.into())
}
