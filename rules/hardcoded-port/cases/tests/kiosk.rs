use std::net::TcpListener;
use std::process::Command;

struct Kiosk {
    address: String,
}

impl Kiosk {
    fn at(address: &str) -> Self {
        Self { address: address.to_owned() }
    }

    fn open(&self) -> TcpListener {
        TcpListener::bind(&self.address).unwrap()
    }
}

fn address_of(floor: u8) -> &'static str {
    match floor {
        0 => "127.0.0.1:7601",
        1 => "127.0.0.1:7602",
        _ => panic!("no such floor"),
    }
}

fn run_server(port: u16) {
    Command::new("kiosk").arg("--port").arg(port.to_string()).spawn().unwrap();
}

#[test]
fn fields() {
    let kiosk = Kiosk::at(address_of(1)); // expect: hardcoded-port
    kiosk.open();
    let _closed = Kiosk::at("127.0.0.1:7603"); // quiet: it is never opened
}

#[test]
fn counted() {
    let first = 7700; // expect: hardcoded-port
    for floor in 0..3 {
        run_server(first + floor); // quiet: reported at the base
    }
}
