use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use acme::{Kiln, Locker, Press, Stage, bounded};
use tokio::time::sleep;

#[tokio::test]
async fn counts_a_firing() {
    let firings = Arc::new(AtomicU32::new(0));
    let kiln = Kiln::spawn(firings.clone());
    kiln.tell("light").await;
    sleep(Duration::from_millis(30)).await; // expect: sleep-before-assert // purpose: bet
    assert_eq!(firings.load(Ordering::SeqCst), 1);
    kiln.tell("light").await;
    sleep(Duration::from_millis(30)).await; // purpose: absence
    assert_eq!(firings.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn prints_for_a_reader_elsewhere() {
    let (town, village) = (Press::open().await, Press::open().await);
    let reader = village.subscribe("news").await.unwrap();
    sleep(Duration::from_millis(30)).await; // expect: sleep-before-assert
    town.publish("news", "rain").await.unwrap();
    assert_eq!(reader.recv().await, Some("rain"));
}

#[tokio::test]
async fn prints_for_its_own_reader() {
    let town = Press::open().await;
    let reader = town.subscribe("news").await.unwrap();
    sleep(Duration::from_millis(30)).await; // purpose: other
    town.publish("news", "rain").await.unwrap();
    assert_eq!(reader.recv().await, Some("rain"));
}

#[tokio::test]
async fn receives_through_a_macro() {
    let (town, reader) = Press::with_reader();
    town.publish("news", "rain").await.unwrap();
    sleep(Duration::from_millis(30)).await; // purpose: other
    let item = bounded!(reader.recv_async());
    assert_eq!(item.text(), "rain");
}

#[tokio::test]
async fn fails_in_the_other_branch() {
    let kiln = Kiln::start();
    sleep(Duration::from_millis(30)).await; // expect: sleep-before-assert
    if kiln.is_hot() {
        println!("hot");
    } else {
        panic!("cold");
    }
}

#[tokio::test]
async fn leaves_an_outer_loop() {
    let kiln = Kiln::start();
    'look: loop {
        for pot in kiln.pots() {
            if kiln.is_hot() {
                break 'look;
            }
        }
        sleep(Duration::from_millis(30)).await; // role: poll-step
    }
    assert_eq!(kiln.fired(), 1);
}

#[tokio::test]
async fn loses_a_ticket() {
    let locker = Locker::builder().ttl(Duration::from_millis(20)).build();
    locker.insert("ticket", 7);
    sleep(Duration::from_millis(50)).await; // purpose: clock
    assert_eq!(locker.get("ticket"), None);
}

struct SlowStage {
    lag: Duration,
}

impl Stage for SlowStage {
    async fn run(&self) -> u32 {
        sleep(self.lag).await; // quiet: a mock's latency
        acme::next_number()
    }
}

#[tokio::test]
async fn runs_a_slow_stage() {
    let stage = SlowStage { lag: Duration::from_millis(30) };
    assert_eq!(stage.run().await, acme::last_number());
}

#[tokio::test]
async fn a_request_with_a_limit_is_no_wait() {
    let kiln = Kiln::start();
    tokio::time::sleep(Duration::from_millis(30)).await; // expect: sleep-before-assert
    let reply = kiln.ask("heat").timeout(Duration::from_secs(3)).send().await.unwrap();
    assert_eq!(reply.degrees, 900);
}

#[tokio::test]
async fn a_mock_counts_its_calls_when_it_is_dropped() {
    let yard = MockServer::start().await;
    Mock::given(method("POST")).respond_with(ok()).expect(2).mount(&yard).await;
    let kiln = Kiln::reporting_to(yard.uri());
    kiln.light();
    tokio::time::sleep(Duration::from_millis(30)).await; // expect: sleep-before-assert
}

#[test]
fn a_pattern_must_match() {
    let kiln = Kiln::start();
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    match kiln.state() {
        State::Hot(_) => {}
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_check_of_another_crate() {
    let kiln = Kiln::start();
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    yard::verify_glaze(&kiln, "blue");
}

fn shut_down(kiln: &Kiln, worker: std::thread::JoinHandle<()>) {
    kiln.cancel();
    worker.join().unwrap();
}

#[test]
fn to_stop_work_gives_it_no_more_time() {
    let (kiln, worker) = Kiln::start_worker();
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    shut_down(&kiln, worker);
    assert_eq!(kiln.pots(), 3);
}

#[test]
fn a_name_made_from_the_time_is_no_deadline() {
    let kiln = Kiln::named(format!("kiln-{:?}", std::time::SystemTime::now()));
    for _ in 0..50 {
        if kiln.state() == State::Ready {
            break;
        }
        std::thread::sleep(Duration::from_millis(10)); // quiet: it paces a poll
    }
    assert_eq!(kiln.state(), State::Ready);
}

#[test]
fn unwraps_what_may_be_missing() {
    let yard = Yard::new();
    yard.announce("east");
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    let east = yard.get_kiln("east").unwrap();
    east.light();
}

fn validate_shelves(name: &str) -> std::io::Result<()> {
    Kiln::open(name)?.audit()
}

#[test]
fn a_helper_gives_its_verdict() -> std::io::Result<()> {
    Kiln::named("east").load(3);
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    validate_shelves("east")?;
    Ok(())
}

#[test]
fn fails_by_returning_an_error() -> Result<(), String> {
    let kiln = Kiln::spawn();
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    if kiln.is_cold() {
        return Err("cold".into());
    }
    Ok(())
}

#[test]
fn the_older_count_comes_first() {
    let kiln = Kiln::new();
    let guard = kiln.pots.read().unwrap();
    let before = guard.len();
    kiln.start();
    std::thread::sleep(Duration::from_millis(30)); // expect: sleep-before-assert
    let fresh = kiln.shelf();
    let after = fresh.len();
    assert!(before < after, "{} {}", before, after);
}
