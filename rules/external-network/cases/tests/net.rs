use std::net::TcpStream;

#[test]
fn works() {
    TcpStream::connect("example.com:80").unwrap(); // expect: external-network
    TcpStream::connect("192.0.2.1:80").unwrap(); // quiet: a reserved address
}

#[test]
fn names_the_peer() {
    connector().connect("prices.example.com", local_socket()).unwrap(); // quiet: only a name for TLS
}
