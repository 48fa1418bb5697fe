#include "distribute/tasks.h"

#include <tenrill/base/limits.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/fail.h"

namespace tenrill::distribute {
namespace {

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_word_character(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

void check_job_name(const std::string& name) {
  if (name.empty() || !is_letter(name.front()) || !std::ranges::all_of(name, is_word_character))
    fail("a job is named \"{}\"; expected a letter, and then letters, digits and _", name);
  if (name == "localhost") fail("TensorFlow keeps the job name \"localhost\" for a lone process");
}

}  // namespace

Address parse_address(std::string_view text) {
  constexpr int last_port = 65535;
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const std::string_view digits = text.substr(colon == text.npos ? text.size() : colon + 1);
  const bool is_bracketed = host.starts_with('[') && host.ends_with(']');
  if (is_bracketed) host = host.substr(1, host.size() - 2);
  const auto fits_host = [&](char c) {
    return is_word_character(c) || c == '.' || c == '-' || (is_bracketed && (c == ':' || c == '%'));
  };
  int port = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), port).ptr;
  if (host.empty() || !std::ranges::all_of(host, fits_host) || end != digits.end() || port < 1 ||
      port > last_port) {
    fail("\"{}\" is not an address; expected host:port, with a port from 1 to {}", text, last_port);
  }
  return {std::string(host), port};
}

std::string Task::name() const { return fmt::format("/job:{}/replica:0/task:{}", job, index); }

std::string Task::title() const { return fmt::format("/job:{}/task:{} ({})", job, index, address); }

Tasks::Tasks(const Cluster& cluster) {
  const auto own_job = cluster.jobs.find(cluster.job);
  if (own_job == cluster.jobs.end())
    fail("this task's job is \"{}\", but the jobs are {}", cluster.job, quoted_list(cluster.jobs));
  if (cluster.task < 0 || cluster.task >= std::ssize(own_job->second)) {
    fail("this task's index is {}, but the job \"{}\" has {} tasks", cluster.task, cluster.job,
         own_job->second.size());
  }
  std::set<std::string_view> taken;
  for (const auto& [job, addresses] : cluster.jobs) {
    check_job_name(job);
    for (int index = 0; const std::string& address : addresses) {
      if (std::ssize(all) == limits::max_tasks) fail("it has over {} tasks", limits::max_tasks);
      with_context(fmt::format("task {} of \"{}\"", index, job), [&] { parse_address(address); });
      if (!taken.insert(address).second) fail("two tasks have the address {}", address);
      if (job == cluster.job && index == cluster.task) own_position = all.size();
      all.push_back({job, index++, address});
    }
  }
}

std::vector<Task> Tasks::others() const {
  std::vector<Task> rest = all;
  rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(own_position));
  return rest;
}

std::string titles_of(const std::vector<Task>& tasks) {
  constexpr std::size_t most = 8;
  std::string list;
  for (std::size_t i = 0; i < std::min(tasks.size(), most); ++i)
    list += (i > 0 ? ", " : "") + tasks[i].title();
  return tasks.size() > most ? fmt::format("{} and {} more", list, tasks.size() - most) : list;
}

}  // namespace tenrill::distribute
