// The one rule for what an output lacks: in place it must lack nothing, and elsewhere each loss is named.
#pragma once

#include "apps/texflow/run/scheduling/job.hpp"

namespace texflow::command {

/// Applies the rule, and then writes the file, except in a dry run. Throws if it is refused.
void deliver(Workshop& shop, Job& job, const Target& target, const io::Encoded& file);
/// The same for a file whose losses are known once `write` has made it. A refused one is not left.
void deliver(Workshop& shop, Job& job, const Target& target,
             const std::function<std::vector<io::Loss>(const ByteSink&)>& write);

/// Applies it before there are pixels. A change of format or to fewer bits counts too, even if it was asked for.
void refuse_in_place(const io::Contents& source, const io::Contents& result, io::FileFormat format,
                     std::vector<io::Loss> losses);

}  // namespace texflow::command
