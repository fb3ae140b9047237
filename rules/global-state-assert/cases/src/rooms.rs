use std::collections::HashMap;
use std::sync::{Mutex, OnceLock};

struct Hotel {
    rooms: Mutex<HashMap<u32, String>>,
}

static HOTEL: OnceLock<Hotel> = OnceLock::new();

fn hotel() -> &'static Hotel {
    HOTEL.get_or_init(|| Hotel { rooms: Mutex::default() })
}

pub fn book(room: u32) {
    assign(room, String::new());
}

fn assign(room: u32, guest: String) {
    hotel().rooms.lock().unwrap().insert(room, guest);
}

pub fn booked() -> Vec<u32> {
    let hotel = hotel();
    hotel.rooms.lock().unwrap().keys().filter(|room| **room > 0).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first() {
        book(1);
        assert_eq!(booked().len(), 1); // expect: global-state-assert
    }

    #[test]
    fn second() {
        book(2);
        assert!(booked().contains(&2)); // quiet: its own entry
    }
}
