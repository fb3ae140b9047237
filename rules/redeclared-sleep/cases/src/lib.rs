use std::time::Duration;

#[cfg(test)]
mod testing;

pub fn back_off() { // quiet: product code
    std::thread::sleep(Duration::from_millis(100));
}

#[cfg(test)]
mod tests {
    use std::{thread, time::Duration};

    fn settle() { // expect: redeclared-sleep
        thread::sleep(Duration::from_millis(40));
    }

    #[test]
    fn waits() {
        settle();
        crate::testing::breathe(10);
    }
}
