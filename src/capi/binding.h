#pragma once

#include <sys/socket.h>

// TensorFlow's servers listen on every interface, whatever address they are given. So the runtime
// is opened with a `bind` of ours in place of the system's, which can narrow that.
namespace tenrill::capi {

/// The runtime's `bind`.
int narrowing_bind(int socket, const sockaddr* address, socklen_t size);

/// Says that the runtime was opened with it.
void note_bind_is_replaced();
/// Whether it was. Under a sanitizer it cannot be.
bool is_bind_replaced();

/// From now on, the runtime's sockets for this port on every interface get this address instead.
/// It can be called once.
void narrow_binds_to(const sockaddr_storage& address);
/// Whether that has happened to one.
bool was_bind_narrowed();

}  // namespace tenrill::capi
