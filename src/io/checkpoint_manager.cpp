// A manager's checkpoints are the folders that it finds. The state file only repeats them, for
// `load_checkpoint` and Python, and never names one that is not whole.

#include <tenrill/io/checkpoint.h>

#include <algorithm>
#include <limits>

#include "base/fail.h"
#include "io/atomic_file.h"
#include "io/checkpoint_bundle.h"
#include "io/checkpoint_folder.h"
#include "io/file_call.h"
#include "io/files.h"
#include "io/workspace.h"

namespace tenrill {
namespace {

namespace fs = std::filesystem;
using CheckpointNumbers = std::vector<std::uint64_t>;

std::string managed_name(std::uint64_t number) {
  return fmt::format("{}-{}", io::managed_stem, number);
}

std::string managed_file(const char* suffix) { return std::string(io::bundle_stem) + suffix; }

// By names alone, so that a damaged checkpoint fails to load and is not silently passed over.
bool is_managed_checkpoint(const fs::path& path) {
  std::error_code ignored;
  const auto has = [&](const std::string& name) { return fs::exists(path / name, ignored); };
  return fs::is_directory(fs::symlink_status(path, ignored)) && has(io::state_file) &&
         (has(managed_file(io::index_suffix)) || has(managed_file(io::data_suffix)));
}

CheckpointNumbers numbers_in_names(const fs::path& folder) {
  CheckpointNumbers numbers;
  if (!fs::exists(folder)) return numbers;
  for (const std::string& name : io::list_folder(folder)) {
    if (const auto number = io::number_after(io::managed_stem, name)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

CheckpointNumbers managed_numbers(const fs::path& folder) {
  while (true) {
    const CheckpointNumbers named = numbers_in_names(folder);
    CheckpointNumbers numbers = named;
    std::erase_if(numbers, [&](std::uint64_t number) {
      return !is_managed_checkpoint(folder / managed_name(number));
    });
    // One that has just been removed has a successor, which the list may lack.
    if (numbers == named || numbers_in_names(folder) == named) return numbers;
  }
}

void require_manageable(const fs::path& folder) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    fail(ErrorCode::already_exists, "it is a file, not a folder");
  }
  const io::StateAuthor author = io::state_author(folder);
  if (author == io::StateAuthor::nobody || author == io::StateAuthor::manager) return;
  fail(ErrorCode::already_exists,
       "the folder has \"checkpoint\", which no CheckpointManager of tenrill's wrote. Choose "
       "another folder, or move that away.");
}

fs::path draft_state(const io::Workspace& work, const CheckpointNumbers& numbers) {
  std::vector<std::string> prefixes;
  for (const std::uint64_t number : numbers) {
    prefixes.push_back(fmt::format("{}/{}", managed_name(number), io::bundle_stem));
  }
  fs::path draft = work.path() / io::state_file;
  io::write_file(draft, io::state_text(io::StateAuthor::manager, prefixes));
  return draft;
}

void discard_checkpoint(const io::Workspace& work, const fs::path& checkpoint) {
  const std::vector<std::string> own{io::state_file, managed_file(io::data_suffix),
                                     managed_file(io::index_suffix)};
  std::error_code error;
  if (std::ranges::includes(own, io::list_folder(checkpoint))) {
    fs::rename(checkpoint, work.path() / checkpoint.filename(), error);
    if (!error) return;  // on a full disk a rename can fail where removing does not
  }
  // The user's files stay. Without its state file, the folder is at once no checkpoint.
  for (const std::string& name : own) fs::remove(checkpoint / name);
  fs::remove(checkpoint, error);
}

// A writer that was killed has left its workspace, and perhaps a state file that lags behind.
void recover_folder(const fs::path& folder) try {
  if (!fs::exists(folder / io::workspace_name)) return;
  const io::Workspace work(folder / io::workspace_name, io::Workspace::IfBusy::give_up);
  if (!work.is_held()) return;
  const CheckpointNumbers numbers = managed_numbers(folder);
  if (!numbers.empty()) io::publish_draft(draft_state(work, numbers), folder / io::state_file);
} catch (const std::runtime_error&) {
  return;  // a folder that is read-only or full can still be read, and the next save repairs it
}

}  // namespace

CheckpointManager::CheckpointManager(const fs::path& folder,
                                     const CheckpointManagerOptions& options)
    : options_(options) {
  io::file_call("CheckpointManager", folder, [&] {
    if (folder.empty()) fail("the path is empty");
    if (options.max_to_keep && *options.max_to_keep < 1) {
      fail("max_to_keep is {}; it must be at least 1, or std::nullopt to keep all",
           *options.max_to_keep);
    }
    folder_ = fs::absolute(folder);
    require_manageable(folder_);
    recover_folder(folder_);
  });
}

fs::path CheckpointManager::save(const TensorMap& tensors) {
  return io::file_call(fmt::format("CheckpointManager(\"{}\").save", folder_.string()), [&] {
    io::require_savable(tensors);
    io::make_folders(folder_);
    const io::Workspace work(folder_ / io::workspace_name);
    io::draft_checkpoint(work.path() / "new", io::bundle_stem, tensors);

    CheckpointNumbers kept = managed_numbers(folder_);
    std::uint64_t next = kept.empty() ? 1 : kept.back() + 1;
    while (fs::exists(fs::symlink_status(folder_ / managed_name(next)))) ++next;
    kept.push_back(next);
    const std::ptrdiff_t most = options_.max_to_keep.value_or(std::numeric_limits<int>::max());
    const auto first_kept = kept.end() - std::min(most, std::ssize(kept));
    const CheckpointNumbers dropped(kept.begin(), first_kept);
    kept.erase(kept.begin(), first_kept);

    // All that needs room on the disk is written before anything changes.
    const fs::path state = draft_state(work, kept);
    require_manageable(folder_);
    fs::path path = folder_ / managed_name(next);
    io::publish_draft(work.path() / "new", path);
    try {
      io::publish_draft(state, folder_ / io::state_file);
    } catch (...) {
      // Otherwise `latest` and the state file would disagree.
      std::error_code ignored;
      fs::rename(path, work.path() / "new", ignored);
      throw;
    }
    for (const std::uint64_t number : dropped) {
      discard_checkpoint(work, folder_ / managed_name(number));
    }
    return path;
  });
}

std::optional<fs::path> CheckpointManager::latest() const {
  const std::vector<fs::path> paths = all();
  if (paths.empty()) return std::nullopt;
  return paths.back();
}

std::vector<fs::path> CheckpointManager::all() const {
  return io::file_call("CheckpointManager", folder_, [&] {
    std::vector<fs::path> paths;
    for (const std::uint64_t number : managed_numbers(folder_)) {
      paths.push_back(folder_ / managed_name(number));
    }
    return paths;
  });
}

void CheckpointManager::clear() {
  io::file_call(fmt::format("CheckpointManager(\"{}\").clear", folder_.string()), [&] {
    if (!fs::exists(folder_)) return;
    const io::Workspace work(folder_ / io::workspace_name);
    if (io::state_author(folder_) == io::StateAuthor::manager) fs::remove(folder_ / io::state_file);
    // Oldest first: if this is cut short, the latest is still the latest.
    for (const std::uint64_t number : managed_numbers(folder_)) {
      discard_checkpoint(work, folder_ / managed_name(number));
    }
    io::flush_to_disk(folder_);
  });
}

}  // namespace tenrill
