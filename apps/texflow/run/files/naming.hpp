// The format and the path of each output, and the inputs whose outputs would collide.
#pragma once

#include <map>

#include "apps/texflow/run/files/inputs.hpp"
#include "apps/texflow/run/files/source.hpp"

namespace texflow::command {

/// Whether `format_for` needs the source to be loaded.
bool needs_header(const RunOptions& options, const SourceFile& source);
io::FileFormat format_for(const RunOptions& options, const OutputOptions& output, const SourceFile& source);
fs::path path_for(const RunOptions& options, const OutputOptions& output, const Input& input, io::FileFormat format);

/// For an input and a pair, another input whose output differs from that one only in letter case.
using Namesakes = std::map<std::pair<const Input*, std::size_t>, const Input*>;

/// Gives a `problem` to this shard's inputs that would share an output. `folders` are the pairs', resolved.
Namesakes mark_shared_outputs(const RunOptions& options, const std::vector<fs::path>& folders, Inputs& inputs);

}  // namespace texflow::command
