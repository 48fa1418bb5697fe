#include "distribute/threads.h"

namespace tenrill::distribute {

ReplicaThreads::ReplicaThreads(std::size_t replicas)
    : meeting_(static_cast<std::ptrdiff_t>(replicas)) {
  for (std::size_t slot = 1; slot < replicas; ++slot) {
    threads_.emplace_back([this, slot] {
      for (meeting_.arrive_and_wait(); work_ != nullptr; meeting_.arrive_and_wait()) {
        (*work_)(slot);
        meeting_.arrive_and_wait();
      }
    });
  }
}

ReplicaThreads::~ReplicaThreads() {
  work_ = nullptr;
  meeting_.arrive_and_wait();
}

void ReplicaThreads::run(const std::function<void(std::size_t)>& work) {
  work_ = &work;
  meeting_.arrive_and_wait();
  work(0);
  meeting_.arrive_and_wait();
}

}  // namespace tenrill::distribute
