//! How a query asks a running `cx-index --watch` whether the index is current.
//!
//! The query connects. The watcher then deals with every event that is queued, and replies with the id of the stamps
//! that it knows to be current. A write that returned before the query began has its event queued by then. Without a
//! timely reply, the query sweeps by itself.
//!
//! The socket is one of Linux's abstract ones, which vanish with their process. Elsewhere there is none.

use std::io::{self, Read};
#[cfg(target_os = "linux")]
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::time::Duration;

use cx_workspace::Home;

/// About what a sweep of a large tree takes.
const PATIENCE: Duration = Duration::from_millis(150);

#[cfg(target_os = "linux")]
fn address(home: &Home) -> io::Result<SocketAddr> {
    let user = rustix::process::getuid().as_raw();
    let name = format!("cx-watch-{user}-{:016x}", cx_disk::hash(home.data_folder().as_os_str().as_encoded_bytes()));
    SocketAddr::from_abstract_name(name)
}

#[cfg(not(target_os = "linux"))]
fn address(_: &Home) -> io::Result<SocketAddr> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Anyone may take an abstract name, so the listener must be the user's own. Connecting must not wait for one that
/// has stopped accepting.
#[cfg(target_os = "linux")]
fn connect(home: &Home) -> Option<UnixStream> {
    use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType};
    let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
    let socket = rustix::net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None).ok()?;
    let address = address(home).ok()?;
    let name = address.as_abstract_name()?;
    rustix::net::connect(&socket, &SocketAddrUnix::new_abstract_name(name).ok()?).ok()?;
    let is_own = rustix::net::sockopt::socket_peercred(&socket).ok()?.uid == rustix::process::getuid();
    is_own.then(|| socket.into())
}

#[cfg(not(target_os = "linux"))]
fn connect(_: &Home) -> Option<UnixStream> {
    None
}

pub fn listen(home: &Home) -> io::Result<UnixListener> {
    UnixListener::bind_addr(&address(home)?)
}

/// The id of the stamps that a watcher vouches for.
pub fn ask(home: &Home) -> Option<u64> {
    let mut stream = connect(home)?;
    let mut reply = [0; 8];
    stream.set_nonblocking(false).and_then(|()| stream.set_read_timeout(Some(PATIENCE))).ok()?;
    stream.read_exact(&mut reply).ok().map(|()| u64::from_le_bytes(reply))
}
