//! Turns the signals that would end this process into a flag, so that its runs can be ended first.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::TERM_SIGNALS;

pub fn catch() -> Result<&'static AtomicBool> {
    static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    for signal in TERM_SIGNALS.iter().copied().chain(hang_up()) {
        signal_hook::flag::register(signal, Arc::clone(&STOP)).context("cannot catch Ctrl-C")?;
    }
    Ok(&STOP)
}

/// Nothing under `nohup`. A child inherits that, and shows it by outliving the signal.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status();
    (!child.is_ok_and(|it| it.success())).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
