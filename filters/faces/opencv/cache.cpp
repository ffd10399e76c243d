#include "filters/faces/opencv/cache.hpp"

#include <algorithm>
#include <list>
#include <mutex>
#include <texflow/opencv.hpp>

#include "filters/faces/opencv/arguments.hpp"
#include "filters/faces/opencv/pending.hpp"
#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"

namespace texflow::ocv {
namespace {

/// A runner leaves the cache while it is in use, so threads that make the same call get one each.
class RunnerCache {
 public:
  using MakeRunner = std::function<ArrayRunner(const Site&)>;

  static RunnerCache& instance() {
    static auto& cache = *new RunnerCache;  // Drivers may be gone before static objects are destroyed.
    return cache;
  }

  void run(const std::string& key, const Arrays& arrays, const calls::Call& call, const MakeRunner& make) {
    const Site site = arrays.site();
    Entries taken = take(key, site);
    if (taken.empty()) taken.push_back({key, make(site)});
    ArrayRunner& runner = taken.front().runner;
    runner.set_values(call);
    runner.run(arrays);
    give_back(std::move(taken));
  }

  void clear() {
    Entries evicted;  // Runners wait for their work when they are destroyed, so that happens after the unlocking.
    const std::lock_guard lock(mutex_);
    evicted.swap(entries_);
  }

 private:
  struct Entry {
    std::string key;
    ArrayRunner runner;
  };
  using Entries = std::list<Entry>;
  static constexpr std::size_t capacity = 32;

  Entries take(const std::string& key, const Site& site) {
    Entries taken;
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.key == key && entry.runner.site() == site; });
    if (found != entries_.end()) taken.splice(taken.end(), entries_, found);
    return taken;
  }

  void give_back(Entries taken) {
    Entries evicted;
    const std::lock_guard lock(mutex_);
    entries_.splice(entries_.begin(), taken);
    if (entries_.size() > capacity) evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }

  std::mutex mutex_;
  Entries entries_;  ///< The last used first.
};

}  // namespace

void run_call(const calls::Call& call, const Arrays& arrays) {
  require(!arrays.inputs.empty(), "there is no array");
  std::string key = call.key;
  calls::add_to_key(key, call.masking);
  std::vector<calls::ArrayType> types;
  for (const auto& input : arrays.inputs) {
    require(!input.empty(), "an array is empty");
    calls::add_to_key(key, types.emplace_back(array_type(input.type())));
  }
  RunnerCache::instance().run(key, arrays, call, [&](const Site& site) {
    return ArrayRunner({call, types, site.device()}, site);
  });
}

void run(const Pipeline& pipeline, std::initializer_list<cv::_InputArray> inputs,
         std::initializer_list<cv::_OutputArray> outputs) {
  for (const auto& input : inputs) {
    if (!input.empty()) format_of(input.type());  // Refuses doubles.
  }
  // The cached runner holds the pipeline, so no other can have this address.
  std::string key = "run";
  calls::add_to_key(key, reinterpret_cast<std::uintptr_t>(&Internals::state(pipeline)));
  RunnerCache::instance().run(key, {inputs, outputs}, {},
                              [&](const Site& site) { return ArrayRunner(calls::CompiledCall(pipeline), site); });
}

void run(const Pipeline& pipeline, cv::InputArray src, cv::OutputArray dst) {
  run(pipeline, std::initializer_list<cv::_InputArray>{src}, std::initializer_list<cv::_OutputArray>{dst});
}

void apply(cv::InputArray src, cv::OutputArray dst, const Filter& filter) {
  require(!src.empty(), "an array is empty");
  const Arrays arrays{{&src, 1}, {&dst, 1}};
  const Site site = arrays.site();
  ArrayRunner(calls::CompiledCall(compile(filter, format_of(src.type()), site.device())), site).run(arrays);
  release_finished();
}

void clear_cache() {
  RunnerCache::instance().clear();
  release_finished();
}

}  // namespace texflow::ocv
