#include "support/support.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

// Tests ask for impossible allocations and expect an Error, as without the sanitizer.
// g++ 12's leak check crashes on its own record of a dlopened library's thread-local storage.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() {
  return "allocator_may_return_null=1:intercept_tls_get_addr=0";
}

namespace support {
namespace {

namespace fs = std::filesystem;

template <class T>
testing::AssertionResult close(const tr::Tensor& actual, const tr::Tensor& expected,
                               double tolerance) {
  const auto got = actual.view<T>();
  const auto wanted = expected.view<T>();
  for (std::size_t i = 0; i < got.size(); ++i) {
    const double a = got[i];
    const double b = wanted[i];
    const bool near = std::isfinite(b) && std::abs(a - b) <= tolerance * (1 + std::abs(b));
    if (!near && a != b && !(std::isnan(a) && std::isnan(b))) {
      return testing::AssertionFailure() << "element " << i << " is " << a << ", not " << b;
    }
  }
  return testing::AssertionSuccess();
}

template <class View>
testing::AssertionResult identical(const View& actual, const View& expected) {
  const auto first = std::ranges::mismatch(actual, expected).in1;
  if (first == actual.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "they differ at position " << first - actual.begin();
}

}  // namespace

fs::path reference_path(const std::string& name) { return fs::path(TENRILL_REFERENCE_DIR) / name; }

fs::path source_path(const std::string& name) { return fs::path(TENRILL_SOURCE_DIR) / name; }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

TempDir::TempDir() {
  std::string name = (fs::temp_directory_path() / "tenrill-test-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

testing::AssertionResult fails(const std::function<void()>& work,
                               std::initializer_list<std::string_view> parts) {
  try {
    work();
  } catch (const tr::Error& error) {
    const std::string_view message = error.what();
    for (const std::string_view part : parts) {
      if (message.find(part) == std::string_view::npos) {
        return testing::AssertionFailure() << "no <" << part << "> in: " << message;
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

tr::ErrorCode error_code(const std::function<void()>& work) {
  try {
    work();
  } catch (const tr::Error& error) {
    return error.code();
  }
  throw std::runtime_error("no tr::Error was thrown");
}

testing::AssertionResult same(const tr::Tensor& actual, const tr::Tensor& expected,
                              double tolerance) {
  if (actual.dtype() != expected.dtype() || actual.shape() != expected.shape()) {
    return testing::AssertionFailure() << "it is " << actual.dtype() << actual.shape() << ", not "
                                       << expected.dtype() << expected.shape();
  }
  switch (actual.dtype()) {
    case tr::DType::float32:
      return close<float>(actual, expected, tolerance);
    case tr::DType::float64:
      return close<double>(actual, expected, tolerance);
    case tr::DType::string:
      return identical(actual.strings(), expected.strings());
    default:
      return identical(actual.bytes(), expected.bytes());
  }
}

testing::AssertionResult same(const tr::TensorMap& actual, const tr::TensorMap& expected,
                              double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " tensors, not " << expected.size();
  }
  for (const auto& [name, tensor] : expected) {
    testing::AssertionResult result = same(actual.at(name), tensor, tolerance);
    if (!result) return result << " (\"" << name << "\")";
  }
  return testing::AssertionSuccess();
}

}  // namespace support
