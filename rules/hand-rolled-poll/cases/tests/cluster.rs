mod common;

use std::net::{SocketAddr, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use acme::Cluster;
use common::STEP;
use tokio::time::{sleep, timeout};

fn formed(cluster: &Cluster) { // quiet: delegates to a condition wait
    common::wait_until("three members have joined", || cluster.size() == 3);
}

fn connect(address: SocketAddr) -> TcpStream {
    for _ in 0..50 { // expect: hand-rolled-poll
        match TcpStream::connect(address) {
            Ok(stream) => return stream,
            Err(_) => thread::sleep(STEP),
        }
    }
    panic!("nothing listens on {address}");
}

#[test]
fn uses_helpers() {
    let cluster = Cluster::start();
    formed(&cluster);
    common::best_effort(|| cluster.is_stable()); // quiet: reported at the loop, not at the call
    connect(cluster.address());
}

#[tokio::test]
async fn polls_with_a_deadline() {
    let cluster = Cluster::start();
    let deadline = Instant::now() + Duration::from_secs(2);
    loop { // expect: hand-rolled-poll
        if cluster.leader().is_some() {
            break;
        }
        assert!(Instant::now() < deadline, "no leader");
        sleep(STEP).await;
    }
}

#[tokio::test]
async fn polls_inside_a_time_out() {
    let cluster = Cluster::start();
    timeout(Duration::from_secs(2), async {
        while !cluster.is_stable() { // quiet: directly inside a condition wait
            sleep(STEP).await;
        }
    })
    .await
    .expect("the cluster becomes stable");
}

#[tokio::test(start_paused = true)]
async fn polls_on_a_paused_clock() {
    let cluster = Cluster::start();
    while !cluster.is_stable() { // quiet: virtual time
        sleep(STEP).await;
    }
}

#[test]
fn watches_that_no_leader_appears() {
    let cluster = Cluster::with_quorum(5);
    for _ in 0..20 { // quiet: the only early exit is failure
        assert!(cluster.leader().is_none());
        thread::sleep(STEP);
    }
}

#[test]
fn adds_members_one_by_one() {
    let cluster = Cluster::start();
    for name in ["a", "b", "c"] { // quiet: paces input
        cluster.join_member(name);
        thread::sleep(STEP);
    }
}

#[tokio::test]
async fn talks_to_a_slow_peer() {
    let (cluster, mut requests) = Cluster::with_fake_peer();
    tokio::spawn(async move {
        while let Some(request) = requests.recv().await { // quiet: serves a mock
            sleep(STEP).await;
            request.reply("granted");
        }
    });
    assert!(cluster.elect().await);
}

#[test]
fn a_mock_answers_until_it_is_told_to_stop() {
    let (mut line, client) = example::pipe();
    std::thread::spawn(move || {
        loop {
            let asked = line.question();
            if asked == "slow" {
                line.answer("half");
                std::thread::sleep(std::time::Duration::from_millis(20)); // quiet: a mock's latency
            } else if asked == "bye" {
                return;
            } else {
                panic!("unknown question");
            }
        }
    });
    assert_eq!(client.ask("slow"), "half");
}
