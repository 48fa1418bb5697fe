#pragma once

#include <tenrill/distribute/cluster.h>

#include <string>
#include <vector>

namespace tenrill::distribute {

/// Where a task listens.
struct Address {
  std::string host;  ///< An IPv6 address is without its brackets.
  int port = 0;
};

/// Throws unless the text is "host:port".
Address parse_address(std::string_view text);

/// One process of a cluster.
struct Task {
  std::string job;
  int index = 0;
  std::string address;

  /// As TensorFlow names it: "/job:worker/replica:0/task:1".
  [[nodiscard]] std::string name() const;
  /// As messages name it: "/job:worker/task:1 (host:port)".
  [[nodiscard]] std::string title() const;
};

/// A cluster that has been checked.
struct Tasks {
  /// Throws for a bad name or address, or if this process is not in it.
  explicit Tasks(const Cluster& cluster);

  [[nodiscard]] const Task& own() const { return all[own_position]; }
  [[nodiscard]] std::vector<Task> others() const;

  std::vector<Task> all;  ///< By job and then by index, so that a chief comes before the workers.
  std::size_t own_position = 0;
};

/// Their titles, between commas. A long list is cut short.
std::string titles_of(const std::vector<Task>& tasks);

}  // namespace tenrill::distribute
