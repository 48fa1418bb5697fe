#pragma once

#include <barrier>
#include <functional>
#include <thread>
#include <vector>

namespace tenrill::distribute {

/// A thread for each replica but the first. They last, since a thread keeps the ops that it has set
/// up.
class ReplicaThreads {
 public:
  explicit ReplicaThreads(std::size_t replicas);
  ReplicaThreads(const ReplicaThreads&) = delete;
  ReplicaThreads& operator=(const ReplicaThreads&) = delete;
  ~ReplicaThreads();

  /// Calls `work(slot)` for all at once, and waits. It must not throw.
  void run(const std::function<void(std::size_t)>& work);

 private:
  std::barrier<> meeting_;
  const std::function<void(std::size_t)>* work_ = nullptr;
  std::vector<std::jthread> threads_;
};

}  // namespace tenrill::distribute
