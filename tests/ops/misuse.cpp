// Each entry again, with its cases' arguments made wrong.

#include <tenrill/autodiff/tape.h>
#include <tenrill/graph/graph.h>
#include <tenrill/graph/scope.h>
#include <tenrill/graph/session.h>

#include <limits>
#include <set>

#include "ops/case_file.h"
#include "support/support.h"
#include "support/trials.h"

namespace cases {
namespace {

using Change = std::function<void(Call&)>;

bool has_gradient(const tr::Tensor& x) {
  return x.defined() && (x.dtype() == tr::DType::float32 || x.dtype() == tr::DType::float64);
}

void run_and_differentiate(const Entry& entry, const Call& call) {
  tr::GradientTape tape;
  std::vector<tr::Tensor> sources;
  std::ranges::copy_if(call.inputs, std::back_inserter(sources), has_gradient);
  for (const tr::Tensor& x : sources) tape.watch(x);
  std::vector<tr::Tensor> targets = entry.call(call).tensors;
  std::erase_if(targets, std::not_fn(has_gradient));
  if (!sources.empty() && !targets.empty()) static_cast<void>(tape.gradient(targets, sources));
}

// A graph can be given huge shapes that are not empty.
void add_to_graph(const Entry& entry, Call call) {
  const tr::Graph graph;
  const tr::GraphScope scope(graph);
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    if (call.is_number[i]) continue;
    std::vector sizes(call[i].shape().begin(), call[i].shape().end());
    if (std::ranges::any_of(sizes, [](std::int64_t size) { return size > 100'000; }))
      std::ranges::replace(sizes, 0, 2);
    call.inputs[i] = graph.placeholder(call[i].dtype(), sizes);
  }
  entry.call(call);
}

// Here nothing can be checked before the kernel has its inputs.
void run_with_unknown_sizes(const Entry& entry, Call call) {
  const tr::Graph graph;
  std::vector<tr::Feed> feeds;
  std::vector<tr::Endpoint> fetches;
  {
    const tr::GraphScope scope(graph);
    for (std::size_t i = 0; i < call.inputs.size(); ++i) {
      if (call.is_number[i]) continue;
      const tr::Tensor value = call[i];
      call.inputs[i] =
          graph.placeholder(value.dtype(), std::vector(value.rank(), tr::Shape::unknown));
      feeds.push_back({call[i], value});
    }
    for (const tr::Tensor& result : entry.call(call).tensors) fetches.emplace_back(result);
  }
  static_cast<void>(tr::Session(graph).run(feeds, fetches));
}

class Misuses {
 public:
  void add(const Entry& entry, const Case& given) {
    entry_ = &entry;
    given_ = &given;
    // One case is enough for each set of ranks, and for each parameter.
    std::string ranks = given.name;
    for (std::size_t i = 0; i < given.call.inputs.size(); ++i)
      ranks += given.call.is_number[i] ? "n" : std::to_string(given.call[i].rank());
    if (seen_.insert(ranks).second && ++cases_of_[given.name] <= 2) add_inputs();
    for (const auto& [name, value] : given.call.parameters) {
      if (seen_.insert(given.name + " " + name).second) add_parameter(name, value);
    }
  }

  std::vector<support::Trial> trials;

 private:
  void add_trial(const std::string& what, const Change& change, bool is_a_size = false) {
    std::string title = given_->name + "(";
    for (const tr::Tensor& x : given_->call.inputs) title += to_string(x.shape());
    title += ") with " + what;
    const auto changed = [given = given_, change] {
      Call call = given->call;
      change(call);
      return call;
    };
    trials.push_back(
        {title, [entry = entry_, changed] { run_and_differentiate(*entry, changed()); }});
    trials.push_back(
        {title + " in a graph", [entry = entry_, changed] { add_to_graph(*entry, changed()); }});
    if (!is_a_size) return;
    trials.push_back({title + " in a session",
                      [entry = entry_, changed] { run_with_unknown_sizes(*entry, changed()); }});
  }

  void add_inputs() {
    const std::size_t count = given_->call.inputs.size();
    // The last turn changes all of them, so that they still match.
    for (std::size_t which = 0; which < count + (count > 1 ? 1 : 0); ++which) {
      for (const support::WrongInput& wrong : support::wrong_inputs()) {
        add_trial((which < count ? "input " + std::to_string(which) : "all") + " " + wrong.title,
                  [which, count, &wrong](Call& call) {
                    for (std::size_t i = 0; i < count; ++i) {
                      if ((i == which || which == count) && !call.is_number[i])
                        call.inputs[i] = wrong.of(call[i]);
                    }
                  },
                  wrong.changes_one_size);
      }
    }
  }

  template <class T>
  void add_values(const std::string& name, const tr::Tensor& usual, const std::vector<T>& wrong) {
    for (const T value : wrong) {
      // Each element in turn, and then all.
      const std::size_t count = usual.size();
      for (std::size_t which = count > 4 || count == 1 ? count : 0; which <= count; ++which) {
        std::vector<T> values = usual.to_vector<T>();
        which < count ? void(values[which] = value) : void(std::ranges::fill(values, value));
        add_trial(name + "[" + std::to_string(which) + "] = " + std::to_string(value),
                  [name, values, shape = usual.shape()](Call& call) {
                    call.parameters.at(name) = tr::Tensor::copy(values, shape);
                  });
      }
    }
  }

  void add_parameter(const std::string& name, const tr::Tensor& usual) {
    using Real = std::numeric_limits<double>;
    if (usual.dtype() == tr::DType::int64) {
      add_values(name, usual,
                 name == "dtype" ? std::vector<std::int64_t>{0, 4, 7, 8, 10, 11, 19, 20, 21, 29, 99}
                                 : support::wrong_integers());
    } else if (usual.dtype() == tr::DType::float64) {
      add_values<double>(name, usual, {0, -1, 1e30, Real::infinity(), Real::quiet_NaN()});
    }
  }

  const Entry* entry_ = nullptr;
  const Case* given_ = nullptr;
  std::set<std::string> seen_;
  std::map<std::string, int> cases_of_;
};

}  // namespace

void misuse(const std::string& family, const std::vector<Entry>& table) {
  const std::vector<Case> all = read_cases(support::reference_path("ops_" + family + "/cases.bin"));
  Misuses misuses;
  for (const Case& given : all) {
    const auto entry = std::ranges::find(table, given.name, &Entry::name);
    if (!given.raises && entry != table.end()) misuses.add(*entry, given);
  }
  support::expect_no_crash(misuses.trials);
}

}  // namespace cases
