use std::time::Duration;

pub(crate) fn started_uploader() -> acme::Uploader {
    let uploader = acme::Uploader::start();
    std::thread::sleep(Duration::from_millis(20)); // expect: unlabelled-wait
    uploader
}
