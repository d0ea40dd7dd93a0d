//! Carries the messages over UDP, with renet for the channels and netcode for connections and encryption.
//!
//! In each tick, call a socket's `receive`, then the tick of the server or client, and then `send`.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use ecs::prelude::*;
//! use ecs_net::udp::ClientSocket;
//! use ecs_net::{Client, ClientId, Networking, protocol};
//!
//! protocol! { struct Net { components: [Name] } }
//! world! { struct Game { components: [Name], groups: [Networking] } }
//!
//! let (mut game, tick) = (Game::new(), Duration::from_millis(16));
//! let mut client = Client::<_, Net>::new(&game);
//! let mut socket = ClientSocket::connect_unsecure("127.0.0.1:5000".parse()?, ClientId(1))?;
//! while game.is_empty() {
//!     socket.receive(&mut client, tick);
//!     client.tick(&mut game, || ())?;
//!     socket.send(&mut client);
//!     std::thread::sleep(tick);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};

use ecs::Includes;
use renet::{ConnectionConfig, DefaultChannel, RenetClient, RenetServer, ServerEvent};
pub use renet_netcode::{ClientAuthentication, ConnectToken, ServerAuthentication};
use renet_netcode::{NetcodeClientTransport, NetcodeServerTransport, ServerConfig};

use crate::{Channel, Client, ClientId, ClientOf, Networking, Server, ServerOf};

/// The `protocol_id` of every connect token. Protocols are compared once the connection stands.
pub const PROTOCOL_ID: u64 = u64::from_be_bytes(*b"ecs-net1");

/// How long a dropped client has to hear why, and a new one to say which protocol it has.
const GRACE: Duration = Duration::from_secs(3);

fn number(channel: Channel) -> u8 {
    match channel {
        Channel::Reliable => DefaultChannel::ReliableOrdered.into(),
        Channel::Unreliable => DefaultChannel::Unreliable.into(),
    }
}

fn config() -> ConnectionConfig {
    // The server keeps to its own budget.
    ConnectionConfig { available_bytes_per_tick: 1 << 20, ..ConnectionConfig::default() }
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// A server's socket.
#[derive(Debug)]
pub struct ServerSocket {
    address: SocketAddr,
    connections: RenetServer,
    transport: NetcodeServerTransport,
    /// For how long each connection has been without a client that has joined.
    idle: BTreeMap<u64, Duration>,
}

impl ServerSocket {
    /// Listens at an address, which with secure authentication must be the one in the tokens.
    ///
    /// # Errors
    ///
    /// If the socket cannot be opened, or `max_clients` is above 1,024.
    pub fn bind(
        address: SocketAddr,
        max_clients: usize,
        authentication: ServerAuthentication,
    ) -> io::Result<Self> {
        if max_clients > 1024 {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "a server has at most 1,024 clients",
            ));
        }
        let socket = UdpSocket::bind(address)?;
        let address = socket.local_addr()?;
        let settings = ServerConfig {
            current_time: now(),
            max_clients,
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![address],
            authentication,
        };
        let transport = NetcodeServerTransport::new(settings, socket)?;
        Ok(Self {
            address,
            connections: RenetServer::new(config()),
            transport,
            idle: BTreeMap::new(),
        })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Tells the server of connections and messages. `elapsed` is the time since the last call.
    ///
    /// # Errors
    ///
    /// If the socket fails.
    pub fn receive<W: Includes<Networking>, P: ServerOf<W>>(
        &mut self,
        server: &mut Server<W, P>,
        elapsed: Duration,
    ) -> io::Result<()> {
        self.connections.update(elapsed);
        self.transport.update(elapsed, &mut self.connections).map_err(io::Error::other)?;
        while let Some(event) = self.connections.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => server.connect(ClientId(client_id)),
                ServerEvent::ClientDisconnected { client_id, reason } => {
                    self.idle.remove(&client_id);
                    server.disconnect(ClientId(client_id), &reason.to_string());
                }
            }
        }
        let joined = Vec::from_iter(server.clients());
        for client in self.connections.clients_id() {
            for channel in [Channel::Reliable, Channel::Unreliable] {
                while let Some(message) = self.connections.receive_message(client, number(channel))
                {
                    server.receive(ClientId(client), &message);
                }
            }
            let idle = self.idle.entry(client).or_default();
            *idle = if joined.binary_search(&ClientId(client)).is_ok() {
                Duration::ZERO
            } else {
                // A stall of the server is not the client's doing.
                *idle + elapsed.min(GRACE / 10)
            };
            if *idle > GRACE {
                self.connections.disconnect(client);
            }
        }
        Ok(())
    }

    /// Sends the server's messages.
    pub fn send<W: Includes<Networking>, P: ServerOf<W>>(&mut self, server: &mut Server<W, P>) {
        server.flush(|client, channel, message| {
            self.connections.send_message(client.0, number(channel), message.to_vec())
        });
        self.transport.send_packets(&mut self.connections);
    }
}

impl Drop for ServerSocket {
    fn drop(&mut self) {
        self.transport.disconnect_all(&mut self.connections);
    }
}

/// A client's socket.
#[derive(Debug)]
pub struct ClientSocket {
    connection: RenetClient,
    transport: NetcodeClientTransport,
}

impl ClientSocket {
    /// Starts to connect, by a token from the game's own login service.
    ///
    /// # Errors
    ///
    /// If the socket cannot be opened.
    pub fn connect(authentication: ClientAuthentication) -> io::Result<Self> {
        let server = match &authentication {
            ClientAuthentication::Secure { connect_token } => connect_token.server_addresses[0],
            ClientAuthentication::Unsecure { server_addr, .. } => Some(*server_addr),
        };
        let socket = match server {
            Some(SocketAddr::V6(_)) => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0))?,
            _ => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?,
        };
        let transport =
            NetcodeClientTransport::new(now(), authentication, socket).map_err(io::Error::other)?;
        Ok(Self { connection: RenetClient::new(config()), transport })
    }

    /// Starts to connect to a server that lets anyone in, under any id.
    ///
    /// # Errors
    ///
    /// If the socket cannot be opened.
    pub fn connect_unsecure(server: SocketAddr, id: ClientId) -> io::Result<Self> {
        Self::connect(ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL_ID,
            client_id: id.0,
            server_addr: server,
            user_data: None,
        })
    }

    /// Tells the client of messages, and of the connection's end. `elapsed` is the time since the last call.
    pub fn receive<W: Includes<Networking>, P: ClientOf<W>>(
        &mut self,
        client: &mut Client<W, P>,
        elapsed: Duration,
    ) {
        self.connection.update(elapsed);
        let outcome = self.transport.update(elapsed, &mut self.connection);
        for channel in [Channel::Reliable, Channel::Unreliable] {
            while let Some(message) = self.connection.receive_message(number(channel)) {
                client.receive(&message);
            }
        }
        if let Err(error) = outcome {
            client.disconnect(&error.to_string());
        }
    }

    /// Sends the client's messages.
    pub fn send<W: Includes<Networking>, P: ClientOf<W>>(&mut self, client: &mut Client<W, P>) {
        if self.connection.is_connected() {
            client.flush(|channel, message| {
                self.connection.send_message(number(channel), message.to_vec())
            });
            if let Err(error) = self.transport.send_packets(&mut self.connection) {
                client.disconnect(&error.to_string());
            }
        }
    }
}

impl Drop for ClientSocket {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}
