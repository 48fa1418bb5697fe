// Saving one checkpoint, over an earlier one or not.

#include <tenrill/io/checkpoint.h>

#include <algorithm>

#include "base/fail.h"
#include "io/checkpoint_bundle.h"
#include "io/checkpoint_folder.h"
#include "io/file_call.h"
#include "io/files.h"
#include "io/workspace.h"

namespace tenrill {
namespace {

namespace fs = std::filesystem;

fs::path workspace_beside(const fs::path& folder) {
  constexpr std::size_t longest = 200;  // a file's name has at most 255 bytes
  const std::string name = folder.filename().string().substr(0, longest);
  return folder.parent_path() / fmt::format(".{}{}", name, io::workspace_name);
}

// The folder appears whole, so that its existence means a checkpoint. False if another writer won.
bool create_checkpoint(const fs::path& folder, const TensorMap& tensors) {
  io::make_folders(folder.parent_path());
  const io::Workspace work(workspace_beside(folder));
  if (fs::exists(fs::symlink_status(folder))) return false;
  io::draft_checkpoint(work.path() / "new", fmt::format("{}-1", io::bundle_stem), tensors);
  io::publish_draft(work.path() / "new", folder);
  return true;
}

void require_own_checkpoint(const fs::path& folder) {
  if (!fs::is_directory(folder)) {
    fail(ErrorCode::already_exists, "it is a file; a checkpoint is a folder");
  }
  const io::StateAuthor author = io::state_author(folder);
  const bool is_managed = io::number_after(io::managed_stem, folder.filename().string()) &&
                          io::state_author(folder.parent_path()) == io::StateAuthor::manager;
  if (author == io::StateAuthor::manager || is_managed) {
    fail(ErrorCode::already_exists,
         "the folder is a CheckpointManager's. Save through one, or choose another.");
  }
  if (author == io::StateAuthor::one_checkpoint) return;
  for (const std::string& name : io::list_folder(folder)) {
    if (name == io::workspace_name || io::bundle_number(name)) continue;
    // Another writer may have just put it there.
    if (io::state_author(folder) == io::StateAuthor::one_checkpoint) return;
    fail(ErrorCode::already_exists,
         "the folder has \"{}\", which tenrill did not write. Choose another.", name);
  }
}

// The new files go beside the old under a new prefix, and the state file switches between them.
// Unlike swapping folders, that works on NFS and on a mount point, and keeps the user's files.
void replace_checkpoint(const fs::path& folder, const TensorMap& tensors) {
  const io::Workspace work(folder / io::workspace_name);
  std::vector<std::string> old = io::list_folder(folder);
  std::erase_if(old, [](const std::string& name) { return !io::bundle_number(name); });
  std::uint64_t last = 0;
  for (const std::string& name : old) last = std::max(last, *io::bundle_number(name));

  const std::string stem = fmt::format("{}-{}", io::bundle_stem, last + 1);
  const fs::path draft = work.path() / "new";
  io::draft_checkpoint(draft, stem, tensors);
  require_own_checkpoint(folder);  // again, since writing can take long
  for (const std::string& name :
       {stem + io::data_suffix, stem + io::index_suffix, std::string(io::state_file)}) {
    io::publish_draft(draft / name, folder / name);
  }
  for (const std::string& name : old) fs::remove(folder / name);
}

// A first save that was killed just after its rename has left its workspace, empty.
void sweep_beside(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(workspace_beside(folder), ignored)) return;
  try {
    const io::Workspace left(workspace_beside(folder), io::Workspace::IfBusy::give_up);
  } catch (const Error&) {
    return;  // the folder above need not be writable
  }
}

}  // namespace

void save_checkpoint(const fs::path& path, const TensorMap& tensors) {
  io::file_call("save_checkpoint", path, [&] {
    if (path.empty()) fail("the path is empty");
    io::require_savable(tensors);
    fs::path folder = fs::weakly_canonical(fs::absolute(path));
    if (!folder.has_filename()) folder = folder.parent_path();
    if (!fs::exists(folder) && create_checkpoint(folder, tensors)) return;
    require_own_checkpoint(folder);
    sweep_beside(folder);
    replace_checkpoint(folder, tensors);
  });
}

}  // namespace tenrill
