use std::{thread, time::Duration};

pub fn await_quorum(cluster: &acme::Cluster) {
    while cluster.size() < 3 { // quiet: product code
        thread::sleep(Duration::from_millis(100));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_gives_up() {
        let cluster = acme::Cluster::start();
        while !cluster.is_stable() { // expect: hand-rolled-poll
            thread::sleep(Duration::from_millis(10));
        }
    }
}
