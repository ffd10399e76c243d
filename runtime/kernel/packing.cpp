#include "runtime/kernel/packing.hpp"

#include <cstring>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::kernel {
namespace {

class Packer {
 public:
  Packer(int places, std::size_t max_block_bytes) : max_block_bytes_(max_block_bytes) {
    packed_.block.resize(sizeof(Place) * places);
    fields_ = fmt::format("  Place places[{}];\n", places);
  }

  /// Before any value, so that its handle is aligned and has room.
  void add_volume(const std::string& name, std::shared_ptr<const Volume> volume) {
    packed_.volumes.emplace_back(std::move(volume), packed_.block.size());
    packed_.block.resize(packed_.block.size() + sizeof(std::uint64_t));
    fields_ += fmt::format("  TEXTURE {};\n", name);
    macros_ += fmt::format("#define {0} args->{0}\n", name);
  }

  void add(const std::string& name, const Arguments::Entry& entry) {
    if (entry.shape != Arguments::Shape::table) {
      add_value(name, entry.type, entry.shape == Arguments::Shape::array, entry.bytes);
      return;
    }
    tables_.push_back({&entry.bytes, add_value(name + "_at", "int", false, std::vector<std::byte>(sizeof(int)))});
    macros_ += fmt::format("#define {0} {1}_table(TABLES + {0}_at)\n", name, entry.type);
  }

  /// Tables go last, so that their lengths move nothing that the source depends on.
  PackedArguments finish(std::string* declarations) {
    for (const auto& [bytes, slot] : tables_) {
      const std::size_t start = round_up<std::size_t>(packed_.tables.size(), 16);
      packed_.tables.resize(start);
      packed_.tables.insert(packed_.tables.end(), bytes->begin(), bytes->end());
      const auto offset = static_cast<int>(start);
      std::memcpy(slot.first->data() + slot.second, &offset, sizeof offset);
    }
    packed_.block.resize(round_up(packed_.block.size(), alignof(Place)));
    if (declarations != nullptr) *declarations = "typedef struct {\n" + fields_ + "} Arguments;\n" + macros_;
    return std::move(packed_);
  }

 private:
  using Slot = std::pair<std::vector<std::byte>*, std::size_t>;

  Slot add_value(const std::string& name, const char* type, bool array, const std::vector<std::byte>& bytes) {
    const bool in_block = packed_.block.size() + bytes.size() <= max_block_bytes_;
    auto& home = in_block ? packed_.block : packed_.tables;
    const std::size_t offset = home.size();
    home.insert(home.end(), bytes.begin(), bytes.end());
    if (in_block) {
      fields_ += fmt::format("  {} {}{};\n", type, name, array ? fmt::format("[{}]", bytes.size() / 4) : "");
      macros_ += fmt::format("#define {0} args->{0}\n", name);
    } else {
      macros_ += fmt::format("#define {} {}_table(TABLES + {}){}\n", name, type, offset, array ? "" : "[0]");
    }
    return {&home, offset};
  }

  std::size_t max_block_bytes_;
  PackedArguments packed_;
  std::vector<std::pair<const std::vector<std::byte>*, Slot>> tables_;
  std::string fields_;
  std::string macros_;
};

}  // namespace

PackedArguments ArgumentLayout::pack(const ParameterValues& parameters, std::string* declarations) const {
  Packer packer(places, max_block_bytes);
  std::vector<Arguments> collected(sources.size(), Arguments(parameters));
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    sources[index].write(collected[index]);
    for (const auto& entry : collected[index].entries()) bytes += entry.bytes.size();
    check_table_bytes(bytes, "a kernel");
    for (const auto& [name, volume] : collected[index].volumes())
      packer.add_volume(sources[index].prefix + name, volume);
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    for (const auto& entry : collected[index].entries()) packer.add(sources[index].prefix + entry.name, entry);
  }
  PackedArguments packed = packer.finish(declarations);
  for (const Arguments& arguments : collected) packed.variable = packed.variable || arguments.variable();
  return packed;
}

}  // namespace texflow::kernel
