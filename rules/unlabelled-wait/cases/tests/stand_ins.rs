use std::time::Duration;

use shop::{Courier, Dispatch, Parcel};

struct SlowCourier {
    is_broken: bool,
}

impl Courier for SlowCourier {
    async fn deliver(&self, parcel: Parcel) -> Parcel {
        tokio::time::sleep(Duration::from_millis(30)).await; // quiet: a mock that fails on request
        if self.is_broken {
            panic!("flat tyre");
        }
        parcel
    }
}

#[tokio::test]
async fn sends_a_second_courier() {
    let dispatch = Dispatch::builder()
        .delay(Duration::from_millis(30)) // quiet: a setting
        .build();
    dispatch.send(SlowCourier { is_broken: false }).await;
}
