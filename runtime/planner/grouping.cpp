#include "runtime/planner/grouping.hpp"

#include <algorithm>

#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

using Kind = kernel::Stage::Kind;

// What one expression may grow to, which bounds a kernel's parameters and its compile time.
constexpr int max_fused_stages = 64;
constexpr std::size_t max_fused_images = 8;

class Grouper {
 public:
  Grouper(const Lowered& lowered, const backend::Abilities& device, const Settings& settings)
      : lowered_(lowered), values_(lowered.values), device_(device), users_(values_.size()), claimed_(values_.size()) {
    result_.spines.resize(values_.size());
    for (int index = 0; index < std::ssize(values_); ++index) {
      result_.stored.push_back(!values_[index].stage || values_[index].storage || !settings.fuse ||
                               is(index, Kind::collective));
      if (const kernel::StagePtr& stage = values_[index].stage) {
        for (const int value : std::span(values_[index].inputs).last(stage->value_inputs()))
          result_.stored[value] = true;
      }
      for (const int input : values_[index].inputs) {
        if (users_[input].empty() || users_[input].back() != index) users_[input].push_back(index);
      }
    }
    for (const int output : lowered.outputs) result_.stored[output] = true;
  }

  Grouping run() {
    bound_expressions();
    for (int index = 0; index < std::ssize(values_); ++index) {
      if (is(index, Kind::neighbourhood)) absorb_followers(index);
    }
    store_transposed();
    for (int index = 0; index < std::ssize(values_); ++index) {
      if (result_.stored[index] && values_[index].stage && !claimed_[index]) result_.spines[index] = {index};
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is(int index, Kind kind) const {
    return values_[index].stage && values_[index].stage->kind() == kind;
  }

  /// Whether the threads of a kernel that it is fused into would each read or write in a row of their own.
  [[nodiscard]] bool scatters(int index) const {
    return is(index, Kind::map) && values_[index].stage->map_helpers().transposes && !device_.is_cpu();
  }

  /// Whether a neighbourhood loads whole rows of its inputs, and not just single pixels.
  [[nodiscard]] bool loads_rows(int index) const {
    const Value& value = values_[index];
    const kernel::Situation situation = lowered_.situation(value, device_);
    const bool is_dense = pixel_count(situation.inputs.front().size) < 8 * pixel_count(situation.output.size);
    return !value.stage->is_light(situation) || (value.stage->gains_from_sizes() && is_dense);
  }

  /// Gives a transposing map its own kernel if such a neighbourhood would read through it.
  void store_transposed() {
    std::vector<bool> is_loaded(values_.size());
    for (auto index = static_cast<int>(values_.size()) - 1; index >= 0; --index) {
      if (is_loaded[index] && scatters(index)) result_.stored[index] = true;
      for (const int input : values_[index].inputs) {
        if (result_.stored[input] || is_loaded[input]) continue;
        is_loaded[input] =
            is(index, Kind::neighbourhood) ? loads_rows(index) : is_loaded[index] && !result_.stored[index];
      }
    }
  }

  /// Stores the inputs of an expression that would grow too large. A value used twice is evaluated twice.
  void bound_expressions() {
    std::vector<int> stages(values_.size());
    std::vector<std::vector<int>> images(values_.size());
    const auto measure = [&](int index) {
      stages[index] = 1;
      images[index].clear();
      for (const int input : values_[index].inputs) {
        const bool ends = result_.stored[input] || is(input, Kind::neighbourhood);
        stages[index] += ends ? 0 : stages[input];
        for (const int image : ends ? std::vector{input} : images[input]) {
          if (std::count(images[index].begin(), images[index].end(), image) == 0) images[index].push_back(image);
        }
      }
      return stages[index] <= max_fused_stages && images[index].size() <= max_fused_images;
    };
    for (int index = 0; index < std::ssize(values_); ++index) {
      if (measure(index)) continue;
      for (const int input : values_[index].inputs) result_.stored[input] = true;
      measure(index);
    }
  }

  /// Lets a neighbourhood's kernel take in the pointwise stages and maps that alone use its result.
  void absorb_followers(int core) {
    std::vector<int> chain{core};
    while (!result_.stored[chain.back()] && users_[chain.back()].size() == 1) {
      const int user = users_[chain.back()].front();
      const bool follows = is(user, Kind::pointwise) || (is(user, Kind::map) && values_[user].inputs.size() == 1);
      if (!follows || claimed_[user]) break;
      chain.push_back(user);
    }

    const auto is_map = [this](int index) { return is(index, Kind::map); };
    const auto first_map = std::find_if(chain.begin(), chain.end(), is_map);
    bool general_only = false;
    if (first_map != chain.end()) {
      const Value& value = values_[core];
      if (!result_.stored[chain.back()]) {
        chain.erase(first_map, chain.end());  // Its users read through the maps.
      } else if (value.stage->is_light(lowered_.situation(value, device_))) {
        general_only = true;
      } else {
        const auto blocks = [&](int index) {
          return is_map(index) && (!values_[index].stage->map_helpers().place || scatters(index));
        };
        chain.erase(std::find_if(chain.begin(), chain.end(), blocks), chain.end());
      }
    }
    if (!result_.stored[chain.back()] && !device_.is_cpu()) end_at_narrowest(chain);
    for (const int index : chain) claimed_[index] = true;
    result_.stored[chain.back()] = true;
    if (!general_only) result_.spines[chain.back()] = chain;
  }

  /// Leaves the stages that widen a result to the kernels that read it, so that fewer bytes pass through memory.
  void end_at_narrowest(std::vector<int>& chain) const {
    const auto bytes = [this](int index) { return pixel_bytes(values_[index].image.format); };
    std::size_t length = chain.size();
    for (std::size_t last = length - 1; last > 0 && values_[chain[last]].inputs.size() == 1; --last) {
      if (bytes(chain[last - 1]) < bytes(chain[length - 1])) length = last;
    }
    chain.resize(length);
  }

  const Lowered& lowered_;
  const std::vector<Value>& values_;
  const backend::Abilities& device_;
  std::vector<std::vector<int>> users_;
  std::vector<bool> claimed_;
  Grouping result_;
};

}  // namespace

Grouping group(const Lowered& lowered, const backend::Abilities& device, const Settings& settings) {
  return Grouper(lowered, device, settings).run();
}

}  // namespace texflow::planner
