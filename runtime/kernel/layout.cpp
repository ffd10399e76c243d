#include "runtime/kernel/layout.hpp"

#include <algorithm>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::kernel {
namespace {

using Shape = Arguments::Shape;

struct Collected {
  std::string name;
  const char* type;
  Shape shape;
  std::vector<std::byte> bytes;
  std::size_t number = 0;
};

/// Runs a source once, to learn its values and whether they vary.
class Collector final : public Arguments {
 public:
  Collector(const ArgumentSource& source, const ParameterValues& parameters, std::span<const Size> sizes)
      : Arguments(parameters, sizes, 1) {
    size_ids_ = source.size_ids;
    source.write(*this);
  }

  void set_volume(std::string_view name, std::shared_ptr<const Volume> volume) override {
    volumes.emplace_back(name, std::move(volume));
  }
  [[nodiscard]] Size groups() const { return groups_; }

  std::vector<Collected> collected;
  std::vector<std::pair<std::string, std::shared_ptr<const Volume>>> volumes;

 private:
  void put(const Value& value) override {
    collected.push_back(
        {std::string(value.name), value.type, value.shape, {value.bytes.begin(), value.bytes.end()}, value.number});
  }
};

/// A C struct that is being declared.
struct Fields {
  /// Returns its offset. `count` is 0 for a scalar.
  std::size_t add(std::string_view type, std::string_view name, std::size_t count, std::size_t length) {
    align(count == 0 ? length : 4);
    text += fmt::format("  {} {}{};\n", type, name, count == 0 ? "" : fmt::format("[{}]", count));
    return std::exchange(bytes, bytes + length);
  }
  std::size_t add(const std::string& name, const Collected& value) {
    return add(value.type, name, value.shape == Shape::array ? value.bytes.size() / 4 : 0, value.bytes.size());
  }
  int add_offset(const std::string& name) { return static_cast<int>(add("int", name + "_at", 0, 4)); }
  void align(std::size_t multiple) {
    for (; bytes % multiple != 0; bytes += 4) text += fmt::format("  int unused{};\n", bytes);
  }

  std::string text;
  std::size_t bytes = 0;
};

class Layouter {
 public:
  Layouter(const ArgumentNeeds& needs, const std::vector<std::unique_ptr<Collector>>& collectors, bool tabled,
           std::size_t room)
      : needs_(needs), collectors_(collectors), room_(room), layout_{.tabled = tabled, .size_ids = needs.size_ids} {}

  /// Nothing if one item's record does not fit in the block.
  std::optional<ArgumentLayout> run(std::string& declarations) {
    block_.add("Launch", "launch", 0, 8);
    block_.bytes = sizeof(LaunchHeader);
    if (const std::size_t places = needs_.places; places > 0) {
      block_.add(layout_.tabled ? "int" : "Place", "places", places, places * (layout_.tabled ? 4 : sizeof(Place)));
    }
    add_record();
    for (std::size_t index = 0; index < collectors_.size(); ++index) {
      for (const auto& [name, volume] : collectors_[index]->volumes) {
        const std::string whole = needs_.sources[index].prefix + name;
        layout_.volumes.emplace_back(volume, block_.add("TEXTURE", whole, 0, sizeof(std::uint64_t)));
        define(whole, "COMMON->" + whole);
      }
    }
    if (!layout_.tabled && block_.bytes > room_) return {};

    for (std::size_t index = 0; index < collectors_.size(); ++index) {
      if (collectors_[index]->groups() != Size{}) layout_.groups = collectors_[index]->groups();
      if (varies(index)) continue;
      for (const Collected& value : collectors_[index]->collected)
        add_constant(needs_.sources[index].prefix + value.name, value);
    }
    place_tables();
    block_.align(8);
    layout_.block.resize(block_.bytes);
    layout_.takes_tables = layout_.takes_tables || layout_.tabled;
    declarations = fmt::format("typedef RECORD {{\n{}}} Values;\ntypedef struct {{\n{}}} Arguments;\n{}", record_.text,
                               block_.text, macros_);
    return std::move(layout_);
  }

 private:
  [[nodiscard]] bool varies(std::size_t source) const { return needs_.is_setup || collectors_[source]->asked() != 0; }
  void define(std::string_view name, std::string_view value) { macros_ += fmt::format("#define {} {}\n", name, value); }

  void add_record() {
    record_.add("int", "across", 0, 4);
    record_.align(sizes_in_record);
    const std::size_t sizes = needs_.size_ids.size();
    if (sizes > 0) record_.add("Extent", "sizes", sizes, sizes * sizeof(Size));
    for (const auto& [setup, prefix] : needs_.setups) {
      for (auto& [slot, name, type] : setup->reserved) {
        setup->varying.front().slots[slot].mirror = record_.add_offset(prefix + name);
        define(prefix + name, fmt::format("{}_table(filled_tables + args->values.{}{}_at)", type, prefix, name));
        layout_.takes_filled = true;
      }
    }
    for (std::size_t index = 0; index < collectors_.size(); ++index) {
      if (!varies(index)) continue;
      ArgumentSource& source = layout_.varying.emplace_back(needs_.sources[index]);
      for (const Collected& value : collectors_[index]->collected) {
        if (value.shape == Shape::reserved) layout_.reserved.push_back({source.slots.size(), value.name, value.type});
        if (value.shape >= Shape::device_scalar) layout_.on_device.push_back(value.number);
        source.slots.push_back(add_varying(source.prefix + value.name, value));
      }
    }
    record_.align(layout_.tabled ? 16 : 8);
    layout_.record_bytes = record_.bytes;
    if (layout_.tabled) return;
    layout_.record_at = block_.add("Values", "values", 0, 8);
    block_.bytes = layout_.record_at + record_.bytes;
  }

  Slot add_varying(const std::string& name, const Collected& value) {
    // A group copies its record into registers, where an array would be in the way.
    const bool has_room = !layout_.tabled && block_.bytes + record_.bytes + value.bytes.size() <= room_;
    if (value.shape == Shape::scalar || (value.shape == Shape::array && has_room)) {
      define(name, "args->values." + name);
      return {static_cast<int>(record_.add(name, value))};
    }
    const bool uploaded = value.shape == Shape::array || value.shape == Shape::table;
    (uploaded ? layout_.takes_tables : layout_.takes_filled) = true;
    define(name, fmt::format("{}_{}({} + args->values.{}_at){}", value.type,
                             value.shape == Shape::reserved ? "reserved" : "table",
                             uploaded ? "uploaded_tables" : "filled_tables", name,
                             value.shape == Shape::device_scalar ? "[0]" : ""));
    return {record_.add_offset(name), false};
  }

  /// Returns where its bytes are.
  std::pair<std::vector<std::byte>*, std::size_t> add_constant(const std::string& name, const Collected& value) {
    if (value.shape == Shape::table) {
      layout_.takes_tables = true;
      tables_.emplace_back(&value.bytes,
                           add_constant(name + "_at", {{}, "int", Shape::scalar, std::vector<std::byte>(4)}));
      define(name, fmt::format("{}_table(CONSTANT_AT({}_at))", value.type, name));
      return {};
    }
    const bool in_block = block_.bytes + value.bytes.size() <= room_;
    std::vector<std::byte>& home = in_block ? layout_.block : layout_.constants;
    const std::size_t offset = in_block ? block_.add(name, value) : home.size();
    home.resize(offset);
    home.insert(home.end(), value.bytes.begin(), value.bytes.end());
    layout_.takes_tables = layout_.takes_tables || !in_block;
    define(name, in_block ? "COMMON->" + name
                          : fmt::format("{}_table(CONSTANT_AT({})){}", value.type, offset,
                                        value.shape == Shape::array ? "" : "[0]"));
    return {&home, offset};
  }

  /// Tables go last, so that their lengths move nothing that the source depends on.
  void place_tables() {
    for (const auto& [bytes, slot] : tables_) {
      const auto start = static_cast<int>(round_up(layout_.constants.size(), table_alignment));
      layout_.constants.resize(start);
      layout_.constants.insert(layout_.constants.end(), bytes->begin(), bytes->end());
      std::memcpy(slot.first->data() + slot.second, &start, sizeof start);
    }
  }

  const ArgumentNeeds& needs_;
  const std::vector<std::unique_ptr<Collector>>& collectors_;
  std::size_t room_;
  ArgumentLayout layout_;
  Fields block_;
  Fields record_;
  std::string macros_;
  std::vector<std::pair<const std::vector<std::byte>*, std::pair<std::vector<std::byte>*, std::size_t>>> tables_;
};

}  // namespace

ArgumentLayout lay_out(const ArgumentNeeds& needs, const Conditions& conditions, std::span<const Size> sizes,
                       const backend::Abilities& device, std::string& declarations) {
  std::vector<std::unique_ptr<Collector>> collectors;
  std::size_t bytes = 0;
  for (const ArgumentSource& source : needs.sources) {
    collectors.push_back(std::make_unique<Collector>(source, *conditions.parameters, sizes));
    for (const Collected& value : collectors.back()->collected) bytes += value.bytes.size();
    check_table_bytes(bytes, "a kernel");
  }
  // Each handle is an argument too, and the struct is padded.
  const std::size_t room = device.max_argument_bytes - sizeof(std::uint64_t) * (needs.places + 3);
  for (bool tabled = conditions.batched;; tabled = true) {
    if (auto layout = Layouter(needs, collectors, tabled, room).run(declarations)) return std::move(*layout);
  }
}

}  // namespace texflow::kernel
