use std::time::Duration;

use acme::{Outbox, on_each_runtime};
use tokio::time::{self as clock, timeout};

#[test]
fn sleeps_inside_block_on() {
    let outbox = Outbox::start();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        outbox.enqueue("a");
        clock::sleep(Duration::from_millis(50)).await; // expect: sleep-before-assert
    });
    assert_eq!(outbox.delivered(), ["a"]);
}

#[tokio::test]
async fn joins_a_task_that_sleeps_and_asserts() {
    let outbox = Outbox::start();
    outbox.enqueue("a");
    let checker = tokio::spawn(async move {
        clock::sleep(Duration::from_millis(50)).await; // expect: sleep-before-assert
        assert_eq!(outbox.attempts(), 1);
    });
    checker.await.unwrap();
}

#[tokio::test]
async fn receives_within_a_time_out() {
    let (outbox, mut sent) = Outbox::observed();
    outbox.enqueue("a");
    clock::sleep(Duration::from_millis(50)).await; // quiet: a condition wait comes next
    let text = timeout(Duration::from_secs(2), sent.recv()).await.unwrap();
    assert_eq!(text, Some("a"));
}

#[tokio::test(start_paused = true)]
async fn sleeps_on_a_paused_clock() {
    let outbox = Outbox::start();
    outbox.enqueue("a");
    clock::sleep(Duration::from_secs(60)).await; // quiet: virtual time
    assert_eq!(outbox.attempts(), 1);
}

#[tokio::test(start_paused = true)]
async fn blocks_the_thread_despite_a_paused_clock() {
    let outbox = Outbox::start();
    outbox.enqueue("a");
    std::thread::sleep(Duration::from_millis(50)); // expect: sleep-before-assert
    assert_eq!(outbox.attempts(), 1);
}

on_each_runtime! {
    #[tokio::test]
    async fn is_declared_inside_a_macro() {
        let outbox = Outbox::start();
        outbox.enqueue("a");
        tokio::time::sleep(Duration::from_millis(50)).await; // expect: sleep-before-assert
        assert_eq!(outbox.delivered(), ["a"]);
    }
}
