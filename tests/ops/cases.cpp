#include "ops/cases.h"

#include <tenrill/core/print.h>
#include <tenrill/graph/session.h>

#include <cmath>
#include <complex>
#include <set>
#include <sstream>

#include "ops/case_file.h"
#include "ops/slopes.h"
#include "support/support.h"

namespace cases {
namespace {

using Tensors = std::vector<tr::Tensor>;

struct Job {
  const Case* given;
  const Entry* entry;
};

void report(const Case& given, const char* mode, const std::string& problem) {
  std::ostringstream call;
  for (const tr::Tensor& input : given.call.inputs) call << input.dtype() << input.shape() << ' ';
  for (const auto& [name, value] : given.call.parameters) call << name << '=' << value << ' ';
  ADD_FAILURE() << given.name << "( " << call.str() << ") " << mode << ": " << problem;
}

// Zero for the dtypes that must match exactly.
double usual_tolerance(tr::DType dtype) {
  switch (dtype) {
    case tr::DType::bfloat16:
      return 2e-2;
    case tr::DType::float16:
      return 3e-3;
    case tr::DType::float32:
    case tr::DType::complex64:
      return 1e-5;
    case tr::DType::float64:
    case tr::DType::complex128:
      return 1e-12;
    default:
      return 0;
  }
}

template <class T>
tr::Tensor widen(const tr::Tensor& x) {
  const auto view = x.view<T>();
  return tr::Tensor::copy(std::vector<double>(view.begin(), view.end()), x.shape());
}

// In a dtype that support::same compares with a tolerance.
tr::Tensor comparable(const tr::Tensor& x) {
  switch (x.dtype()) {
    case tr::DType::bfloat16:
      return widen<tr::bfloat16>(x);
    case tr::DType::float16:
      return widen<tr::half>(x);
    case tr::DType::complex64:
      return x.bitcast(tr::DType::float32);
    case tr::DType::complex128:
      return x.bitcast(tr::DType::float64);
    default:
      return x;
  }
}

void compare(const Case& given, const char* mode, const Tensors& results) {
  if (given.raises) return report(given, mode, "nothing was thrown");
  if (results.size() != given.expected.size()) {
    return report(given, mode, "it has " + std::to_string(results.size()) + " results");
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    const tr::Tensor& got = results[i];
    const tr::Tensor& wanted = given.expected[i];
    const double tolerance =
        given.tolerance < 0 ? usual_tolerance(wanted.dtype()) : given.tolerance;
    const testing::AssertionResult same =
        got.dtype() == wanted.dtype() && got.shape() == wanted.shape()
            ? support::same(comparable(got), comparable(wanted), tolerance)
            : support::same(got, wanted);
    if (!same) report(given, mode, "result " + std::to_string(i) + ": " + same.message());
  }
}

void run_eagerly(const Job& job) {
  const Case& given = *job.given;
  Tensors results;
  try {
    results = job.entry->call(given.call).tensors;
  } catch (const tr::Error& error) {
    const std::string message = error.what();
    if (!given.raises || message.find(given.message) == std::string::npos) {
      report(given, "eagerly", message + (given.raises ? " lacks: " + given.message : ""));
    }
    return;
  }
  compare(given, "eagerly", results);
}

// Cases in one graph. A session takes longer to prepare a run than to make it, so they share one.
class Batch {
 public:
  explicit Batch(bool static_shapes) : static_shapes_(static_shapes) {}

  [[nodiscard]] std::size_t size() const { return built_.size(); }

  void add(const Job& job) {
    const Case& given = *job.given;
    const bool lacks_shape = given.needs_shape && !static_shapes_;
    Built built{&given};
    Call call = given.call;
    const tr::GraphScope scope(graph_);
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
      if (call.is_number[i]) continue;
      const tr::Tensor& value = given.call[i];
      const tr::Shape unknown(std::vector(value.rank(), tr::Shape::unknown));
      call.inputs[i] = graph_.placeholder(value.dtype(), static_shapes_ ? value.shape() : unknown);
      built.feeds.push_back({call[i], value});
    }
    try {
      built.results = job.entry->call(call).tensors;
    } catch (const tr::Error& error) {
      if (!given.raises && !lacks_shape) report(given, mode(), error.what());
      return;
    }
    if (lacks_shape) return report(given, mode(), "nothing was thrown");
    for (std::size_t i = 0; i < built.results.size(); ++i) {
      tr::Tensor& result = built.results[i];
      if (!result.is_symbolic()) result = graph_.constant(result);
      if (i < given.expected.size() &&
          !result.shape().is_compatible_with(given.expected[i].shape())) {
        report(given, mode(), "the inferred shape is " + to_string(result.shape()));
      }
    }
    built_.push_back(std::move(built));
  }

  void run() {
    if (!built_.empty()) run(tr::Session(graph_), built_);
    *this = Batch(static_shapes_);
  }

 private:
  struct Built {
    const Case* given;
    std::vector<tr::Feed> feeds;
    Tensors results;
  };

  [[nodiscard]] const char* mode() const {
    return static_shapes_ ? "with static shapes" : "with unknown sizes";
  }

  // If they fail together, each half is tried, to find the one at fault.
  void run(const tr::Session& session, std::span<const Built> group) const {
    std::vector<tr::Feed> feeds;
    std::vector<tr::Endpoint> fetches;
    for (const Built& built : group) {
      feeds.insert(feeds.end(), built.feeds.begin(), built.feeds.end());
      fetches.insert(fetches.end(), built.results.begin(), built.results.end());
    }
    Tensors values;
    try {
      if (!fetches.empty()) values = session.run(feeds, fetches);
    } catch (const tr::Error& error) {
      if (group.size() > 1) {
        run(session, group.first(group.size() / 2));
        run(session, group.subspan(group.size() / 2));
      } else if (!group[0].given->raises) {
        report(*group[0].given, mode(), error.what());
      }
      return;
    }
    auto next = values.begin();
    for (const Built& built : group) {
      const auto first = std::exchange(next, next + std::ssize(built.results));
      compare(*built.given, mode(), Tensors(first, next));
    }
  }

  bool static_shapes_;
  tr::Graph graph_;
  std::vector<Built> built_;
};

void run_in_graphs(const std::vector<Job>& jobs, bool static_shapes) {
  constexpr std::size_t batch_size = 32;
  Batch shared(static_shapes);
  Batch alone(static_shapes);  // an error ends the whole run
  for (const Job& job : jobs) {
    (job.given->raises ? alone : shared).add(job);
    if (alone.size() > 0) alone.run();
    if (shared.size() == batch_size) shared.run();
  }
  shared.run();
}

// The functions that a header declares outside classes and `detail`: those that start a line.
std::set<std::string> declared_functions(const std::string& header) {
  std::istringstream lines(
      support::read_file(support::source_path("include/tenrill/ops") / header));
  std::set<std::string> names;
  bool in_detail = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("namespace detail") != std::string::npos) in_detail = line.ends_with('{');
    const std::size_t open = line.find('(');
    if (in_detail || open == std::string::npos || line.find_first_of(" /#") == 0) continue;
    const std::size_t start = line.rfind(' ', open) + 1;
    if (start < open) names.insert(line.substr(start, open - start));
  }
  return names;
}

// "strings::split/limit" is a use of "split", and "operator//scalar" of "operator/".
std::string function_of(std::string name) {
  if (const std::size_t colon = name.rfind(':'); colon != std::string::npos) {
    name.erase(0, colon + 1);
  }
  return name.substr(0, name.find('/', name.starts_with("operator") ? sizeof "operator" : 0));
}

}  // namespace

void check(const std::string& family, std::initializer_list<const char*> headers,
           const std::vector<Entry>& table) {
  std::map<std::string, const Entry*> entries;
  std::set<std::string> functions;
  for (const Entry& entry : table) {
    EXPECT_TRUE(entries.emplace(entry.name, &entry).second) << entry.name << " has two entries";
    functions.insert(function_of(entry.name));
  }
  for (const char* header : headers) {
    for (const std::string& name : declared_functions(header)) {
      EXPECT_TRUE(functions.contains(name)) << header << ": " << name << " has no entry";
    }
  }

  const std::vector<Case> all = read_cases(support::reference_path("ops_" + family + "/cases.bin"));
  std::vector<Job> jobs;
  std::set<std::string> answered;
  for (const Case& given : all) {
    ASSERT_TRUE(entries.contains(given.name)) << given.name << " has no entry";
    jobs.push_back({&given, entries.at(given.name)});
    if (!given.raises) answered.insert(given.name);
  }
  for (const Entry& entry : table) {
    EXPECT_TRUE(answered.contains(entry.name)) << entry.name << " has no case with a result";
  }

  for (const Job& job : jobs) run_eagerly(job);
  run_in_graphs(jobs, true);
  run_in_graphs(jobs, false);
  int slopes = 0;
  for (const Job& job : jobs) {
    if (job.given->raises) continue;
    const SlopeCheck slope = check_slope(*job.entry, *job.given);
    if (!slope.problem.empty()) report(*job.given, "differentiated", slope.problem);
    slopes += slope.was_measured ? 1 : 0;
  }
  std::cout << family << ": " << all.size() << " cases of " << functions.size()
            << " functions, and " << slopes << " slopes\n";
}

}  // namespace cases
