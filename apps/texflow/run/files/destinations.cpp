#include "apps/texflow/run/files/destinations.hpp"

#include <algorithm>
#include <texflow/files.hpp>
#include <unordered_set>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/names.hpp"

namespace texflow::command {
namespace {

std::uint64_t path_hash(const Input& input) { return hash_of(fs::absolute(input.path).lexically_normal().native()); }

// The input may have been moved since.
bool has_same_input(const JournalEntry& entry, const Input& input, const SourceFile& source) {
  return source.stamp().matches(entry.input) && entry.input_name == hash_of(input.name);
}

bool ignores_case_beside(const fs::path& temporary) {
  std::string name = temporary.filename();
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  std::error_code ignored;
  return fs::exists(temporary.parent_path() / name, ignored);
}

fs::path folder_of(const OutputOptions& output) {
  return resolved(output.is_file ? fs::absolute(output.path).parent_path() : output.path);
}

}  // namespace

void drop_earlier_outputs(const RunOptions& options, Inputs& inputs) {
  if (options.in_place) return;
  History history;
  for (const OutputOptions& output : options.outputs) {
    const fs::path folder = folder_of(output);
    if (std::ranges::none_of(options.inputs, [&](const fs::path& input) { return resolved(input) == folder; }))
      continue;
    std::unordered_set<std::uint64_t> names;
    for (const Input& input : inputs.all) names.insert(hash_of(input.name));
    std::erase_if(inputs.all, [&](const Input& input) {
      const auto entry = history.entry_for(folder, input.name);
      return entry && entry->input_name != entry->output_name && names.contains(entry->input_name) &&
             stamp_of(input.path).value_or(Stamp{}).matches(entry->output);
    });
  }
}

Destinations::Destinations(const RunOptions& options, Inputs& inputs)
    : options_(options), inputs_(inputs), input_files_(inputs) {
  open_journals();
  if (options.in_place) return;
  namesakes_ = mark_shared_outputs(options, folders_, inputs);
}

void Destinations::open_journals() {
  for (const OutputOptions& output : options_.outputs) {
    const fs::path folder = options_.in_place ? inputs_.common_folder : folder_of(output);
    const std::size_t same = std::ranges::find(folders_, folder) - folders_.begin();
    std::shared_ptr<Journal> journal = same < journals_.size() ? journals_[same] : nullptr;
    // One named file leaves no journal beside it unasked, so that many such runs can share a folder.
    const bool keeps_journal = !output.is_file || options_.resume;
    const bool opens = !journal && keeps_journal && !options_.dry_run && !folder.empty();
    if (opens) journal = std::make_shared<Journal>(folder, options_.shard);
    // Now, so that a journal that cannot be read stops the run before any change.
    if (options_.resume) history_.read(folder);
    if (options_.resume && opens) journal->clear_temporary_files();
    folders_.push_back(folder);
    journals_.push_back(std::move(journal));
  }
  // A file may have been moved here from a folder that had a run of its own.
  if (!options_.resume || !options_.in_place) return;
  for (const fs::path& folder : inputs_.folders_with_journals) history_.read(folder);
}

fs::path Destinations::journal_name(const Target& target) const {
  const OutputOptions& output = options_.outputs[target.pair];
  if (options_.in_place) return resolved(target.path).lexically_relative(folders_[target.pair]);
  return output.is_file ? target.path.filename() : target.path.lexically_relative(output.path);
}

Target Destinations::locate(std::size_t pair, const Input& input, const SourceFile& source, std::uint64_t recipe) {
  const OutputOptions& output = options_.outputs[pair];
  const io::FileFormat format = format_for(options_, output, source);
  Target target{pair, path_for(options_, output, input, format), format};
  if (!options_.resume) return target;
  target.entry = options_.in_place ? history_.filtered_in_place(resolved(target.path), source.stamp())
                                   : history_.entry_for(folders_[pair], journal_name(target));
  if (!target.entry || target.entry->recipe != recipe) return target;
  target.up_to_date =
      options_.in_place || (target.entry->replaced_input ? target.entry->output == source.stamp()
                                                         : has_same_input(*target.entry, input, source));
  return target;
}

void Destinations::authorise(Target& target, const Input& input, const SourceFile& source) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(target.path, ignored))) return;
  const auto name = target.path.string();
  const auto& entry = target.entry;
  target.replaces = true;
  target.replaces_input = options_.in_place || fs::equivalent(target.path, input.path, ignored);
  if (target.replaces_input) {
    if (!options_.in_place)
      fail(ErrorKind::file, "{} is the input itself; --in-place, instead of -o, replaces it", name);
    if (entry)
      fail(ErrorKind::file,
           "it was already filtered in place, with other options; without --resume it is filtered again");
  } else if (fs::exists(target.path, ignored) && !fs::is_regular_file(target.path, ignored)) {
    fail(ErrorKind::file, "{} exists, and is not a regular file", name);
  } else if (input_files_.contains(target.path)) {
    fail(ErrorKind::file, "{} is another input, so it is not replaced", name);
  } else if (!options_.overwrite && (!entry || entry->replaced_input)) {
    fail(ErrorKind::file, "{} exists{}; --overwrite replaces it", name,
         options_.resume ? ", and is not as the journal recorded it" : "");
  } else if (!options_.overwrite && !has_same_input(*entry, input, source) && entry->input_path != path_hash(input)) {
    fail(ErrorKind::file, "{} was made from another input; --overwrite replaces it", name);
  }
}

void Destinations::write(const Target& target, const Input& input, const SourceFile& source, std::uint64_t recipe,
                         const std::function<void(const ByteSink&)>& content) {
  Journal* journal = journals_[target.pair].get();
  const fs::path name = journal_name(target);
  const std::string owner = journal != nullptr ? journal->owner_of(name) : "";
  const WriteOptions how{
      .replace = target.replaces || options_.overwrite, .durable = target.replaces_input, .owner = owner};
  StagedFile staged(target.path, content, how);
  if (source.was_disturbed()) fail(ErrorKind::file, "it changed, or its disk failed, while it was being read");
  const auto namesake = namesakes_.find({&input, target.pair});
  if (namesake != namesakes_.end() && ignores_case_beside(staged.temporary())) {
    fail(ErrorKind::file, "it would share the output {} with {}, since this disk ignores letter case",
         target.path.filename().string(), namesake->second->path);
  }
  if (journal != nullptr) {
    journal->append({hash_of(name.native()), stamp_of(staged.temporary()).value_or(Stamp{}), hash_of(input.name),
                     path_hash(input), source.stamp(), recipe, target.replaces_input,
                     target.replaces_input ? digest_of_file(staged.temporary()) : ""},
                    how.durable);
  }
  if (target.replaces_input && stamp_of(input.path) != source.stamp()) {
    fail(ErrorKind::file, "it changed while it was being filtered, so it is not replaced");
  }
  staged.commit();
}

}  // namespace texflow::command
