#pragma once

#include <sys/socket.h>

#include <chrono>
#include <vector>

#include "distribute/tasks.h"

// Looking after the sockets of TensorFlow's servers. No data goes through these functions.
namespace tenrill::distribute {

using SocketAddresses = std::vector<sockaddr_storage>;

/// IPv4 comes first. Empty if the host is unknown.
SocketAddresses resolve(const Address& address);

/// The `errno` that listening there would give, or 0.
int why_not_listen(const sockaddr_storage& address);

/// Whether a connection is accepted in time.
bool accepts_connections(const Address& address, std::chrono::milliseconds timeout);

/// Whether its machine answers in time that nothing listens there.
bool refuses_connections(const Address& address, std::chrono::milliseconds timeout);

/// Whether only this machine can reach it.
bool is_loopback(const sockaddr_storage& address);

/// Ends this process's connections to there, which fails the calls that wait on them.
void cut_connections(const SocketAddresses& peer);

/// Makes this process's sockets on that port stop listening.
void stop_listening(int port);

}  // namespace tenrill::distribute
