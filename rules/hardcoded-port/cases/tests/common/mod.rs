use std::net::TcpListener;

pub const ADMIN_PORT: u16 = 4270;

pub fn listen_on(port: u16) -> TcpListener {
    TcpListener::bind(("127.0.0.1", port)).unwrap() // quiet: the caller supplies the port
}
