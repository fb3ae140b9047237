use std::net::TcpListener;

use example::Server;

fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap(); // expect: released-port
    listener.local_addr().unwrap().port()
}

#[test]
fn starts() {
    assert!(Server::on_port(free_port()).is_ok()); // expect: released-port
}
