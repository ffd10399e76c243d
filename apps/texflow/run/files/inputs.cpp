#include "apps/texflow/run/files/inputs.hpp"

#include <algorithm>
#include <deque>
#include <iostream>
#include <texflow/files.hpp>
#include <unordered_map>
#include <unordered_set>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/run/files/journal.hpp"

namespace texflow::command {
namespace {

constexpr std::size_t longest_list = std::size_t{4} << 30;

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string list_content(const fs::path& list) {
  if (list == "-") return {std::istreambuf_iterator<char>(std::cin), {}};
  try {
    const Bytes content = read_bytes(list, longest_list + 1);
    require(content.size() <= longest_list, "{} is larger than the limit of {} bytes", list.string(), longest_list);
    return std::string(as_text(content));
  } catch (const Error& error) {
    throw Error(ErrorKind::invalid_argument, error.what());
  }
}

// Editors leave blanks around a name, spreadsheets and Explorer quote it, and Windows separates folders by backslashes.
// But a file may really have any of these in its name.
std::string listed_name(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  std::string name(line.substr(first, line.find_last_not_of(" \t") + 1 - first));
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  std::error_code ignored;
  if (name.find('\\') != std::string::npos && !fs::exists(name, ignored)) std::ranges::replace(name, '\\', '/');
  return name == line || !fs::exists(line, ignored) ? name : std::string(line);
}

std::vector<std::string> read_list(const fs::path& list) {
  const std::string content = text::as_utf8(list_content(list), list.string());
  std::vector<std::string> names;
  for (const auto line :
       parts_of(content, content.find('\0') == std::string::npos ? "\r\n" : std::string_view("\0", 1))) {
    if (std::string name = listed_name(line); !name.empty()) names.push_back(std::move(name));
  }
  return names;
}

class InputFinder {
 public:
  explicit InputFinder(const RunOptions& options) : options_(options) {
    for (const OutputOptions& output : options.outputs) {
      if (!output.path.empty() && !output.is_file) output_folders_.push_back(resolved(output.path));
    }
  }

  Inputs found;

  // A listed path is mirrored as it is written, if that stays inside the output folder.
  void add(const fs::path& path, bool listed) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(path, ignored);
    const fs::path plain = path.lexically_normal();
    fs::path name = is_folder ? "" : plain.filename();
    if (!options_.root.empty()) {
      name = name_from_root(path);
      if (name.empty()) return add_file({path, path, fmt::format("it is outside --root {}", options_.root.string())});
    } else if (listed && plain.is_relative() && *plain.begin() != "..") {
      name = plain;
    }
    if (name == ".") name.clear();
    if (options_.in_place) widen_common_folder(is_folder ? resolved(path) : resolved(path).parent_path());
    if (is_folder) return walk({path, name});
    add_file({path, name});
  }

 private:
  struct Folder {
    fs::path path;
    fs::path name;
  };

  // Empty if it is not within the root.
  [[nodiscard]] fs::path name_from_root(const fs::path& path) const {
    const auto plain = [](const fs::path& any) { return (fs::absolute(any) / "").lexically_normal().parent_path(); };
    if (lies_within(plain(path), plain(options_.root))) return plain(path).lexically_relative(plain(options_.root));
    const fs::path root = resolved(options_.root);
    return lies_within(resolved(path), root) ? resolved(path).lexically_relative(root) : "";
  }

  void widen_common_folder(const fs::path& folder) {
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) return;
    if (found.common_folder.empty()) found.common_folder = folder;
    while (!lies_within(folder, found.common_folder)) found.common_folder = found.common_folder.parent_path();
  }

  void add_file(Input input) {
    // In place, a file and a link to it are one input, or it would be filtered twice.
    const auto identity = options_.in_place ? resolved(input.path).string()
                                            : fs::path(input.path).lexically_normal().string() + '\0' + input.name;
    if (!seen_.insert(digest_of(identity)).second || (options_.in_place && is_respelled(identity))) return;
    found.all.push_back(std::move(input));
  }

  // On a disk that ignores letter case, a.png and A.PNG are one file too.
  bool is_respelled(const std::string& path) {
    const auto [first, is_new] = by_folded_path_.try_emplace(hash_of(folded(path)), found.all.size());
    std::error_code ignored;
    return !is_new && fs::equivalent(path, found.all[first->second].path, ignored) &&
           fs::hard_link_count(path, ignored) == 1;
  }

  // Links wait until the real folders are done, so that a folder reached both ways keeps its own name.
  void walk(const Folder& top) {
    const fs::path real_top = resolved(top.path);
    std::unordered_set<std::string> visited;
    for (fs::path above = real_top; above.has_relative_path();) visited.insert(above = above.parent_path());
    for (std::deque<Folder> waiting{top}; !waiting.empty();) {
      const Folder folder = std::move(waiting.front());
      waiting.pop_front();
      const fs::path real = resolved(folder.path);
      const auto holds_outputs = [&](const auto& output) {
        return lies_within(real, output) && !lies_within(real_top, output);
      };
      if (visited.insert(real).second && std::ranges::none_of(output_folders_, holds_outputs)) list(folder, waiting);
    }
  }

  void list(const Folder& folder, std::deque<Folder>& waiting) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator it(folder.path, error); !error && it != fs::directory_iterator(); it.increment(error)) {
      entries.push_back(*it);
    }
    if (error) add_file({folder.path, folder.name, "cannot list the folder: " + error.message()});
    std::ranges::sort(entries, {}, [](const auto& entry) -> const std::string& { return entry.path().native(); });
    for (const auto& entry : entries) {
      const fs::path name = folder.name / entry.path().filename();
      if (!entry.is_directory(error)) {
        if (is_journal(name)) found.folders_with_journals.push_back(resolved(folder.path));
        if (!is_journal(name) && !temporary_owner(name)) add_file({entry.path(), name});
      } else if (entry.is_symlink(error)) {
        waiting.push_back({entry.path(), name});
      } else {
        waiting.push_front({entry.path(), name});
      }
    }
  }

  const RunOptions& options_;
  std::vector<fs::path> output_folders_;
  std::unordered_set<std::string> seen_;
  std::unordered_map<std::uint64_t, std::size_t> by_folded_path_;
};

}  // namespace

bool Input::belongs_to(Shard shard) const {
  return hash_of(name) % static_cast<std::uint64_t>(shard.count) == static_cast<std::uint64_t>(shard.index);
}

Inputs find_inputs(const RunOptions& options) {
  InputFinder finder(options);
  for (const fs::path& input : options.inputs) finder.add(input, false);
  for (const fs::path& list : options.lists) {
    for (const std::string& name : read_list(list)) finder.add(name, true);
  }
  return std::move(finder.found);
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (error) real = fs::absolute(path).lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

}  // namespace texflow::command
