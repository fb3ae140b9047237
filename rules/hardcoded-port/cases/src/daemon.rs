use std::net::TcpListener;
use std::process::{Child, Command};

pub struct Options {
    pub port: u16,
}

pub fn start(options: Options) -> TcpListener {
    TcpListener::bind(("127.0.0.1", options.port)).unwrap()
}

pub fn launch(port: &str) -> Child {
    Command::new("daemon").arg("--port").arg(port).spawn().unwrap()
}

pub fn serve(address: &str) -> Vec<String> {
    vec![address.to_owned()]
}
