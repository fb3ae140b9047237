mod common;

use std::time::Duration;

use acme::Printer;
use tokio::time::sleep as timer; // quiet: an import, not a declaration

const SPOOL: Duration = Duration::from_millis(40);

async fn spool() { // expect: redeclared-sleep
    timer(SPOOL).await;
}

fn drain() { // expect: redeclared-sleep
    common::pause(80);
}

fn after(ms: u64) -> tokio::time::Sleep { // expect: redeclared-sleep
    timer(Duration::from_millis(ms))
}

async fn flush() { // quiet: zero delay
    timer(Duration::ZERO).await;
}

async fn tick(ms: u64) { // quiet: advances a paused clock
    tokio::time::advance(Duration::from_millis(ms)).await;
}

async fn late<T>(value: T) -> T { // quiet: delivers a value
    timer(SPOOL).await;
    value
}

async fn jam() -> Result<(), &'static str> { // quiet: delivers an error
    timer(SPOOL).await;
    Err("jam")
}

fn feed(printer: &Printer) { // quiet: does other work too
    printer.load("A4");
    common::pause(10);
}

#[tokio::test]
async fn prints() {
    let printer = Printer::start();
    feed(&printer);
    spool().await; // quiet: a call, not a declaration
    drain();
    after(10).await;
    flush().await;
    assert_eq!(printer.print(late("page")).await, Ok(1));
    assert!(printer.print(jam()).await.is_err());
}

#[tokio::test(start_paused = true)]
async fn goes_to_standby() {
    let printer = Printer::start();
    tick(60_000).await;
    assert_eq!(printer.state(), "standby");
}
