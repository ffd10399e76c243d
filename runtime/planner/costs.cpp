#include "runtime/planner/costs.hpp"

#include <nlohmann/json.hpp>

#include "data/rules/embedded.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::planner {
namespace {

/// A fetch costs about the same whatever it returns, so what matters is the bytes in a texel.
const char* texel_class(Format format) {
  const int bytes = pixel_bytes(backend::texel_format(format));
  return channels_of(format) == 3 ? "packed" : bytes < 4 ? "narrow" : bytes == 4 ? "word" : "wide";
}

double image_bytes(const kernel::Term& term) {
  return static_cast<double>(pixel_count(term.size)) * pixel_bytes(term.format);
}

double bytes_read(const kernel::Fusion& fusion) {
  double bytes = 0;
  for (const int read : fusion.reads()) bytes += image_bytes(fusion.terms[read]);
  return bytes;
}

}  // namespace

double bytes_moved(const kernel::Fusion& fusion) { return bytes_read(fusion) + image_bytes(fusion.terms.back()); }

std::vector<double> read_shares(const kernel::Fusion& fusion) {
  const double total = bytes_read(fusion);
  std::vector<double> shares;
  for (const int read : fusion.reads()) shares.push_back(image_bytes(fusion.terms[read]) / total);
  return shares;
}

const Rules& Rules::for_device(const backend::Abilities& device) {
  static const auto all = [] {
    std::map<std::string, Rules> classes;
    const auto file = nlohmann::json::parse(embedded::storage_rules.text);
    for (const auto& [name, entry] : file.at("classes").items()) {
      entry.at("bytes_per_microsecond").get_to(classes[name].bytes_per_microsecond_);
      entry.at("factors").get_to(classes[name].factors_);
    }
    return classes;
  }();
  return all.at(device.device_class());
}

std::string Rules::read_key(kernel::Pattern pattern, const kernel::Term& read, Storage storage) {
  if (pattern == kernel::Pattern::sample && !read.traits.can_interpolate) pattern = kernel::Pattern::gather;
  return fmt::format("read {} {} {}", std::array{"stream", "gather", "sample"}[static_cast<std::size_t>(pattern)],
                     texel_class(read.format), to_string(storage));
}

std::string Rules::write_key(Format format, Storage storage) {
  return fmt::format("write {} {}", texel_class(format), to_string(storage));
}

double Rules::factor(const kernel::Fusion& fusion, kernel::Pattern pattern, std::span<const Storage> storages) const {
  const std::vector<double> shares = read_shares(fusion);
  double reading = 0;
  for (std::size_t i = 0; const int read : fusion.reads()) {
    reading +=
        shares[i] * (storages[i] == Storage::buffer ? 1 : listed(read_key(pattern, fusion.terms[read], storages[i])));
    ++i;
  }
  const Storage written = storages.back();
  return reading * (backend::is_tiled(written) ? listed(write_key(fusion.terms.back().format, written)) : 1);
}

double Rules::usual_time(const kernel::Fusion& fusion) const { return bytes_moved(fusion) / bytes_per_microsecond_; }

double Rules::tiling_time(Size size, Format format) const {
  return 2 * image_bytes({.size = size, .format = format}) / bytes_per_microsecond_;
}

double Rules::listed(const std::string& key) const {
  constexpr double unmeasured = 2;
  const auto found = factors_.find(key);
  return found == factors_.end() ? unmeasured : found->second;
}

}  // namespace texflow::planner
