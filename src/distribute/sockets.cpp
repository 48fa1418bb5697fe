#include "distribute/sockets.h"

#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>

#include "io/descriptor.h"

namespace tenrill::distribute {
namespace {

const sockaddr* as_address(const sockaddr_storage& address) {
  return reinterpret_cast<const sockaddr*>(&address);
}

// In digits, and with an IPv4 address the same from a socket of either family.
std::pair<std::string, int> host_and_port(const sockaddr_storage& address) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(as_address(address), sizeof address, host.data(), host.size(), port.data(),
              port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  std::string_view digits = host.data();
  constexpr std::string_view mapped = "::ffff:";
  if (digits.starts_with(mapped)) digits.remove_prefix(mapped.size());
  return {std::string(digits), std::atoi(port.data())};
}

int why_not_connect(const sockaddr_storage& address, std::chrono::milliseconds timeout) {
  const io::Descriptor trial(
      socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (::connect(trial.get(), as_address(address), sizeof address) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  pollfd waiting{trial.get(), POLLOUT, 0};
  int error = ETIMEDOUT;
  socklen_t size = sizeof error;
  if (poll(&waiting, 1, static_cast<int>(timeout.count())) == 1)
    getsockopt(trial.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

// `get_address` is getsockname or getpeername.
void shut_down_sockets(const auto& get_address, const auto& is_meant) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    // A copy, since the owner can close the number and another file can get it.
    const io::Descriptor socket(dup(std::atoi(entry.path().filename().c_str())));
    sockaddr_storage address{};
    socklen_t size = sizeof address;
    if (socket && get_address(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
        (address.ss_family == AF_INET || address.ss_family == AF_INET6) &&
        is_meant(host_and_port(address))) {
      shutdown(socket.get(), SHUT_RDWR);
    }
  }
}

}  // namespace

SocketAddresses resolve(const Address& address) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &wanted, &list) != 0)
    return {};
  SocketAddresses found;
  for (const addrinfo* each = list; each != nullptr; each = each->ai_next)
    std::memcpy(&found.emplace_back(), each->ai_addr, each->ai_addrlen);
  freeaddrinfo(list);
  std::ranges::stable_sort(found, {}, &sockaddr_storage::ss_family);
  return found;
}

int why_not_listen(const sockaddr_storage& address) {
  const io::Descriptor trial(socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const int yes = 1;
  const bool works = trial &&
                     setsockopt(trial.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
                     bind(trial.get(), as_address(address), sizeof address) == 0;
  return works ? 0 : errno;
}

bool accepts_connections(const Address& address, std::chrono::milliseconds timeout) {
  return std::ranges::any_of(resolve(address), [&](const sockaddr_storage& each) {
    return why_not_connect(each, timeout) == 0;
  });
}

bool refuses_connections(const Address& address, std::chrono::milliseconds timeout) {
  std::vector<int> errors;
  for (const sockaddr_storage& each : resolve(address))
    errors.push_back(why_not_connect(each, timeout));
  return std::ranges::count(errors, ECONNREFUSED) > 0 &&
         std::ranges::count(errors, 0) + std::ranges::count(errors, ETIMEDOUT) == 0;
}

bool is_loopback(const sockaddr_storage& address) {
  const std::string host = host_and_port(address).first;
  return host.starts_with("127.") || host == "::1";
}

void cut_connections(const SocketAddresses& peer) {
  shut_down_sockets(getpeername, [&](const std::pair<std::string, int>& address) {
    return std::ranges::count(peer, address, host_and_port) > 0;
  });
}

void stop_listening(int port) {
  shut_down_sockets(getsockname, [&](const auto& address) { return address.second == port; });
}

}  // namespace tenrill::distribute
