mod common;

use std::net::{SocketAddr, TcpListener, TcpStream};

use tokio::net::TcpListener as AsyncListener;

#[test]
fn binds_an_address_string() {
    TcpListener::bind("127.0.0.1:4280").unwrap(); // expect: hardcoded-port
}

#[tokio::test]
async fn formats_an_imported_constant() {
    AsyncListener::bind(format!("127.0.0.1:{}", common::ADMIN_PORT)).await.unwrap(); // expect: hardcoded-port
}

#[test]
fn passes_a_port_to_a_helper() {
    common::listen_on(4290); // expect: hardcoded-port
}

#[test]
fn lets_the_system_choose() {
    let listener = TcpListener::bind("[::1]:0").unwrap(); // quiet: port 0
    TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    common::listen_on(0); // quiet: port 0 through a helper
}

#[test]
fn only_mentions_a_port() {
    let address: SocketAddr = "127.0.0.1:4280".parse().unwrap(); // quiet: only data
    assert_eq!(address.port(), 4280);
    assert!(TcpStream::connect("127.0.0.1:1").is_err()); // quiet: only dialled
}

#[tokio::test]
async fn binds_in_a_simulated_network() {
    turmoil::net::TcpListener::bind("0.0.0.0:4280").await.unwrap(); // quiet: in memory
}
