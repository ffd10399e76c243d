#include "runtime/io/metadata/iptc.hpp"

#include <algorithm>

#include "runtime/core/numbers.hpp"
#include "runtime/io/byte_order.hpp"

namespace texflow::io {
namespace {

constexpr std::uint8_t iptc_field_marker = 0x1c;
constexpr int iptc_application_record = 2;
constexpr std::string_view iptc_resource = "8BIM\4\4";

}  // namespace

std::optional<Bytes> iptc_without(ByteSpan iptc, IptcFilter unwanted) {
  Bytes kept;
  while (holds(iptc, 0, 5) && iptc[0] == iptc_field_marker) {
    std::uint64_t length = number_at(iptc, 3, 2, std::endian::big);
    if (length > 0x7fff) {  // Then it gives the width of the real length, which follows.
      const int width = static_cast<int>(length & 0x7fff);
      if (width > 4) return std::nullopt;
      length = std::uint64_t{number_at(iptc, 5, width, std::endian::big)} + width;
    }
    if (!holds(iptc, 5, length)) return std::nullopt;
    if (iptc[1] != iptc_application_record || !unwanted(iptc[2])) append(kept, iptc.first(5 + length));
    iptc = iptc.subspan(5 + length);
  }
  const bool only_padding = std::ranges::all_of(iptc, [](std::uint8_t byte) { return byte == 0; });
  return only_padding ? std::optional(std::move(kept)) : std::nullopt;
}

// A resource is a signature, a number, a counted name and counted data.
ByteSpan iptc_in_resources(ByteSpan resources) {
  for (std::uint64_t at = 0; holds(resources, at, 12);) {
    const std::uint64_t data = at + 6 + round_up(1 + resources[at + 6], 2) + 4;
    if (data > resources.size()) break;
    const std::uint64_t length = number_at(resources, data - 4, 4, std::endian::big);
    if (has_text(resources, at, iptc_resource)) {
      return resources.subspan(data, std::min(length, resources.size() - data));
    }
    at = data + round_up<std::uint64_t>(length, 2);
  }
  return {};
}

Bytes resources_of_iptc(ByteSpan iptc) {
  if (iptc.empty()) return {};
  Bytes resources(12 + round_up<std::size_t>(iptc.size(), 2));
  std::ranges::copy(iptc_resource, resources.begin());
  put_number(resources, 8, 4, std::endian::big, iptc.size());
  std::ranges::copy(iptc, resources.begin() + 12);
  return resources;
}

}  // namespace texflow::io
