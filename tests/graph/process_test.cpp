// Eager ops and sessions in a process that forks or exits.

#include <sys/wait.h>
#include <unistd.h>

#include "graph/helpers.h"

namespace {

using support::op;

struct Negation {
  tr::Graph graph;
  tr::Tensor x = graph.placeholder(tr::DType::int32, {}, "x");
  tr::Tensor y = graph.add("Neg", {x}).output();
  tr::Function function = tr::Function::from_graph("negate", {x}, {y});
  tr::Session session{graph};
  tr::PartialRun steps = session.partial_run({x}, {y});
  tr::Tensor one = tr::tensor(1);

  // Negates 1 as an op, as a function and in the session.
  [[nodiscard]] int three_times() const {
    return session.run({{x, function({op("Neg", {one})})[0]}}, {y})[0].item<int>();
  }
};

TEST(Fork, AChildIsRefusedOpsAndSessionsInsteadOfHanging) {
  auto parent = std::make_unique<Negation>();
  ASSERT_EQ(parent->three_times(), -1);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    const Negation& n = *parent;
    const std::vector<std::function<void()>> calls{
        [&] { op("Neg", {n.one}); },
        [&] { n.function({n.one}); },
        [&] { n.session.run({{n.x, n.one}}, {n.y}); },
        [&] { n.steps.run({{n.x, n.one}}, {n.y}); },
        [&] { static_cast<void>(n.session.partial_run({n.x}, {n.y})); },
        [&] { const tr::Session another(n.graph); }};
    // A bit for each call that was not refused.
    int accepted = 0;
    for (const auto& call : calls) {
      accepted = (2 * accepted) + (support::fails(call, {"forked"}) ? 0 : 1);
    }
    parent.reset();
    _exit(accepted);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(parent->three_times(), -1);
}

// Made before the runtime loads, so the runtime's own static objects would be destroyed first.
struct CalledAtExit {
  std::optional<Negation> negation;

  ~CalledAtExit() {
    if (!negation) return;
    try {
      std::fprintf(stderr, "at exit: %d", negation->three_times());
    } catch (const tr::Error& error) {
      std::fputs(error.what(), stderr);
    }
  }
} called_at_exit;

TEST(Exit, OpsAndSessionsWorkInAStaticDestructor) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "under a sanitizer, the runtime is torn down at exit";
#endif
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [] {
    // So that this thread has its own state, which is gone by the time that statics are destroyed.
    op("Neg", {called_at_exit.negation.emplace().one});
    std::exit(0);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "at exit: -1");
}

}  // namespace
