//! Loopback ports that are bound and not listening. They refuse connections, and no other test can take them.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::TcpSocket;

fn reserve(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    socket.bind(address).map(|()| socket)
}

pub fn reserve_port() -> TcpSocket {
    reserve((Ipv4Addr::LOCALHOST, 0).into()).expect("a loopback port is free")
}

/// For a port whose listener has just been dropped. A process that is being started shares that for a moment.
pub async fn reserve_port_again(address: SocketAddr) -> TcpSocket {
    loop {
        match reserve(address) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => tokio::task::yield_now().await,
            reserved => return reserved.expect("a loopback port can be bound"),
        }
    }
}
