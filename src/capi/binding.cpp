#include "capi/binding.h"

#include <netinet/in.h>

#include <atomic>
#include <cerrno>
#include <cstring>

namespace tenrill::capi {
namespace {

constinit std::atomic<bool> bind_is_replaced{false};
constinit std::atomic<bool> bind_was_narrowed{false};
constinit std::atomic<const sockaddr_storage*> narrow_address{nullptr};

template <class Address>
Address address_as(const void* address) {
  Address copy{};
  std::memcpy(&copy, address, sizeof copy);
  return copy;
}

// The port, if the address is that of every interface; otherwise 0.
in_port_t wildcard_port(const sockaddr* address, socklen_t size) {
  if (size >= sizeof(sockaddr_in6) && address->sa_family == AF_INET6) {
    const auto six = address_as<sockaddr_in6>(address);
    const bool is_any = IN6_IS_ADDR_UNSPECIFIED(&six.sin6_addr) ||
                        (IN6_IS_ADDR_V4MAPPED(&six.sin6_addr) && six.sin6_addr.s6_addr32[3] == 0);
    return is_any ? six.sin6_port : 0;
  }
  if (size < sizeof(sockaddr_in) || address->sa_family != AF_INET) return 0;
  const auto four = address_as<sockaddr_in>(address);
  return four.sin_addr.s_addr == INADDR_ANY ? four.sin_port : 0;
}

int bind_as(int socket, const auto& address) {
  return ::bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

}  // namespace

int narrowing_bind(int socket, const sockaddr* address, socklen_t size) {
  const sockaddr_storage* wanted = narrow_address.load();
  // Both families keep the port in the same place.
  if (wanted == nullptr || wildcard_port(address, size) != address_as<sockaddr_in>(wanted).sin_port)
    return ::bind(socket, address, size);
  bind_was_narrowed = true;
  if (wanted->ss_family == address->sa_family) return bind_as(socket, *wanted);
  if (wanted->ss_family == AF_INET6) {
    errno = EAFNOSUPPORT;
    return -1;
  }
  // gRPC's socket is for both families, and takes an IPv4 address as ::ffff:a.b.c.d.
  auto mapped = address_as<sockaddr_in6>(address);
  mapped.sin6_addr = {};
  mapped.sin6_addr.s6_addr16[5] = 0xFFFF;
  mapped.sin6_addr.s6_addr32[3] = address_as<sockaddr_in>(wanted).sin_addr.s_addr;
  return bind_as(socket, mapped);
}

void note_bind_is_replaced() { bind_is_replaced = true; }

bool is_bind_replaced() { return bind_is_replaced; }

void narrow_binds_to(const sockaddr_storage& address) {
  narrow_address = new sockaddr_storage(address);
}

bool was_bind_narrowed() { return bind_was_narrowed; }

}  // namespace tenrill::capi
