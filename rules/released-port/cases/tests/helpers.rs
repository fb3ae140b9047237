use std::net::TcpListener;

fn listener() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").unwrap() // quiet: it is handed on open
}

fn spare_port() -> u16 {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&"127.0.0.1:0".parse().unwrap()).unwrap(); // expect: released-port
    socket.listen(1).unwrap();
    let listener = TcpListener::from(socket);
    listener.local_addr().unwrap().port()
}

fn port_of(listener: &TcpListener) -> u16 {
    listener.local_addr().unwrap().port() // quiet: its owner keeps it
}

#[test]
fn through_helpers() {
    shop::serve_on(spare_port()); // expect: released-port
    shop::serve_on(portpicker::pick_unused_port().unwrap()); // expect: released-port
    let kept = listener(); // quiet: it stays open
    shop::call(port_of(&kept)); // quiet: the port is still reserved
    let given_back = listener(); // expect: released-port
    let address = given_back.local_addr().unwrap();
    drop(given_back);
    shop::serve_at(address);
}

#[test]
#[ignore]
fn by_hand() {
    shop::serve_on(spare_port()); // quiet: an ordinary run leaves it out
}

#[test]
fn is_refused() {
    assert!(shop::call(spare_port()).is_err()); // quiet: nothing is meant to listen there
}
