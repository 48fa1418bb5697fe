#include <tenrill/data/idx.h>

#include "base/sizes.h"
#include "data/file_source.h"
#include "io/file_call.h"
#include "io/idx_file.h"

namespace tenrill::data {
namespace {

// Rows have one size, so they are only counted until they are taken.
class IdxRows : public FileRows {
 public:
  IdxRows(const std::filesystem::path& path, const TensorSpec& whole)
      : file_(path),
        row_{whole.dtype, row_shape(whole.shape)},
        row_bytes_(checked_byte_size(row_.dtype, row_.shape)),
        left_(whole.shape[0]) {
    if (file_.dtype() != whole.dtype || file_.shape() != whole.shape) {
      fail(ErrorCode::failed_precondition, "the file has changed from {} to {}",
           describe(whole.dtype, whole.shape), describe(file_.dtype(), file_.shape()));
    }
  }

  std::optional<std::size_t> gather() override {
    if (left_ == 0) {
      if (gathered_ == 0) file_.require_end();
      return std::nullopt;
    }
    --left_;
    ++gathered_;
    return row_bytes_;
  }

  Item take(std::size_t count) override {
    Tensor rows = file_.read(stacked({row_}, static_cast<std::int64_t>(count))[0].shape);
    gathered_ = 0;
    if (left_ == 0) file_.require_end();
    return rows;
  }

 private:
  io::IdxInput file_;
  TensorSpec row_;
  std::size_t row_bytes_;
  std::int64_t left_;
  std::size_t gathered_ = 0;
};

}  // namespace

Tensor load_idx(const std::filesystem::path& path) {
  return io::file_call("data::load_idx", path, [&] {
    io::IdxInput file(path);
    Tensor whole = file.read(file.shape());
    file.require_end();
    return whole;
  });
}

Dataset from_idx(const std::filesystem::path& path) {
  constexpr const char* call = "data::from_idx";
  require_files(call, path);
  const TensorSpec whole = io::file_call(call, path, [&] {
    const io::IdxInput file(path);
    if (file.shape().rank() == 0) fail("it holds a scalar, which has no rows. Use load_idx.");
    return TensorSpec{file.dtype(), file.shape()};
  });
  Stage stage;
  stage.spec = {{whole.dtype, row_shape(whole.shape)}};
  stage.size = whole.shape[0];
  return read_files(call, std::move(stage), path, [whole](const std::filesystem::path& file) {
    return std::make_unique<IdxRows>(file, whole);
  });
}

}  // namespace tenrill::data
