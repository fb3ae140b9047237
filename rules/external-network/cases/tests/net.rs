use std::net::TcpStream;

#[test]
fn works() {
    TcpStream::connect("example.com:80").unwrap(); // expect: external-network
    TcpStream::connect("192.0.2.1:80").unwrap(); // quiet: a reserved address
}
