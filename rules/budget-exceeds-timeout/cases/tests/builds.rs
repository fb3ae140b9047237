mod common;

use std::time::Duration;

use acme::start_build;
use common::{BUDGET, wait_until};
use rstest::rstest;

#[test]
#[ntest::timeout(5000)]
fn reaches_the_budget_of_a_helper_twice() {
    let build = start_build();
    wait_until("it starts", || build.has_started()); // expect: budget-exceeds-timeout
    wait_until("it ends", || build.is_done()); // quiet: a test is reported once
}

#[test]
#[ntest::timeout(10000)]
fn leaves_enough_headroom() {
    let build = start_build();
    wait_until("it starts", || build.has_started()); // quiet: 8 s fits in 10 s
    wait_until("it ends", || build.is_done()); // quiet: budgets are not added up
}

#[rstest]
#[timeout(Duration::from_secs(8))]
#[tokio::test]
async fn leaves_no_headroom() {
    tokio::time::timeout(BUDGET, start_build().finished()).await.unwrap(); // expect: budget-exceeds-timeout
}

#[rstest]
#[timeout(Duration::from_secs(1))]
fn pauses_for_almost_the_whole_time_out() {
    std::thread::sleep(Duration::from_millis(900)); // quiet: a pause needs no headroom
}

#[test]
#[ntest::timeout(1000)]
fn takes_its_budget_from_a_library() {
    start_build().events().recv_timeout(acme::patience()).unwrap(); // quiet: unknown budget
}

#[rstest]
#[timeout(Duration::from_secs(1))]
#[tokio::test(start_paused = true)]
async fn sleeps_on_a_paused_clock() {
    tokio::time::sleep(Duration::from_secs(60)).await; // quiet: virtual time
}
