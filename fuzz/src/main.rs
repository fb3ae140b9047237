//! Feeds mutated inputs to one target. `fuzz/run` starts it, from the repository's root.

mod mutate;
mod seeds;
mod stress;
mod targets;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, io, panic, process, thread};

/// An input that takes longer than this counts as a hang.
const PATIENCE: Duration = Duration::from_secs(30);

/// Runs until it is stopped or an input fails. `<prefix>.input` then holds the last input, and
/// `<prefix>.count` the number of inputs.
fn main() -> io::Result<()> {
    let [_, name, seed, prefix] = &env::args().collect::<Vec<_>>()[..] else {
        return Err(io::Error::other("usage: flakeratchet-fuzz TARGET SEED PREFIX"));
    };
    let target = targets::named(name).ok_or_else(|| io::Error::other("no such target"))?;
    let seeds = seeds::of(name)?;
    let mut random = fastrand::Rng::with_seed(seed.parse().map_err(io::Error::other)?);
    let progress = fail_on_panic_or_hang();
    for count in 1_u64.. {
        let input = mutate::mutate(&mut random, &seeds);
        overwrite(&format!("{prefix}.input"), &input)?;
        overwrite(&format!("{prefix}.count"), format!("{count}\n").as_bytes())?;
        target(&input);
        progress.send(()).map_err(io::Error::other)?;
    }
    Ok(())
}

/// Emptying the file first would cost a flush, and lose the count if the run were stopped then.
fn overwrite(path: &str, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::options().write(true).create(true).truncate(false).open(path)?;
    io::Write::write_all(&mut file, bytes)?;
    file.set_len(bytes.len() as u64)
}

/// A scan catches panics, so only the hook sees them all.
fn fail_on_panic_or_hang() -> mpsc::Sender<()> {
    panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        process::exit(1);
    }));
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Timeout) => panic!("an input hangs"),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    sender
}
