// Lays a kernel's values out. Those that never change are written here, once. Those that depend on sizes or parameters
// get a place in a record, which a `Dispatch` fills for each item.
#pragma once

#include <functional>
#include <string>

#include "runtime/kernel/stage.hpp"

namespace texflow::kernel {

/// Constant tables start on a cache line, so that a warp's load touches no more lines than it must.
constexpr std::size_t table_alignment = 128;

/// Where an image lies within what is bound. It and `LaunchHeader` mirror dialect/tables.cl.
struct Place {
  std::int64_t offset = 0;  ///< In bytes; in texels for a 1D image. So is `pitch`. For a 2D texture, its handle.
  std::int64_t plane_pitch = 0;
  std::int32_t pitch = 0;
  std::int32_t x = 0;  ///< The first texel in a 2D texture.
  std::int32_t y = 0;
  std::int32_t unused = 0;
};

/// The start of every argument block. dialect/binding.cl shows how a group finds its item by it.
struct LaunchHeader {
  std::int32_t constants = 0;  ///< It and the next three are offsets in the tables.
  std::int32_t values = 0;
  std::int32_t starts = 0;
  std::int32_t owners = 0;
  std::int32_t shift = 0;
  std::int32_t each = 0;  ///< The groups of an item, if all have as many.
  std::int32_t first_group = 0;
  std::int32_t unused = 0;
};

/// One stage's values, and the prefix that its `$` stands for.
struct ArgumentSource {
  std::string prefix;
  std::function<void(Arguments&)> write;
  std::vector<int> size_ids{};  ///< The result's, then the inputs'.
  std::vector<Slot> slots{};    ///< For each of its values, once it is known to vary.
};

/// A record is the number of groups across, a spare word, the sizes, and then the values that vary.
inline constexpr int sizes_in_record = 8;

/// A table that a setup writes.
struct ReservedTable {
  std::size_t slot;
  std::string name;
  const char* type;
};

struct ArgumentLayout {
  /// Records and places lie in tables, and the block holds where. Otherwise the block holds those of one item.
  bool tabled = false;
  std::vector<std::byte> block;  ///< The header, the places, the record, and then the constants.
  std::size_t record_at = 0;
  std::size_t record_bytes = 0;
  std::vector<std::byte> constants;  ///< Those that lie in tables.
  /// Each with the place in `block` for its handle.
  std::vector<std::pair<std::shared_ptr<const Volume>, std::size_t>> volumes;
  std::vector<int> size_ids;
  std::vector<ArgumentSource> varying;
  std::vector<ReservedTable> reserved;
  std::vector<std::size_t> on_device;  ///< The indices of the parameters that it reads there.
  Size groups{};                       ///< If a stage set them, for the item that the plan is first made for.
  /// The memory that the kernel takes after its images: what the host uploads, and what the device fills.
  bool takes_tables = false;
  bool takes_filled = false;
};

/// What a kernel's values come from.
struct ArgumentNeeds {
  std::vector<ArgumentSource> sources;
  std::vector<int> size_ids{};
  int places = 0;
  bool is_setup = false;
  /// The layouts of the kernel's setups, with their stages' prefixes. Their slots get their mirrors.
  std::vector<std::pair<ArgumentLayout*, std::string>> setups{};
};

/// Also writes the structs and macros through which kernel text reaches the values.
ArgumentLayout lay_out(const ArgumentNeeds& needs, const Conditions& conditions, std::span<const Size> sizes,
                       const backend::Abilities& device, std::string& declarations);

}  // namespace texflow::kernel
