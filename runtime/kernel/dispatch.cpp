#include "runtime/kernel/dispatch.hpp"

#include <algorithm>
#include <bit>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::kernel {
namespace {

template <class Value>
std::int32_t append_table(std::vector<std::byte>& tables, std::size_t first_offset, std::span<const Value> values) {
  const std::size_t start = round_up<std::size_t>(tables.size(), 16);
  const auto bytes = std::as_bytes(values);
  tables.resize(start);
  tables.insert(tables.end(), bytes.begin(), bytes.end());
  return static_cast<std::int32_t>(first_offset + start);
}

}  // namespace

LoadedProgram::LoadedProgram(backend::Context& context, const Program& assembled)
    : program(&assembled), kernel(&context.kernels().get(assembled.name, assembled.source)) {
  for (const Program& setup : assembled.setups) setups.emplace_back(context, setup);
}

void Dispatch::reset(std::span<const LoadedProgram> programs, std::size_t image_count) {
  units_.clear();
  constants_.clear();
  program_count_ = programs.size();
  for (const LoadedProgram& program : programs) add_unit(program, 0);
  for (std::size_t index = 0; index < programs.size(); ++index) {
    for (const LoadedProgram& setup : programs[index].setups) add_unit(setup, index);
  }
  constants_.resize(round_up<std::size_t>(constants_.size(), 16));
  tables_.first_offset = constants_.size();
  images_.resize(image_count);
  memory_.forget();
  filled_from_.clear();
  has_volumes_bound_ = is_current_ = false;
}

void Dispatch::add_unit(const LoadedProgram& loaded, std::size_t reader) {
  const ArgumentLayout& layout = loaded.program->layout;
  constants_.resize(round_up(constants_.size(), table_alignment));
  units_.push_back({&loaded,
                    Records(*loaded.program),
                    layout.block,
                    {.constants = append_table(constants_, 0, std::span(layout.constants))},
                    reader});
}

void Dispatch::begin(int first_item, int items) {
  // Only a wave of one may keep the records of the wave before.
  is_current_ = is_current_ && items == 1 && tables_.items == 1;
  tables_.first_item = first_item;
  tables_.items = items;
  count_ = 0;
  unbind();
}

void Dispatch::add(const Item& item) {
  last_item_ = item.index;
  Causes changed = item.parameters.changed_since(stamp_);
  stamp_ = item.parameters.stamp();
  if (!std::ranges::equal(item.sizes, sizes_)) {
    changed |= cause_of_sizes;
    sizes_.assign(item.sizes.begin(), item.sizes.end());
  }
  if (count_++ == 0) {
    if (is_current_ && changed == 0) return;
    changed = everything;
    tables_.uploaded.clear();
    tables_.filled_bytes = 0;
    tables_.device_rows.clear();
    for (Unit& unit : units_) unit.records.clear();
  }
  is_current_ = false;
  // An item whose setup would be the same as the one before reads that one's tables.
  for (Unit& setup : std::span(units_).subspan(program_count_)) {
    if (changed != 0 && setup.records.update(item, changed, tables_, &units_[setup.reader].records)) {
      setup.records.append();
    }
  }
  for (Unit& unit : std::span(units_).first(program_count_)) {
    if (changed != 0) unit.records.update(item, changed, tables_);
    unit.records.append();
  }
  is_current_ = true;
}

bool Dispatch::is_full() const {
  constexpr std::size_t most_bytes = 64 << 20;
  constexpr std::uint32_t most_groups = 1 << 22;
  std::size_t bytes = tables_.uploaded.size() + tables_.filled_bytes + sizeof(Place) * images_.size() * count_;
  for (const Unit& unit : units_) {
    if (unit.records.starts().back() >= most_groups) return true;
    bytes += unit.records.bytes().size();
  }
  return bytes >= most_bytes;
}

void Dispatch::note_handle(Image& image, const BoundImage& bound) const {
  auto& [storage, places, handles, places_at] = image;
  if (handles.empty()) {
    storage = bound.storage;
    handles.push_back(bound.handle);
  } else if (context_->abilities().has_handles_in_tables()) {
    if (bound.is_plain) places.back().offset += static_cast<std::int64_t>(bound.handle - handles.front());
  } else {
    handles.resize(places.size() - 1, handles.front());
    handles.push_back(bound.handle);
  }
}

void Dispatch::unbind() {
  for (Image& image : images_) {
    image.places.clear();
    image.handles.clear();
  }
}

void Dispatch::prepare(backend::Queue& queue, const ParameterValues& parameters, Binder& binder) {
  upload_.assign(tables_.uploaded.begin(), tables_.uploaded.end());
  bool any_tabled = false;
  for (Unit& unit : units_) {
    const ArgumentLayout& layout = unit.loaded->program->layout;
    any_tabled = any_tabled || layout.tabled;
    if (layout.tabled) write_tables(unit);
    if (!layout.tabled) std::ranges::copy(unit.records.bytes(), &unit.block[layout.record_at]);
    for (std::size_t index = 0; !has_volumes_bound_ && index < layout.volumes.size(); ++index) {
      const std::uint64_t handle = binder.bind(layout.volumes[index].first);
      std::memcpy(&unit.block[layout.volumes[index].second], &handle, sizeof handle);
    }
  }
  has_volumes_bound_ = true;
  for (std::size_t index = 0; any_tabled && index < images_.size(); ++index) {
    images_[index].places_at = append_table<Place>(upload_, constants_.size(), images_[index].places);
  }
  memory_.hold(*context_, queue, constants_, upload_);
  if (tables_.filled_bytes > 0) fill(queue, parameters);
}

void Dispatch::write_tables(Unit& unit) {
  LaunchHeader& header = unit.header;
  header.values = append_table(upload_, constants_.size(), unit.records.bytes());
  header.each = static_cast<std::int32_t>(unit.records.each());
  if (header.each != 0) return;

  const auto starts = unit.records.starts();
  const auto items = static_cast<std::uint32_t>(starts.size() - 1);
  header.shift = std::bit_width(starts.back() / items) - 1;
  owners_.clear();
  for (std::uint32_t item = 0, step = 0; step <= (starts.back() >> header.shift) + 1; ++step) {
    while (item + 1 < items && starts[item + 1] <= step << header.shift) ++item;
    owners_.push_back(item);
  }
  header.starts = append_table(upload_, constants_.size(), starts);
  header.owners = append_table<std::uint32_t>(upload_, constants_.size(), owners_);
}

void Dispatch::fill(backend::Queue& queue, const ParameterValues& parameters) {
  to_fill_from_.clear();
  for (const Unit& setup : std::span(units_).subspan(program_count_)) {
    append_table(to_fill_from_, 0, setup.records.bytes());
    if (setup.loaded->program->layout.takes_tables) append_table<std::byte>(to_fill_from_, 0, tables_.uploaded);
  }
  if (tables_.device_rows.empty() && to_fill_from_ == filled_from_) return;

  filled_from_.clear();
  memory_.before_filling(*context_, queue, tables_.filled_bytes);
  for (const auto& [parameter, offset] : tables_.device_rows) {
    const View& all = parameters.entries()[parameter].rows.value();
    const View rows = all.roi({0, tables_.first_item, all.size().width, last_item_ - tables_.first_item + 1});
    const View start =
        backend::linear_view(context_->abilities().info.api, memory_.filled(), rows.size(), rows.format(), 0);
    queue.copy(rows, Internals::advanced(start, offset));
  }
  for (Unit& setup : std::span(units_).subspan(program_count_)) launch(queue, setup, {}, INT_MAX);
  follows_setup_ = true;
  // A graph that is being captured may never run.
  if (!queue.capturing()) filled_from_.swap(to_fill_from_);
}

void Dispatch::launch(backend::Queue& queue, std::size_t program, std::span<const int> images, int group_rows) {
  launch(queue, units_[program], images, group_rows);
  follows_setup_ = false;
}

void Dispatch::launch(backend::Queue& queue, Unit& unit, std::span<const int> images, int group_rows) {
  const Program& program = *unit.loaded->program;
  const ArgumentLayout& layout = program.layout;
  std::array<std::uint64_t, backend::max_handles> handles{};
  std::size_t handle_count = images.size();
  if (layout.takes_tables) handles.at(handle_count++) = reinterpret_cast<std::uintptr_t>(memory_.uploaded());
  if (layout.takes_filled) handles.at(handle_count++) = reinterpret_cast<std::uintptr_t>(memory_.filled());
  bool one_handle_each = true;
  for (std::byte* place = unit.block.data() + sizeof(LaunchHeader); const int index : images) {
    const Image& image = images_[index];
    one_handle_each = one_handle_each && image.handles.size() == 1;
    const auto bytes = layout.tabled ? std::as_bytes(std::span(&image.places_at, 1))
                                     : std::as_bytes(std::span(image.places.data(), 1));
    place = std::ranges::copy(bytes, place).out;
  }

  // Where tables cannot name memory, each run of items with the same handles is a launch.
  const auto starts = unit.records.starts();
  const std::size_t items = starts.size() - 1;
  for (std::size_t first = 0, end = 0; first < items; first = end) {
    const auto is_as_first = [&](int image) { return images_[image].handle(end) == images_[image].handle(first); };
    for (end = one_handle_each ? items : first + 1; end < items && std::ranges::all_of(images, is_as_first);) ++end;
    for (std::size_t index = 0; index < images.size(); ++index) handles[index] = images_[images[index]].handle(first);
    unit.header.first_group = static_cast<std::int32_t>(starts[first]);
    std::memcpy(unit.block.data(), &unit.header, sizeof unit.header);

    const Size one = unit.records.groups();
    const int rows = std::min(one.height, group_rows);
    const Size groups = !layout.tabled ? Size{one.width, rows}
                        : items == 1   ? Size{one.width * rows, 1}
                                       : Size{static_cast<int>(starts[end] - starts[first]), 1};
    queue.launch(*unit.loaded->kernel, {program.threads, groups, program.shared_bytes, !follows_setup_}, unit.block,
                 std::span(handles).first(handle_count));
  }
}

}  // namespace texflow::kernel
