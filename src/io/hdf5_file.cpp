#include "io/hdf5_file.h"

#include <tenrill/base/limits.h>
#include <tenrill/core/buffer.h>

#include <cstring>
#include <mutex>

#include "base/fail.h"
#include "io/hdf5_library.h"

namespace tenrill::io {
namespace {

template <class Result>
Result hdf5_checked(Result result) {
  if (result < 0) fail(ErrorCode::data_loss, "the HDF5 data is truncated or damaged");
  return result;
}

}  // namespace

// Any of the library's objects.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(hdf5_checked(id)) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Hdf5Id& operator=(Hdf5Id&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Hdf5Id() {
    if (id_ >= 0) hdf5().H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// The library may not be thread-safe, and prints its errors unless it is told not to.
class Hdf5Turn {
 public:
  Hdf5Turn() {
    hdf5().H5Eget_auto2(H5E_DEFAULT, &printer_, &argument_);
    hdf5().H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  Hdf5Turn(const Hdf5Turn&) = delete;
  Hdf5Turn& operator=(const Hdf5Turn&) = delete;
  ~Hdf5Turn() { hdf5().H5Eset_auto2(H5E_DEFAULT, printer_, argument_); }

 private:
  static std::recursive_mutex& mutex() {
    static auto* const only = new std::recursive_mutex;
    return *only;
  }

  std::scoped_lock<std::recursive_mutex> lock_{mutex()};
  H5E_auto2_t printer_ = nullptr;
  void* argument_ = nullptr;
};

namespace {

// Each copy that the library would make of the image is the image itself.
H5FD_file_image_callbacks_t sharing(void* image) {
  return {
      .image_malloc = [](std::size_t, H5FD_file_image_op_t, void* own) { return own; },
      .image_memcpy = [](void* to, const void*, std::size_t, H5FD_file_image_op_t,
                         void*) { return to; },
      .image_realloc = [](void*, std::size_t, H5FD_file_image_op_t, void*) -> void* {
        return nullptr;
      },
      .image_free = [](void*, H5FD_file_image_op_t, void*) { return 0; },
      .udata_copy = [](void* own) { return own; },
      .udata_free = [](void*) { return 0; },
      .udata = image,
  };
}

void require_stored_here(hid_t dataset) {
  const Hdf5Id creation(hdf5().H5Dget_create_plist(dataset));
  if (hdf5().H5Pget_layout(creation) == H5D_VIRTUAL || hdf5().H5Pget_external_count(creation) != 0)
    fail(ErrorCode::permission_denied, "its values are outside the file");
  for (int i = 0; i < hdf5().H5Pget_nfilters(creation); ++i) {
    const H5Z_filter_t filter = hdf5().H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr,
                                                      nullptr, nullptr, 0, nullptr, nullptr);
    // The library would look for a plug-in.
    if (filter < H5Z_FILTER_DEFLATE || filter > H5Z_FILTER_FLETCHER32)
      fail(ErrorCode::unimplemented, "it is packed by filter {}; expected gzip or none", filter);
  }
}

Shape extent_of(hid_t dataset) {
  const Hdf5Id space(hdf5().H5Dget_space(dataset));
  std::vector<hsize_t> sizes(
      static_cast<std::size_t>(hdf5_checked(hdf5().H5Sget_simple_extent_ndims(space))));
  hdf5_checked(hdf5().H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  Shape shape(std::vector<std::int64_t>(sizes.begin(), sizes.end()));
  if (!shape.is_fully_defined() ||
      std::cmp_not_equal(hdf5().H5Sget_simple_extent_npoints(space), shape.num_elements())) {
    fail(ErrorCode::data_loss, "it has no values");
  }
  return shape;
}

std::vector<std::string> texts_in(hid_t attribute) {
  const Hdf5Id type(hdf5().H5Aget_type(attribute));
  const auto count = static_cast<std::size_t>(
      hdf5_checked(hdf5().H5Sget_simple_extent_npoints(Hdf5Id(hdf5().H5Aget_space(attribute)))));
  std::vector<std::string> texts;
  if (count == 0) return texts;  // h5py writes an empty list as floats
  if (hdf5().H5Tget_class(type) != H5T_STRING) fail(ErrorCode::data_loss, "it is not text");
  const std::size_t width = hdf5().H5Tget_size(type);
  if (width == 0 || count > limits::max_keras_config_bytes / width)
    fail("it has more than {} bytes", limits::max_keras_config_bytes);
  if (hdf5().H5Tis_variable_str(type) > 0) {
    std::vector<char*> pointers(count);
    hdf5_checked(hdf5().H5Aread(attribute, type, static_cast<void*>(pointers.data())));
    for (char* text : pointers) {
      texts.emplace_back(text != nullptr ? text : "");
      hdf5().H5free_memory(text);
    }
    return texts;
  }
  std::string bytes(count * width, '\0');
  hdf5_checked(hdf5().H5Aread(attribute, type, bytes.data()));
  for (std::size_t at = 0; at < bytes.size(); at += width)
    texts.emplace_back(&bytes[at], strnlen(&bytes[at], width));
  return texts;
}

hid_t hdf5_type(DType dtype) {
  if (dtype != DType::float32 && dtype != DType::int64)
    fail(ErrorCode::unimplemented, "it is {}; expected float32 or int64", to_string(dtype));
  return dtype == DType::float32 ? hdf5().float32 : hdf5().int64;
}

}  // namespace

struct Hdf5File::State {
  State() {
    constexpr std::size_t growth = 1 << 20;
    hdf5_checked(hdf5().H5Pset_fapl_core(access, growth, false));
    hdf5_checked(hdf5().H5Pset_create_intermediate_group(links, 1));
  }

  // The library wants a name that no file has, on disk or open.
  [[nodiscard]] std::string name() const {
    return fmt::format("/dev/null/{}", static_cast<const void*>(this));
  }

  // Step by step, since the library would follow a link to wherever it leads.
  [[nodiscard]] std::optional<Hdf5Id> find(const std::string& path) const {
    Hdf5Id object(hdf5().H5Oopen(*file, "/", H5P_DEFAULT));
    for (std::size_t start = 0; start < path.size();) {
      const std::size_t end = std::min(path.find('/', start), path.size());
      const std::string step = path.substr(start, end - start);
      start = end + 1;
      if (step.empty()) continue;
      if (hdf5().H5Iget_type(object) != H5I_GROUP ||
          hdf5_checked(hdf5().H5Lexists(object, step.c_str(), H5P_DEFAULT)) == 0) {
        return std::nullopt;
      }
      H5L_info_t link{};
      hdf5_checked(hdf5().H5Lget_info(object, step.c_str(), &link, H5P_DEFAULT));
      if (link.type != H5L_TYPE_HARD) {
        fail(ErrorCode::permission_denied, "\"{}\" is a link, which could lead outside the file",
             path.substr(0, end));
      }
      object = Hdf5Id(hdf5().H5Oopen(object, step.c_str(), H5P_DEFAULT));
    }
    return object;
  }

  [[nodiscard]] Hdf5Id open(const std::string& path) const {
    std::optional<Hdf5Id> object = find(path);
    if (!object) fail(ErrorCode::not_found, "the file has no \"{}\"", path);
    return *std::move(object);
  }

  Hdf5Turn turn;
  Hdf5Id access{hdf5().H5Pcreate(hdf5().file_access)};
  Hdf5Id links{hdf5().H5Pcreate(hdf5().link_creation)};
  std::optional<Hdf5Id> file;
};

Hdf5File::Hdf5File(std::span<const std::byte> image) : state_(std::make_unique<State>()) {
  constexpr unsigned read_only = 0;  // the header's name for it calls the library
  void* bytes = const_cast<std::byte*>(image.data());
  H5FD_file_image_callbacks_t callbacks = sharing(bytes);
  hdf5_checked(hdf5().H5Pset_file_image_callbacks(state_->access, &callbacks));
  hdf5_checked(hdf5().H5Pset_file_image(state_->access, bytes, image.size()));
  state_->file.emplace(hdf5().H5Fopen(state_->name().c_str(), read_only, state_->access));
}

Hdf5File::Hdf5File() : state_(std::make_unique<State>()) {
  constexpr unsigned truncate = 2;
  state_->file.emplace(
      hdf5().H5Fcreate(state_->name().c_str(), truncate, H5P_DEFAULT, state_->access));
}

Hdf5File::~Hdf5File() = default;

bool Hdf5File::has(const std::string& path) const { return state_->find(path).has_value(); }

bool Hdf5File::is_group(const std::string& path) const {
  const std::optional<Hdf5Id> object = state_->find(path);
  return object && hdf5().H5Iget_type(*object) == H5I_GROUP;
}

std::size_t Hdf5File::count(const std::string& group) const {
  const std::optional<Hdf5Id> object = state_->find(group);
  H5G_info_t info{};
  if (object) hdf5_checked(hdf5().H5Gget_info(*object, &info));
  return info.nlinks;
}

std::string Hdf5File::name_in(const std::string& group, std::size_t position) const {
  const Hdf5Id object = state_->open(group);
  const auto get = [&](std::string& name) {
    return static_cast<std::size_t>(
        hdf5_checked(hdf5().H5Lget_name_by_idx(object, ".", H5_INDEX_NAME, H5_ITER_INC, position,
                                               name.data(), name.size() + 1, H5P_DEFAULT)));
  };
  std::string name;
  name.resize(get(name));
  get(name);
  return name;
}

std::optional<std::vector<std::string>> Hdf5File::texts(const std::string& path,
                                                        const std::string& name) const {
  const Hdf5Id object = state_->open(path);
  if (hdf5_checked(hdf5().H5Aexists(object, name.c_str())) == 0) return std::nullopt;
  return with_context(fmt::format("the attribute \"{}\"", name), [&] {
    return texts_in(Hdf5Id(hdf5().H5Aopen(object, name.c_str(), H5P_DEFAULT)));
  });
}

Tensor Hdf5File::read(const std::string& path, DType dtype, const Shape& shape) const {
  const Hdf5Id dataset = state_->open(path);
  return with_context(
      [&] { return fmt::format("\"{}\"", path); },
      [&] {
        if (hdf5().H5Iget_type(dataset) != H5I_DATASET)
          fail(ErrorCode::data_loss, "it is no array");
        require_stored_here(dataset);
        const H5T_class_t kind = hdf5().H5Tget_class(Hdf5Id(hdf5().H5Dget_type(dataset)));
        if (kind != H5T_FLOAT && kind != H5T_INTEGER)
          fail(ErrorCode::unimplemented, "it holds neither IEEE floats nor integers");
        const Shape stored = extent_of(dataset);
        if (!shape.is_compatible_with(stored))
          fail("its shape is {}; expected {}", to_string(stored), to_string(shape));
        ByteBuffer values(dtype, stored, Fill::none);
        if (!values.span().empty()) {
          hdf5_checked(hdf5().H5Dread(dataset, hdf5_type(dtype), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                                      values.span().data()));
        }
        return std::move(values).freeze();
      });
}

void Hdf5File::add_group(const std::string& path) const {
  if (has(path)) return;
  const Hdf5Id group(
      hdf5().H5Gcreate2(*state_->file, path.c_str(), state_->links, H5P_DEFAULT, H5P_DEFAULT));
}

void Hdf5File::write(const std::string& path, const Tensor& value) const {
  const std::vector<hsize_t> sizes(value.shape().begin(), value.shape().end());
  const Hdf5Id space(
      hdf5().H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
  const Hdf5Id creation(hdf5().H5Pcreate(hdf5().dataset_creation));
  hdf5_checked(hdf5().H5Pset_obj_track_times(creation, false));
  const hid_t type = hdf5_type(value.dtype());
  const Hdf5Id dataset(hdf5().H5Dcreate2(*state_->file, path.c_str(), type, space, state_->links,
                                         creation, H5P_DEFAULT));
  if (value.size() == 0) return;
  if (hdf5().H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, value.bytes().data()) < 0)
    fail(ErrorCode::resource_exhausted, "there is no memory to write \"{}\"", path);
}

std::string Hdf5File::image() const {
  const hid_t file = *state_->file;
  hdf5_checked(hdf5().H5Fflush(file, H5F_SCOPE_LOCAL));
  std::string bytes(
      static_cast<std::size_t>(hdf5_checked(hdf5().H5Fget_file_image(file, nullptr, 0))), '\0');
  hdf5_checked(hdf5().H5Fget_file_image(file, bytes.data(), bytes.size()));
  return bytes;
}

}  // namespace tenrill::io
