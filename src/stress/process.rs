//! Runs a command in a process group of its own, and ends whatever is left of that group.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

pub(super) use system::command;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Stopped,
}

/// Dropping it ends every process in it.
pub(super) struct Group(Child);

impl Group {
    /// Takes a command made by [`command`].
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub(super) fn wait(mut self, limit: Duration, stop: &AtomicBool) -> io::Result<Ending> {
        let ending = poll(limit, || match stop.load(Ordering::SeqCst) {
            true => Some(Ok(Ending::Stopped)),
            false => self.0.try_wait().map(|status| status.map(Ending::Exited)).transpose(),
        });
        ending.unwrap_or(Ok(Ending::TimedOut))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        system::end_group(&mut self.0);
        // These fail only if the leader is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn poll<T>(limit: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let found = look();
        if found.is_some() || start.elapsed() >= limit {
            return found;
        }
        thread::sleep(POLL_INTERVAL);
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    /// nextest and Playwright start groups of their own, which only they can end.
    const GRACE: Duration = Duration::from_secs(2);

    pub(in crate::stress) fn command(program: &str) -> Command {
        let mut command = Command::new(program);
        command.process_group(0);
        command
    }

    pub(super) fn end_group(leader: &mut Child) {
        let group = Pid::from_child(leader);
        if kill_process_group(group, Signal::TERM).is_err() {
            return;
        }
        let emptied = super::poll(GRACE, || {
            // The leader counts as a member until it is reaped.
            let _ = leader.try_wait();
            test_kill_process_group(group).err()
        });
        if emptied.is_none() {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub(in crate::stress) fn command(program: &str) -> Command {
        // `Command` alone finds only `.exe` files, and `npx` is `npx.cmd`.
        let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
        command
    }

    pub(super) fn end_group(leader: &mut Child) {
        if let Ok(None) = leader.try_wait() {
            let id = leader.id().to_string();
            let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id]).output();
        }
    }
}
