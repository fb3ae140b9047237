mod common;

use std::thread::sleep;
use std::time::Duration;

use acme::Uploader;
use rstest::rstest;

const BEAT: Duration = Duration::from_millis(20);

#[test]
fn gives_reasons() {
    let uploader = Uploader::start();
    // File times on some systems only change once a second.
    sleep(Duration::from_millis(1100)); // quiet: a reason above
    uploader.touch("a");
    sleep(BEAT); // the two uploads need different time stamps // quiet: a reason on the line
    uploader.touch("b");
    // Stay idle for three heartbeats.
    for _ in 0..3 {
        sleep(BEAT); // quiet: a reason above a loop that only delays
    }
    uploader.touch("c");
    // flakeratchet: allow(unlabelled-wait) copied as it is from the upstream suite
    sleep(BEAT); // quiet: allowed, with a reason
}

#[test]
fn has_comments_that_are_not_reasons() {
    let uploader = Uploader::start();
    // uploader.flush().unwrap();
    sleep(BEAT); // expect: unlabelled-wait
    // This comment is about the upload.
    uploader.touch("a");
    sleep(BEAT); // role: pause // expect: unlabelled-wait
}

#[rstest]
#[case(10)]
#[case(20)]
fn sleeps_for_a_parameter(#[case] ms: u64) {
    sleep(Duration::from_millis(ms)); // expect: unlabelled-wait
}

#[test]
fn polls_with_and_without_a_label() {
    let uploader = Uploader::start();
    common::wait_until(None, || uploader.is_ready()); // expect: unlabelled-wait
    common::wait_until(Some("the uploader is idle"), || uploader.is_idle()); // quiet: labelled
    uploader.events().recv_timeout(BEAT * 100).unwrap(); // quiet: a library wait
}
