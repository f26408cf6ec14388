//! How a guest reaches its host: a socket in the host's folder, and a connection for each message.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

const SOCKET: &str = "socket";
/// A guest that has been stopped halfway must not hold up the others.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Mailbox(UnixListener);

/// A guest that waits for its answer.
pub(super) struct Sender(UnixStream);

impl Mailbox {
    pub(super) fn open(host: &Path) -> io::Result<Self> {
        let listener = UnixListener::bind(host.join(SOCKET))?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    /// It fails at once if no message is waiting.
    pub(super) fn take<M: DeserializeOwned>(&self) -> io::Result<(M, Sender)> {
        let (mut stream, _) = self.0.accept()?;
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        Ok((read(&mut stream)?, Sender(stream)))
    }
}

impl Sender {
    pub(super) fn answer(mut self, answer: &impl Serialize) {
        // A guest that gets no answer runs every test.
        let _ = write(&mut self.0, answer);
    }
}

/// Gives the answer of the host whose folder is `host`.
pub(super) fn send<A: DeserializeOwned>(host: &Path, message: &impl Serialize) -> io::Result<A> {
    let mut stream = UnixStream::connect(host.join(SOCKET))?;
    write(&mut stream, message)?;
    read(&mut stream)
}

fn write(stream: &mut UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.write_all(&serde_json::to_vec(message)?)?;
    stream.shutdown(Shutdown::Write)
}

fn read<M: DeserializeOwned>(stream: &mut UnixStream) -> io::Result<M> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}
