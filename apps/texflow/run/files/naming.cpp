#include "apps/texflow/run/files/naming.hpp"

#include <algorithm>
#include <unordered_map>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

struct Candidate {
  Input* input;
  std::size_t pair;
  fs::path path;  // Resolved. Set once the input has been opened.
};

// A run goes by first bytes where it can, so that resuming reads no more than those. AVIF is slow to write.
bool keeps_format(const RunOptions& options, io::FileFormat format) {
  return io::facts_of(format).writable && (format != io::FileFormat::avif || options.in_place);
}

fs::path stem_for(const RunOptions& options, const OutputOptions& output, const Input& input) {
  if (output.is_file) return output.path.stem();
  fs::path stem = input.name;
  // What follows the last dot of "scan 1.2" is no extension.
  if (!options.keep_extension && io::has_image_extension(stem)) stem.replace_extension();
  return stem += output.suffix;
}

// False if the input writes nothing.
bool find_path(const RunOptions& options, const fs::path& folder, Candidate& candidate) {
  try {
    SourceFile source(candidate.input->path);
    if (source.reason_to_skip().empty() && (needs_header(options, source) || source.format() == io::FileFormat::tiff)) {
      source.load(options);
    }
    if (!source.reason_to_skip().empty()) return false;
    const OutputOptions& output = options.outputs[candidate.pair];
    const fs::path path = path_for(options, output, *candidate.input, format_for(options, output, source));
    candidate.path = (folder / stem_for(options, output, *candidate.input)).replace_filename(path.filename());
    return true;
  } catch (const Error&) {
    return false;  // It fails in its turn.
  }
}

void mark_among(const std::vector<Candidate>& alike, Namesakes& namesakes) {
  for (const Candidate& one : alike) {
    const auto shares = [&](const Candidate& other) { return &other != &one && other.path == one.path; };
    const auto other = std::ranges::find_if(alike, shares);
    const std::string name = one.path.filename();
    if (other == alike.end()) {
      namesakes[{one.input, one.pair}] = alike[&one == alike.data() ? 1 : 0].input;
    } else if (other->input == one.input) {
      one.input->problem = fmt::format("two of its outputs would be {}; --suffix tells them apart", name);
    } else {
      one.input->problem =
          fmt::format("it would share the output {} with {}; {} tells them apart", name, other->input->path,
                      other->input->name == one.input->name ? "--root" : "--keep-extension");
    }
  }
}

}  // namespace

bool needs_header(const RunOptions& options, const SourceFile& source) {
  const auto has_format = [](const OutputOptions& output) { return output.format.has_value(); };
  return !keeps_format(options, source.format()) && !std::ranges::all_of(options.outputs, has_format);
}

io::FileFormat format_for(const RunOptions& options, const OutputOptions& output, const SourceFile& source) {
  if (output.format) return *output.format;
  const auto format = keeps_format(options, source.format()) ? source.format() : io::default_format(source.header());
  if (options.mask && !io::facts_of(format).labels) return io::FileFormat::png;
  return output.lossless && format == io::FileFormat::jpeg ? io::FileFormat::png : format;
}

fs::path path_for(const RunOptions& options, const OutputOptions& output, const Input& input, io::FileFormat format) {
  std::error_code ignored;
  if (options.in_place) return fs::is_symlink(input.path, ignored) ? resolved(input.path) : fs::path(input.path);
  if (output.is_file) return output.path;
  const std::string own = fs::path(input.name).extension();
  return (output.path / stem_for(options, output, input)) +=
         io::format_named(own) == format ? own : io::facts_of(format).extensions.front();
}

// An extension depends on the input's content, but only inputs that agree up to it need to be opened.
Namesakes mark_shared_outputs(const RunOptions& options, const std::vector<fs::path>& folders, Inputs& inputs) {
  std::unordered_map<std::uint64_t, std::vector<std::pair<Input*, std::size_t>>> by_stem;
  for (Input& input : inputs.all) {
    for (std::size_t pair = 0; pair < folders.size() && input.problem.empty(); ++pair) {
      const fs::path stem = folders[pair] / stem_for(options, options.outputs[pair], input);
      by_stem[hash_of(folded(stem.native()))].emplace_back(&input, pair);
    }
  }
  Namesakes namesakes;
  const auto is_ours = [&](const auto& sharer) { return sharer.first->belongs_to(options.shard); };
  for (const auto& [stem, sharers] : by_stem) {
    if (sharers.size() == 1 || std::ranges::none_of(sharers, is_ours)) continue;
    std::map<std::string, std::vector<Candidate>> by_path;
    for (const auto& [input, pair] : sharers) {
      Candidate candidate{input, pair};
      if (find_path(options, folders[pair], candidate)) by_path[folded(candidate.path.native())].push_back(candidate);
    }
    for (const auto& [path, alike] : by_path) {
      if (alike.size() > 1) mark_among(alike, namesakes);
    }
  }
  return namesakes;
}

}  // namespace texflow::command
