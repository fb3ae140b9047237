pub mod daemon;

use std::io;
use std::net::TcpListener;

pub fn listen() -> io::Result<TcpListener> {
    TcpListener::bind("0.0.0.0:8080") // quiet: product code
}

#[cfg(test)]
mod tests {
    use std::net::{SocketAddr, UdpSocket};

    #[test]
    fn binds_a_socket_address() {
        UdpSocket::bind(SocketAddr::from(([127, 0, 0, 1], 4260))).unwrap(); // expect: hardcoded-port
    }

    #[test]
    fn binds_any_port() {
        UdpSocket::bind(SocketAddr::from(([127, 0, 0, 1], 0))).unwrap(); // quiet: port 0
    }
}
