use std::{process::Command, thread::sleep, time::Duration};

#[test]
fn reloads_on_a_signal() {
    let mut daemon = Command::new("radio").spawn().unwrap();
    // Give the daemon time to start.
    sleep(Duration::from_secs(1)); // expect: sleep-before-action
    hang_up(daemon.id());
    daemon.wait();
}

#[test]
fn renews_an_old_licence() {
    let licence = licence(Duration::from_millis(5));
    // Wait for the licence to expire.
    sleep(Duration::from_millis(10)); // quiet: it waits for time, and not for work
    renew(licence);
}

#[tokio::test(flavor = "multi_thread")]
async fn hears_on_many_threads() {
    tokio::spawn(tune_in());
    // Give the task time to subscribe.
    tokio::time::sleep(Duration::from_millis(10)).await; // expect: sleep-before-action
    broadcast("rain");
}

#[tokio::test]
async fn hears_on_one_thread() {
    tokio::spawn(tune_in());
    // Give the task time to subscribe.
    tokio::time::sleep(Duration::from_millis(10)).await; // quiet: the task runs as soon as the test pauses
    broadcast("rain");
}
