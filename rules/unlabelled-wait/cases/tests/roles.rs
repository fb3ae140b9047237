use std::time::Duration;

use acme::Uploader;
use tokio::time::{self, sleep};

#[tokio::test(start_paused = true)]
async fn starts_paused() {
    sleep(Duration::from_secs(60)).await; // role: virtual
    futures_timer::Delay::new(Duration::from_millis(20)).await; // role: pause // expect: unlabelled-wait
}

#[tokio::test]
async fn pauses_and_resumes() {
    time::pause();
    sleep(Duration::from_secs(60)).await; // role: virtual
    time::resume();
    sleep(Duration::from_millis(20)).await; // role: pause // expect: unlabelled-wait
}

#[tokio::test]
async fn yields() {
    sleep(Duration::ZERO).await; // role: yield
    sleep(Duration::from_millis(0)).await; // role: yield
}

#[tokio::test]
async fn bounds_an_upload() {
    let uploader = Uploader::start();
    tokio::select! {
        stored = uploader.send("a") => assert!(stored),
        _ = sleep(Duration::from_secs(2)) => panic!("the upload hung"), // role: guard
    }
}

#[tokio::test]
async fn answers_late_from_a_task() {
    let (reply, answer) = tokio::sync::oneshot::channel();
    tokio::spawn(async move {
        sleep(Duration::from_millis(30)).await; // role: fixture
        let _ = reply.send("stored");
    });
    assert_eq!(answer.await, Ok("stored"));
}

#[tokio::test]
async fn feeds_chunks_at_a_steady_rate() {
    let uploader = Uploader::start();
    for chunk in 0..5 {
        uploader.write(chunk);
        sleep(Duration::from_millis(10)).await; // role: fixture
    }
}

#[async_std::test]
async fn sleeps_on_another_runtime() {
    async_std::task::sleep(Duration::from_millis(20)).await; // expect: unlabelled-wait
}
