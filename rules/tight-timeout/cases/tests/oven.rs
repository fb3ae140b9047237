use std::time::Duration;
use tokio::time::timeout;

#[tokio::test]
async fn limits() {
    timeout(Duration::from_millis(50), shop::heat()).await.expect("it heats"); // expect: tight-timeout
    timeout(Duration::from_millis(50), shop::burn()).await.unwrap_err(); // quiet: it is meant to run out
}

#[tokio::test(start_paused = true)]
async fn paused() {
    timeout(Duration::from_millis(50), shop::heat()).await.unwrap(); // quiet: the clock is paused
}
