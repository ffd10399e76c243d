#include "runtime/kernel/binding_records.hpp"

#include <algorithm>

#include "runtime/core/checks.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::kernel {
namespace {

class Filler final : public Arguments {
 public:
  Filler(const Item& item, WaveTables& tables, std::byte* record, std::byte* reader, Size groups)
      : Arguments(item.parameters, item.sizes, tables.items), row_(item.index), tables_(tables), reader_(reader) {
    record_ = record;
    groups_ = groups;
  }

  Causes run(const ArgumentSource& source) {
    forget();
    size_ids_ = source.size_ids;
    slot_ = source.slots.data();
    source.write(*this);
    return asked();
  }
  [[nodiscard]] Size groups() const { return groups_; }
  void set_volume(std::string_view /*name*/, std::shared_ptr<const Volume> /*volume*/) override {}

 private:
  void put(const Value& value) override {
    const Slot& slot = *slot_++;
    if (slot.holds_value) {
      std::ranges::copy(value.bytes, record_ + slot.offset);
      return;
    }
    const std::int32_t offset = value.shape <= Shape::table      ? tables_.upload(value.bytes)
                                : value.shape == Shape::reserved ? tables_.reserve(value.number)
                                                                 : device_row(value.number);
    std::memcpy(record_ + slot.offset, &offset, sizeof offset);
    if (slot.mirror >= 0) std::memcpy(reader_ + slot.mirror, &offset, sizeof offset);
  }

  std::int32_t device_row(std::size_t parameter) {
    const std::size_t row_bytes = sizeof(float) * parameters().entries()[parameter].values.size();
    auto& taken = tables_.device_rows;
    auto found = std::ranges::find_if(taken, [&](const auto& rows) { return rows.first == parameter; });
    if (found == taken.end()) found = taken.insert(found, {parameter, tables_.reserve(row_bytes * tables_.items)});
    return found->second + static_cast<std::int32_t>(row_bytes * (row_ - tables_.first_item));
  }

  int row_;
  WaveTables& tables_;
  std::byte* reader_;
};

}  // namespace

std::int32_t WaveTables::upload(std::span<const std::byte> bytes) {
  const std::size_t start = round_up<std::size_t>(uploaded.size(), 16);
  check_table_bytes(first_offset + start + bytes.size(), "a kernel");
  uploaded.resize(start);
  uploaded.insert(uploaded.end(), bytes.begin(), bytes.end());
  return static_cast<std::int32_t>(first_offset + start);
}

std::int32_t WaveTables::reserve(std::size_t bytes) {
  check_table_bytes(filled_bytes + bytes, "a kernel");
  return static_cast<std::int32_t>(std::exchange(filled_bytes, round_up<std::size_t>(filled_bytes + bytes, 16)));
}

Records::Records(const Program& program)
    : program_(&program),
      asked_(program.layout.varying.size()),
      current_(program.layout.record_bytes),
      groups_(program.layout.groups) {}

void Records::clear() {
  all_.clear();
  starts_.resize(1);
}

bool Records::update(const Item& item, Causes changed, WaveTables& tables, Records* reader) {
  const ArgumentLayout& layout = program_->layout;
  if ((changed & cause_of_sizes) != 0) {
    for (std::byte* to = current_.data() + sizes_in_record; const int id : layout.size_ids) {
      std::memcpy(to, &item.sizes[id], sizeof(Size));
      to += sizeof(Size);
    }
    if (layout.groups == Size{}) {
      const Size covered = item.sizes[program_->covered_size];
      groups_ = {divide_up(covered.width * program_->covered_channels, program_->block.samples),
                 divide_up(covered.height, program_->block.rows)};
    }
  }
  bool ran = false;
  for (std::size_t index = 0; index < asked_.size(); ++index) {
    if (changed != everything && (asked_[index] & changed) == 0) continue;
    Filler filler(item, tables, current_.data(), reader == nullptr ? nullptr : reader->current_.data(), groups_);
    asked_[index] = filler.run(layout.varying[index]);
    groups_ = filler.groups();
    ran = true;
  }
  std::memcpy(current_.data(), &groups_.width, sizeof groups_.width);
  return ran;
}

void Records::append() {
  const auto count = static_cast<std::uint32_t>(pixel_count(groups_));
  each_ = all_.empty() || each_ == count ? count : 0;
  all_.insert(all_.end(), current_.begin(), current_.end());
  starts_.push_back(starts_.back() + count);
}

}  // namespace texflow::kernel
