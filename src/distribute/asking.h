#pragma once

#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "distribute/tasks.h"

// Calls that a silent peer can block for good. Each gets a thread, which is left to itself.
namespace tenrill::distribute {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::milliseconds;

/// `call` must own what it uses.
template <class Call>
auto start_apart(Call call) {
  std::packaged_task<decltype(call())()> task(std::move(call));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

/// The tasks for which `is_well(task)` is false, or takes longer than that.
template <class Question>
std::vector<Task> those_not(const std::vector<Task>& tasks, Duration time,
                            const Question& is_well) {
  const Clock::time_point deadline = Clock::now() + time;
  std::vector<std::future<bool>> answers;
  answers.reserve(tasks.size());
  for (const Task& task : tasks) answers.push_back(start_apart([=] { return is_well(task); }));
  std::vector<Task> unwell;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (answers[i].wait_until(deadline) != std::future_status::ready || !answers[i].get())
      unwell.push_back(tasks[i]);
  }
  return unwell;
}

}  // namespace tenrill::distribute
