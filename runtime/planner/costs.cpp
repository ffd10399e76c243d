#include "runtime/planner/costs.hpp"

#include <nlohmann/json.hpp>

#include "data/rules/embedded.hpp"

namespace texflow::planner {
namespace {

/// A fetch costs about the same whatever it returns, so what matters is the bytes in a texel.
const char* texel_class(Format format) {
  const int bytes = pixel_bytes(backend::texel_format(format));
  return channels_of(format) == 3 ? "packed" : bytes < 4 ? "narrow" : bytes == 4 ? "word" : "wide";
}

}  // namespace

std::string Rules::class_of(const backend::Abilities& device) {
  if (device.info.api == Api::cuda) return "cuda";
  return device.is_cpu() ? "opencl cpu" : device.compute_capability > 0 ? "opencl nvidia" : "opencl gpu";
}

const Rules& Rules::for_device(const backend::Abilities& device) {
  static const auto all = [] {
    std::map<std::string, Rules> classes;
    const auto file = nlohmann::json::parse(embedded::storage_rules.text);
    for (const auto& [name, entry] : file.at("classes").items()) {
      classes[name].device_class_ = name;
      entry.at("factors").get_to(classes[name].factors_);
    }
    return classes;
  }();
  return all.at(class_of(device));
}

std::string Rules::read_key(kernel::Pattern pattern, Format format, Storage storage) {
  return fmt::format("read {} {} {}", std::array{"stream", "gather", "sample"}[static_cast<std::size_t>(pattern)],
                     texel_class(format), to_string(storage));
}

std::string Rules::write_key(Format format, Storage storage) {
  return fmt::format("write {} {}", texel_class(format), to_string(storage));
}

double Rules::read_factor(kernel::Pattern pattern, Format format, Storage storage) const {
  return storage == Storage::buffer ? 1 : factor(read_key(pattern, format, storage));
}

double Rules::write_factor(Format format, Storage storage) const {
  return backend::is_tiled(storage) ? factor(write_key(format, storage)) : 1;
}

double Rules::factor(const std::string& key) const {
  constexpr double unmeasured = 2;
  const auto found = factors_.find(key);
  return found == factors_.end() ? unmeasured : found->second;
}

}  // namespace texflow::planner
