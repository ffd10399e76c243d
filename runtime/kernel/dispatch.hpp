// Launches a plan's kernels over a wave of items. A single image is a wave of one.
#pragma once

#include <climits>

#include "runtime/kernel/binder.hpp"
#include "runtime/kernel/binding_records.hpp"
#include "runtime/kernel/table_memory.hpp"

namespace texflow::kernel {

/// A program and its setups, compiled. The program must outlive it.
struct LoadedProgram {
  LoadedProgram(backend::Context& context, const Program& assembled);

  const Program* program;
  const backend::Kernel* kernel;
  std::vector<LoadedProgram> setups;
};

/// For each wave: `begin`; `add` each item; `bind` each item's images; `prepare`; and then `launch` in any order.
class Dispatch {
 public:
  explicit Dispatch(backend::Context& context) : context_(&context) {}

  /// Takes up other programs, which must outlive their use. They choose their images among `image_count`.
  void reset(std::span<const LoadedProgram> programs, std::size_t image_count);

  /// The wave's items have indices from `first_item`, and below `first_item + items`.
  void begin(int first_item, int items);
  void add(const Item& item);
  /// Whether the wave has as many groups or tables as is good for one.
  [[nodiscard]] bool is_full() const;
  /// Gives that image of the next item.
  void bind(std::size_t image, const BoundImage& bound) {
    Image& own = images_[image];
    own.places.push_back(bound.place);
    if (own.handles.size() != 1 || own.handles.front() != bound.handle) note_handle(own, bound);
  }
  /// Forgets what was bound, but not the items.
  void unbind();

  /// Queues the tables' upload, the copies of parameters on the device, and the setups, as far as they are needed.
  void prepare(backend::Queue& queue, const ParameterValues& parameters, Binder& binder);
  /// `images` has those read, then the one written. `group_rows` may leave out the lower part of a single image.
  void launch(backend::Queue& queue, std::size_t program, std::span<const int> images, int group_rows = INT_MAX);

  /// Of the last item.
  [[nodiscard]] Size groups(std::size_t program) const { return units_[program].records.groups(); }
  /// What the backend really bound.
  [[nodiscard]] Storage storage(std::size_t image) const { return images_[image].storage; }
  [[nodiscard]] TableMemory& memory() { return memory_; }

 private:
  /// A program or a setup.
  struct Unit {
    const LoadedProgram* loaded;
    Records records;
    std::vector<std::byte> block;
    LaunchHeader header{};
    std::size_t reader = 0;  ///< The unit that a setup serves.
  };

  struct Image {
    Storage storage = Storage::buffer;
    std::vector<Place> places;
    std::vector<std::uint64_t> handles;  ///< Only the first, as long as all are the same.
    std::int32_t places_at = 0;

    [[nodiscard]] std::uint64_t handle(std::size_t item) const { return handles[handles.size() == 1 ? 0 : item]; }
  };

  void add_unit(const LoadedProgram& loaded, std::size_t reader);
  void note_handle(Image& image, const BoundImage& bound) const;
  void write_tables(Unit& unit);
  void fill(backend::Queue& queue, const ParameterValues& parameters);
  void launch(backend::Queue& queue, Unit& unit, std::span<const int> images, int group_rows);

  backend::Context* context_;
  std::vector<Unit> units_;  ///< The programs, then all their setups.
  std::size_t program_count_ = 0;
  std::vector<Image> images_;
  std::vector<std::byte> constants_;
  bool has_volumes_bound_ = false;

  WaveTables tables_;
  int count_ = 0;
  int last_item_ = 0;
  /// What the current records were made from, unless that failed.
  bool is_current_ = false;
  std::vector<Size> sizes_;
  std::uint64_t stamp_ = 0;

  TableMemory memory_;
  std::vector<std::byte> upload_;
  std::vector<std::uint32_t> owners_;
  std::vector<std::byte> filled_from_;  ///< The setups' records that the device's tables were made from.
  std::vector<std::byte> to_fill_from_;
  bool follows_setup_ = false;
};

}  // namespace texflow::kernel
