#include "runtime/backend/kernel_cache.hpp"

#include <algorithm>

#include "runtime/backend/backend.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/hash.hpp"
#include "runtime/system/files.hpp"

namespace texflow::backend {
namespace {

constexpr std::size_t max_binary_bytes = std::size_t{256} << 20;
constexpr std::uintmax_t max_folder_bytes = std::uintmax_t{1} << 30;
constexpr std::uint64_t compilations_between_trims = 256;

/// An entry is this line and then the binary. Drivers crash on damaged binaries, so they never see one.
std::string entry_header(const std::string& key, std::string_view binary) {
  return fmt::format("texflow-kernel 1 {} {}\n", key, digest(binary));
}

std::string binary_in(const std::string& entry, const std::string& key) {
  std::string binary = entry.substr(entry.find('\n') + 1);
  if (!entry.starts_with(entry_header(key, binary))) fail(ErrorKind::file, "its checksum is wrong");
  return binary;
}

/// Removes the entries that were used longest ago, if the folder is over its limit. Other programs may be doing the
/// same, so no failure matters.
void trim(const std::filesystem::path& folder) {
  struct Stored {
    std::filesystem::file_time_type used;
    std::uintmax_t bytes;
    std::filesystem::path path;
  };
  std::vector<Stored> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    const std::string name = at->path().filename();
    const bool is_entry = name.size() == 32 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (!is_entry && !temporary_owner(at->path())) continue;
    const Stored entry{at->last_write_time(error), at->file_size(error), at->path()};
    if (error) continue;
    total += entry.bytes;
    entries.push_back(entry);
  }
  if (total <= max_folder_bytes) return;
  std::ranges::sort(entries, {}, &Stored::used);
  for (auto oldest = entries.begin(); total > max_folder_bytes / 4 * 3; ++oldest) {
    std::filesystem::remove(oldest->path, error);
    total -= oldest->bytes;
  }
}

/// In kernel text, a user's names and no others end in an added underscore. Compilers quote the names that they cite.
std::string with_users_names(std::string_view log) {
  std::string plain;
  for (const char c : log) {
    if ((c == '\'' || c == '"') && plain.ends_with('_')) plain.pop_back();
    plain += c;
  }
  return plain;
}

}  // namespace

struct KernelCache::Entry {
  std::mutex building;
  std::unique_ptr<Kernel> kernel;
  std::string refusal;  ///< Kept, or a batch would compile a user's faulty stage again for every file.
  std::atomic<bool> ready = false;
};

KernelCache::KernelCache(Context& context) : context_(context) {}
KernelCache::~KernelCache() = default;

const Kernel& KernelCache::get(const std::string& name, const std::string& source) {
  const std::string key = digest(source);
  std::unique_lock lock(mutex_);
  auto& slot = entries_[key];
  if (!slot) slot = std::make_unique<Entry>();
  Entry& entry = *slot;
  lock.unlock();

  const std::lock_guard building(entry.building);
  if (!entry.refusal.empty()) throw Error(ErrorKind::compilation, entry.refusal);
  try {
    if (!entry.kernel) entry.kernel = load_or_compile(name, source);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::compilation) throw;
    entry.refusal = with_users_names(error.what());
    throw Error(ErrorKind::compilation, entry.refusal);
  }
  entry.ready = true;
  return *entry.kernel;
}

bool KernelCache::is_loaded(const std::string& source) {
  const std::string key = digest(source);
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second->ready;
}

void KernelCache::clear() { entries_.clear(); }

std::unique_ptr<Kernel> KernelCache::load_or_compile(const std::string& name, const std::string& source) {
  // A new driver or compiler changes the key, so it never meets an old binary.
  const std::string key = digest(context_.compiler_identity() + '\n' + source);
  const auto folder = cache_directory();
  const auto path = folder / "kernels" / key;

  std::error_code ignored;
  if (!folder.empty() && std::filesystem::exists(path, ignored)) {
    std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);  // For `trim`.
    try {
      return context_.load(name, binary_in(read_file(path, max_binary_bytes), key));
    } catch (const Error& error) {
      warn("compiling {} again, because the cached {} cannot be used: {}", name, path.string(), error.what());
    }
  }

  std::string binary;
  auto kernel = context_.compile(name, source, binary);
  const bool is_time_to_trim = context_.counters().compilations++ % compilations_between_trims == 0;
  if (folder.empty() || binary.empty()) return kernel;
  if (is_time_to_trim) trim(path.parent_path());
  try {
    replace_file(path, entry_header(key, binary) + binary);
  } catch (const Error& error) {
    if (!warned_of_unwritable_.exchange(true)) {
      warn("compiled kernels are not being kept ({}); set TEXFLOW_CACHE_DIR to a writable folder", error.what());
    }
  }
  return kernel;
}

}  // namespace texflow::backend
