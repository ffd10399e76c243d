#include "apps/texflow/run/filtering/stages.hpp"

#include <algorithm>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {

Stages::Stages(const Script& script, const Treatment& treatment, Format input, const Device& device,
               const CompileOptions& options)
    : script_(script),
      filter_(script.filter(treatment)),
      pipeline_(compile(filter_, input, device, options)),
      result_format_(pipeline_.output_formats().front()) {
  const auto& steps = script.steps();
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const StageRole role = steps[step].stage->role;
    const bool moves = role == StageRole::placement || role == StageRole::resampling;
    if (moves || (role == StageRole::unknown && !treatment.mask)) moving_steps_.push_back(step);
  }
  if (moving_steps_.size() < 2) return;
  Graph graph;
  Node node = graph.input(input);
  for (std::size_t step = 0; step <= moving_steps_.back(); ++step) {
    node = node | script.step_filter(step, {.mask = treatment.mask});
    if (std::ranges::binary_search(moving_steps_, step)) graph.output(node);
  }
  stops_ = graph.compile(device, {.use_records = false, .max_pixels = options.max_pixels});
}

std::optional<io::Mapping> Stages::mapping(Size from, Size to) const {
  const std::vector<Size> sizes = stops_ ? stops_->output_sizes({from}) : std::vector{to};
  io::Mapping whole = io::unmoved;
  for (std::size_t i = 0; i < moving_steps_.size(); from = sizes[i++]) {
    const auto one = script_.step_mapping(moving_steps_[i], from, sizes[i]);
    if (!one) return std::nullopt;
    for (int turn = 0; turn < script_.steps()[moving_steps_[i]].times; ++turn) whole = io::chained(whole, *one);
  }
  return from == to ? std::optional(whole) : std::nullopt;
}

StagesCache::StagesCache(const Script& script, const Treatment& usual, Device device, const CompileOptions& options)
    : script_(script), device_(std::move(device)), options_(options) {
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::s16, Depth::f32}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Format format = make_format(depth, channels);
      usual_.emplace(key_of(usual, format), compiled(usual, format));
    }
  }
  if (std::ranges::all_of(usual_, [](const auto& entry) { return std::holds_alternative<Error>(entry.second); })) {
    fail(ErrorKind::invalid_argument, "{}", std::get<Error>(usual_.at(key_of(usual, Format::u8x3))).what());
  }
}

StagesCache::Key StagesCache::key_of(const Treatment& treatment, Format format) {
  return {format,         treatment.alpha, treatment.linear,
          treatment.mask, treatment.curve, treatment.no_data ? fmt::to_string(*treatment.no_data) : ""};
}

StagesCache::Entries::mapped_type StagesCache::compiled(const Treatment& treatment, Format format) const {
  try {
    return std::make_shared<const Stages>(script_, treatment, format, device_, options_);
  } catch (const Error& error) {
    return error;
  }
}

std::shared_ptr<const Stages> StagesCache::get(const Treatment& treatment, Format format) const {
  const auto stages_in = [](const Entries::mapped_type& entry) {
    if (const auto* error = std::get_if<Error>(&entry)) throw Error(*error);
    return std::get<0>(entry);
  };
  const Key key = key_of(treatment, format);
  if (const auto found = usual_.find(key); found != usual_.end()) return stages_in(found->second);
  const std::lock_guard lock(mutex_);
  if (!others_.contains(key)) {
    constexpr std::size_t most_kept = 64;  // Every file may bring a curve or a no-data value of its own.
    if (others_.size() == most_kept) others_.clear();
    others_.emplace(key, compiled(treatment, format));
  }
  return stages_in(others_.at(key));
}

}  // namespace texflow::command
