#include <tenrill/base/limits.h>
#include <tenrill/distribute/cluster.h>

#include <random>

#include "support/support.h"

namespace {

using testing::ElementsAre;
using tr::distribute::parse_tf_config;

std::string config(const std::string& cluster,
                   const std::string& task = R"({"type": "worker", "index": 0})") {
  return R"({"cluster": )" + cluster + R"(, "task": )" + task + "}";
}

TEST(TfConfig, IsReadAsPythonReadsIt) {
  const auto cluster = parse_tf_config(
      "\xEF\xBB\xBF{\r\n\"environment\": \"cloud\", \"task\": {\"index\": \"1\", \"type\": "
      "\"worker\"},"
      R"("cluster": {"chief": ["a.b-c:1"], "worker": {"1": "[::1]:3", "0": "10.0.0.1:65535"}}})");
  EXPECT_THAT(cluster.jobs.at("chief"), ElementsAre("a.b-c:1"));
  EXPECT_THAT(cluster.jobs.at("worker"), ElementsAre("10.0.0.1:65535", "[::1]:3"));
  EXPECT_EQ(cluster.job, "worker");
  EXPECT_EQ(cluster.task, 1);
}

TEST(TfConfig, NamesWhatIsWrong) {
  const std::string one = R"({"worker": ["a:1"]})";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{'cluster': {}}", "not JSON"},
      {"[]", "expected an object"},
      {R"({"task": {}})", R"(no "cluster")"},
      {R"({"cluster": )" + one + "}", R"(no "task")"},
      {config(R"({"worker": "a:1"})"), "a list of addresses"},
      {config(R"({"worker": [1]})"), "host:port"},
      {config(R"({"worker": ["a"]})"), R"("a" is not an address)"},
      {config(R"({"worker": ["a:65536"]})"), "not an address"},
      {config(R"({"worker": ["grpc://a:1"]})"), "not an address"},
      {config(R"({"worker": ["a:1", "a:1"]})"), "two tasks have the address a:1"},
      {config(R"({"worker": {"0": "a:1", "2": "a:2"}})"), "gap"},
      {config(R"({"worker": ["a:1"], "a/b": ["a:2"]})"), R"(named "a/b")"},
      {config(one, R"({"type": "chief", "index": 0})"), R"(job is "chief")"},
      {config(one, R"({"type": "worker", "index": 1})"), "index is 1"},
      {config(one, R"({"type": "worker", "index": -1})"), "from 0"},
      {config(one, R"({"type": "worker", "index": 0.5})"), "whole number"},
      {config(one, R"({"type": "worker"})"), R"(no "index")"},
      {std::string(100'000, '['), "nest"},
      {std::string(tr::limits::max_tf_config_bytes + 1, ' '), "bytes"}};
  for (const auto& each : cases)
    EXPECT_ERROR(parse_tf_config(each.first), "TF_CONFIG", each.second);
}

TEST(TfConfig, WithAByteChangedIsRefusedOrStillHoldsThisTask) {
  const std::string whole = config(R"({"chief": ["a:1"], "worker": {"0": "b:2", "1": "[::1]:3"}})");
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = whole;
    text[random() % text.size()] = static_cast<char>(random());
    try {
      const auto cluster = parse_tf_config(text);
      EXPECT_LT(cluster.task, std::ssize(cluster.jobs.at(cluster.job)));
      ++accepted;
    } catch (const tr::Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("TF_CONFIG"));
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
