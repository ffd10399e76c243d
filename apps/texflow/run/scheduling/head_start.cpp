#include "apps/texflow/run/scheduling/head_start.hpp"

#include <unistd.h>

#include <algorithm>
#include <list>

#include "apps/texflow/run/scheduling/memory.hpp"

namespace texflow::command {
namespace {

// Whether every input will be decoded by the cores, at its full size.
bool decodes_everything(const RunOptions& options) {
  const auto has_stages = [](const OutputOptions& output) { return !output.script.steps().empty(); };
  return !options.dry_run && !options.resume && !options.shrink_on_load &&
         std::ranges::any_of(options.outputs, has_stages);
}

// PoCL sets a variable as it starts, while libjpeg reads its own for every file. The C library then frees the list of
// variables under the reader, unless that list is not its own.
void own_the_environment() {
  static auto& lists = *new std::list<std::vector<char*>>;
  char** end = environ;
  while (*end != nullptr) ++end;
  environ = lists.emplace_back(environ, end + 1).data();
}

}  // namespace

HeadStart::HeadStart(const RunOptions& options, const std::vector<const Input*>& inputs)
    : options_(options), inputs_(inputs), room_(static_cast<std::int64_t>(options.max_memory / 8)) {
  if (!decodes_everything(options) || options.device.tune) return;
  own_the_environment();
  // The driver needs a core too.
  const std::size_t count = std::min<std::size_t>(std::max(options.jobs - 1, 1), inputs.size());
  while (threads_.size() < count) threads_.emplace_back([this] { work(); });
}

void HeadStart::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
}

std::optional<HeadStart::Decoded> HeadStart::take(const Input& input) {
  const auto found = started_.find(&input);
  return found == started_.end() ? std::nullopt : found->second.get();
}

void HeadStart::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    if (stopped_ || room_ <= 0 || started_.size() == inputs_.size()) return;
    const Input* input = inputs_[started_.size()];
    std::promise<std::optional<Decoded>> promise;
    started_.emplace(input, promise.get_future());
    lock.unlock();
    promise.set_value(decode(*input));
  }
}

std::optional<HeadStart::Decoded> HeadStart::decode(const Input& input) try {
  const auto fits = [this](std::uint64_t bytes) {
    return bytes < least_streamed_bytes && (room_ -= static_cast<std::int64_t>(bytes)) >= 0;
  };
  SourceFile source(input.path);
  if (!source.reason_to_skip().empty() || source.is_mapped(options_) || !fits(source.stamp().bytes)) return {};
  source.load(options_);
  if (!source.reason_to_skip().empty()) return {};
  if (!fits(source_bytes(source.header(), source.header().frames.front().size))) return {};
  return Decoded{source.stamp(), io::decode(source.bytes(), source.decoding())};
} catch (const std::exception&) {
  return {};
}

}  // namespace texflow::command
