//! A UDP socket on the loopback interface that delays, reorders and drops what it sends.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket};

pub struct Link {
    socket: UdpSocket,
    /// Packets, and when to send them.
    held: Vec<(Instant, Vec<u8>)>,
    delay: Duration,
    loss_percent: u8,
    dice: fastrand::Rng,
}

impl Link {
    /// Binds a free port. Packets are held for between a half and one and a half of `delay`.
    pub fn bind(delay: Duration, loss_percent: u8) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, held: Vec::new(), delay, loss_percent, dice: fastrand::Rng::new() })
    }

    pub fn port(&self) -> io::Result<u16> {
        Ok(self.socket.local_addr()?.port())
    }

    /// Talks to this port, and to nothing else, from now on.
    pub fn connect(&self, port: u16) -> io::Result<SocketAddr> {
        self.socket.connect((Ipv4Addr::LOCALHOST, port))?;
        self.socket.peer_addr()
    }
}

impl NonBlockingSocket<SocketAddr> for Link {
    fn send_to(&mut self, message: &Message, _: &SocketAddr) {
        if self.dice.u8(..100) >= self.loss_percent {
            let due = Instant::now() + self.delay.mul_f64(0.5 + self.dice.f64());
            self.held.push((due, postcard::to_stdvec(message).expect("messages are plain data")));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let now = Instant::now();
        for (_, packet) in self.held.extract_if(.., |(due, _)| *due <= now) {
            // A packet that cannot be sent is one more that is lost.
            _ = self.socket.send(&packet);
        }
        let (mut buffer, mut messages) = ([0; 4096], Vec::new());
        while let Ok((length, sender)) = self.socket.recv_from(&mut buffer) {
            messages.extend(postcard::from_bytes(&buffer[..length]).map(|m| (sender, m)));
        }
        messages
    }
}
