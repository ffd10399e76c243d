#include "apps/texflow/batch/destinations.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "runtime/core/hash.hpp"
#include "runtime/core/report.hpp"
#include "runtime/io/files.hpp"

namespace texflow::command {
namespace {

std::uint64_t path_hash(const Input& input) { return hash64(fs::absolute(input.path).lexically_normal().native()); }

// Paths differ for one file on a disk that is mounted twice, or that ignores letter case.
std::uint64_t identity_of(const fs::path& path) {
  struct stat status {};
  return hash64(stat(path.c_str(), &status) == 0 ? fmt::format("{} {}", status.st_dev, status.st_ino)
                                                 : resolved(path).native());
}

// The input may have been moved since.
bool has_same_input(const JournalEntry& entry, const Input& input, const SourceFile& source) {
  return entry.input == source.stamp() && entry.input_name == hash64(input.name);
}

void refuse_loss_in_place(const Target& target, const io::Header& header, Format result, text::Strip strip) {
  const auto refuse = [](std::string_view loss) {
    fail(ErrorKind::file, "--in-place would lose {}; write it elsewhere with -o", loss);
  };
  if (header.frames > 1) refuse(fmt::format("all but the first of its {} frames or pages", header.frames));
  if (target.format != header.file_format) refuse(fmt::format("its format, {}", io::name_of(header.file_format)));
  if (header.cmyk) refuse("its CMYK colours");
  if (header.reduced) refuse("the channels, depth or colours that texflow does not read");
  if (!header.uncarried.empty() && strip != text::Strip::all) refuse(header.uncarried);
  const Depth depth = depth_of(header.format);
  if (sample_bytes(depth_of(io::stored_format(target.format, result))) < sample_bytes(depth)) {
    refuse(fmt::format("its depth, {}", to_string(depth)));
  }
}

}  // namespace

Destinations::Destinations(const BatchOptions& options, Inputs& inputs) : options_(options), inputs_(inputs) {
  open_places();
  if (options.in_place) return;
  drop_earlier_outputs();
  mark_shared_outputs();
}

void Destinations::open_places() {
  for (const OutputOptions& output : options_.outputs) {
    Place place{options_.in_place ? inputs_.common_folder
                : output.is_file  ? resolved(fs::absolute(output.path).parent_path())
                                  : resolved(output.path)};
    const auto same = std::ranges::find(places_, place.folder, &Place::folder);
    if (same != places_.end()) place.journal = same->journal;
    // One named file leaves no journal beside it unasked, so that many such runs can share a folder.
    const bool keeps_journal = !output.is_file || options_.resume;
    if (!place.journal && keeps_journal && !options_.dry_run && !place.folder.empty()) {
      place.journal = std::make_shared<Journal>(place.folder, options_.shard);
    }
    if (options_.resume && !entries_.contains(place.folder)) {
      entries_in(place.folder);  // Now, so that a journal that cannot be read stops the run before any change.
      if (place.journal) place.journal->clear_temporary_files();
    }
    places_.push_back(std::move(place));
  }
}

// With outputs beside their inputs, a second run would otherwise filter the first one's results.
void Destinations::drop_earlier_outputs() {
  for (const Place& place : places_) {
    const auto is_place = [&](const fs::path& input) { return resolved(input) == place.folder; };
    if (std::ranges::none_of(options_.inputs, is_place)) continue;
    std::unordered_set<std::uint64_t> names;
    for (const Input& input : inputs_.all) names.insert(hash64(input.name));
    const JournalEntries& entries = entries_in(place.folder);
    std::erase_if(inputs_.all, [&](const Input& input) {
      const auto entry = entries.find(input.name);
      return entry && entry->input_name != entry->output_name && names.contains(entry->input_name) &&
             stamp_of(input.path) == entry->output;
    });
  }
}

// An extension depends on the input's content, but only inputs that agree up to it need to be opened.
void Destinations::mark_shared_outputs() {
  using Candidate = std::pair<Input*, std::size_t>;
  std::unordered_map<std::uint64_t, std::vector<Candidate>> by_stem;
  for (Input& input : inputs_.all) {
    for (std::size_t pair = 0; pair < places_.size() && input.problem.empty(); ++pair) {
      by_stem[hash64((places_[pair].folder / stem_for(options_.outputs[pair], input)).native())].emplace_back(&input,
                                                                                                              pair);
    }
  }
  const auto is_ours = [&](const Candidate& candidate) { return candidate.first->belongs_to(options_.shard); };
  for (const auto& [stem, candidates] : by_stem) {
    if (candidates.size() > 1 && std::ranges::any_of(candidates, is_ours)) mark_shared_outputs_among(candidates);
  }
}

void Destinations::mark_shared_outputs_among(const std::vector<std::pair<Input*, std::size_t>>& candidates) const {
  std::map<fs::path, std::vector<Input*>> by_name;
  for (const auto& [input, pair] : candidates) {
    try {
      SourceFile source(input->path);
      if (source.reason_to_skip().empty() && (needs_header(source) || source.format() == io::FileFormat::tiff)) {
        source.load(options_);
      }
      if (!source.reason_to_skip().empty()) continue;
      const OutputOptions& output = options_.outputs[pair];
      by_name[path_for(output, *input, format_for(output, source)).filename()].push_back(input);
    } catch (const Error&) {
      continue;  // It fails in its turn, and writes nothing.
    }
  }
  for (const auto& [name, sharers] : by_name) {
    if (sharers.size() == 1) continue;
    for (Input* input : sharers) {
      const Input& other = *sharers[input == sharers[0] ? 1 : 0];
      const char* remedy = other.name == input->name ? "--root" : "--keep-extension";
      input->problem = &other == input
                           ? fmt::format("two of its outputs would be {}; --suffix tells them apart", name.string())
                           : fmt::format("it would share the output {} with {}; {} tells them apart", name.string(),
                                         other.path, remedy);
    }
  }
}

bool Destinations::needs_header(const SourceFile& source) const {
  const auto has_format = [](const OutputOptions& output) { return output.format.has_value(); };
  return !io::is_writable(source.format()) && !std::ranges::all_of(options_.outputs, has_format);
}

io::FileFormat Destinations::format_for(const OutputOptions& output, const SourceFile& source) const {
  if (output.format) return *output.format;
  const auto format = io::is_writable(source.format()) ? source.format() : io::default_output_format(source.header());
  if (options_.mask && format != io::FileFormat::tiff) return io::FileFormat::png;
  return output.lossless && format == io::FileFormat::jpeg ? io::FileFormat::png : format;
}

fs::path Destinations::stem_for(const OutputOptions& output, const Input& input) const {
  if (output.is_file) return output.path.stem();
  fs::path stem = input.name;
  // What follows the last dot of "scan 1.2" is no extension.
  if (!options_.keep_extension && io::has_image_extension(stem)) stem.replace_extension();
  return stem += output.suffix;
}

fs::path Destinations::path_for(const OutputOptions& output, const Input& input, io::FileFormat format) const {
  std::error_code ignored;
  if (options_.in_place) return fs::is_symlink(input.path, ignored) ? resolved(input.path) : fs::path(input.path);
  if (output.is_file) return output.path;
  const std::string own = fs::path(input.name).extension();
  return (output.path / stem_for(output, input)) += io::format_named(own) == format ? own : io::extension_of(format);
}

fs::path Destinations::journal_name(const Target& target) const {
  const OutputOptions& output = options_.outputs[target.pair];
  if (options_.in_place) return resolved(target.path).lexically_relative(places_[target.pair].folder);
  return output.is_file ? target.path.filename() : target.path.lexically_relative(output.path);
}

const JournalEntries& Destinations::entries_in(const fs::path& folder) {
  const std::lock_guard lock(entries_mutex_);
  return entries_.try_emplace(folder, folder).first->second;
}

std::optional<JournalEntry> Destinations::entry_for(const Target& target) {
  if (const auto entry = entries_in(places_[target.pair].folder).find(journal_name(target))) return entry;
  if (!options_.in_place) return std::nullopt;
  // An earlier run may have started from a folder higher up or lower down.
  const fs::path file = resolved(target.path);
  for (fs::path folder = file; folder.has_relative_path();) {
    folder = folder.parent_path();
    const auto entry = entries_in(folder).find(file.lexically_relative(folder));
    if (entry && entry->replaced_input) return entry;
  }
  return std::nullopt;
}

bool Destinations::is_an_input(const fs::path& path) {
  std::call_once(input_files_known_, [&] {
    for (const Input& input : inputs_.all) input_files_.insert(identity_of(input.path));
  });
  return input_files_.contains(identity_of(path));
}

Target Destinations::locate(std::size_t pair, const Input& input, const SourceFile& source, std::uint64_t recipe) {
  const OutputOptions& output = options_.outputs[pair];
  const io::FileFormat format = format_for(output, source);
  Target target{pair, path_for(output, input, format), format};
  if (const auto entry = options_.resume ? entry_for(target) : std::nullopt) {
    const bool same_input =
        entry->replaced_input ? entry->output == source.stamp() : has_same_input(*entry, input, source);
    target.up_to_date = same_input && entry->recipe == recipe;
  }
  return target;
}

void Destinations::authorise(Target& target, const Input& input, const SourceFile& source, Format result) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(target.path, ignored))) return;
  const auto name = target.path.string();
  const auto entry = options_.resume ? entry_for(target) : std::nullopt;
  target.replaces = true;
  target.replaces_input = fs::equivalent(target.path, input.path, ignored);
  if (target.replaces_input) {
    if (!options_.in_place)
      fail(ErrorKind::file, "{} is the input itself; --in-place, instead of -o, replaces it", name);
    if (entry && entry->replaced_input) {
      fail(ErrorKind::file,
           "it was already filtered in place, with other options; without --resume it is filtered again");
    }
    refuse_loss_in_place(target, source.header(), result, options_.outputs[target.pair].stripped());
  } else if (fs::exists(target.path, ignored) && !fs::is_regular_file(target.path, ignored)) {
    fail(ErrorKind::file, "{} exists, and is not a regular file", name);
  } else if (is_an_input(target.path)) {
    fail(ErrorKind::file, "{} is another input, so it is not replaced", name);
  } else if (!options_.overwrite && (!entry || entry->replaced_input)) {
    fail(ErrorKind::file, "{} exists{}; --overwrite replaces it", name,
         options_.resume ? ", and is not as the journal recorded it" : "");
  } else if (!options_.overwrite && !has_same_input(*entry, input, source) && entry->input_path != path_hash(input)) {
    fail(ErrorKind::file, "{} was made from another input; --overwrite replaces it", name);
  }
}

void Destinations::write(const Target& target, const Input& input, const SourceFile& source, std::uint64_t recipe,
                         io::ByteSpan content) {
  Journal* journal = places_[target.pair].journal.get();
  io::WriteOptions how{.replace = target.replaces || options_.overwrite, .durable = target.replaces_input};
  if (journal != nullptr) how.owner = journal->owner();
  io::StagedFile staged(target.path, content, how);
  if (journal != nullptr) {
    journal->append({hash64(journal_name(target).native()), stamp_of(staged.temporary()).value_or(Stamp{}),
                     hash64(input.name), path_hash(input), source.stamp(), recipe, target.replaces_input},
                    how.durable);
  }
  if (target.replaces_input && stamp_of(input.path) != source.stamp()) {
    fail(ErrorKind::file, "it changed while it was being filtered, so it is not replaced");
  }
  staged.commit();
}

}  // namespace texflow::command
