mod common;

use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use acme::{Cache, Outbox};

#[test]
fn sleeps_through_a_helper_in_another_file() {
    let outbox = Outbox::start();
    outbox.enqueue("a");
    common::pause(common::FLUSH_MS); // expect: sleep-before-assert
    assert_eq!(outbox.delivered(), ["a"]);
}

#[test]
fn connects_to_a_server_just_spawned() {
    let address = acme::test_address();
    thread::spawn(move || acme::serve(TcpListener::bind(address).unwrap()));
    thread::sleep(Duration::from_millis(100)); // expect: sleep-before-assert
    TcpStream::connect(address).unwrap();
}

#[test]
fn polls_after_a_pause() {
    let outbox = Outbox::start();
    outbox.enqueue("a");
    common::pause(20); // quiet: a condition wait comes next
    common::wait_until("the message is out", || outbox.attempts() == 1);
    assert_eq!(outbox.delivered(), ["a"]);
}

#[test]
fn joins_after_a_pause() {
    let worker = thread::spawn(acme::compact);
    common::pause(20); // quiet: a join comes next
    let removed = worker.join().unwrap();
    assert_eq!(removed, 3);
}

#[test]
fn receives_nothing() {
    let (_outbox, sent) = Outbox::held();
    common::pause(50); // quiet: checks that nothing happened
    assert!(sent.try_recv().is_err());
}

#[test]
fn sends_only_once() {
    let outbox = Outbox::start();
    outbox.send_now("a");
    assert_eq!(outbox.attempts(), 1);
    common::pause(50); // quiet: repeats the assertion made before the delay
    assert_eq!(outbox.attempts(), 1);
}

#[test]
fn measures_time() {
    let started = Instant::now();
    common::pause(50); // quiet: a lower bound on measured time
    assert!(started.elapsed() >= Duration::from_millis(50));
}

#[test]
fn outlasts_a_time_to_live() {
    let cache = Cache::with_ttl(Duration::from_millis(20));
    cache.insert("k", 1);
    common::pause(60); // quiet: waits out an expiry
    assert!(cache.is_expired("k"));
}

#[test]
fn batches_within_its_window() {
    let outbox = Outbox::start();
    outbox.enqueue("a");
    // flakeratchet: allow(sleep-before-assert) the length of the window is the subject
    common::pause(25); // quiet: allowed, with a reason
    assert_eq!(outbox.batches(), 1);
}
