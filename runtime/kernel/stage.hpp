// What a filter gives the runtime. docs/architecture.md describes the kernel dialect that goes with it.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/backend/abilities.hpp"
#include "runtime/core/source.hpp"
#include "runtime/kernel/arguments.hpp"

namespace texflow::kernel {

/// The part of the result that one group of threads makes.
struct Block {
  int samples = 0;
  int rows = 0;
};

/// An image as a stage sees it.
struct Operand {
  Size size;  ///< In a `Situation`, 0x0 unless that is `fitted`.
  Format format = Format::u8x1;
  /// Real pixels around a caller's view, which `Port::reads_margin` reaches.
  Margin margin{};
  /// Interleaved memory with no stage fused in between, so that a span may start and end inside a pixel.
  bool plain = true;
  /// Whether a texture unit could do its `_sample` calls. The planner decides whether one does.
  bool can_interpolate = false;
  /// 16, or 4 or 1 for a caller's view whose spans are dearer. It may only change what is fastest.
  int alignment = 16;

  [[nodiscard]] int channels() const { return channels_of(format); }
  [[nodiscard]] Depth depth() const { return depth_of(format); }
  [[nodiscard]] int row_samples() const { return size.width * channels(); }
  [[nodiscard]] Block block(Size pixels) const { return {pixels.width * channels(), pixels.height}; }
  /// The span nearest to `bytes` that this image allows: whole groups of four pixels, unless it is plain.
  [[nodiscard]] int span(int bytes = 16) const;
  /// The same in whole groups of four pixels, even if it is plain.
  [[nodiscard]] int pixel_span(int bytes = 16) const;
};

/// What holds for every kernel of a plan.
struct Conditions {
  /// The first variant is then always used, and must give the same bytes whatever is plain, a texture or batched.
  bool reproducible = false;
  /// The plan serves one set of sizes, which stages may see. Otherwise their code must be right for any sizes up to
  /// `limits::usual_side` and `limits::usual_pixels`, and only their arguments know them.
  bool fitted = false;
  /// A launch serves many items, and arguments that depend on parameters may be made anew for each.
  bool batched = false;
  /// Those of the item that the plan is first made for. Code may depend only on which of them lie on the device.
  std::shared_ptr<const ParameterValues> parameters = ParameterValues::none();

  template <class Option>
  [[nodiscard]] bool on_device(const Option& option) const {
    return parameters->on_device(option.parameter());
  }

  friend bool operator==(const Conditions&, const Conditions&) = default;
};

struct Situation : Conditions {
  Situation(const Conditions& conditions, const backend::Abilities& on, std::vector<Operand> from, Operand to);

  const backend::Abilities& device;
  std::vector<Operand> inputs;
  Operand output;
  bool in_strips = false;  ///< For a stage whose footprint is placed: `Arguments::strip` may be a part.
};

/// A block of an input that a group copies into shared memory, with its border, in the input's own format.
struct Tile {
  int samples = 0;  ///< Across; a multiple of the port's span.
  int rows = 0;
  int pitch = 0;  ///< In 32-bit words; a multiple of 4.

  [[nodiscard]] int words() const { return rows * pitch; }
};

/// How a stage reads one input. Its accessors are named after it: `src_read`, `src_at`, `SRC_WIDTH` and so on.
struct Port {
  std::string name = "src";
  Border border = Border::replicate;
  Numbers border_value{};
  bool reads_margin = false;
  int span = 0;          ///< Samples in one `_load` or `_copy`, which must fill whole words; 0 for none.
  Tile tile{};           ///< With rows, gives `_load_tile`.
  int reach = -1;        ///< Pixels beyond the left and right edges that `_load_tile` must fill; -1 for all.
  bool samples = false;  ///< Gives `_sample`, bilinear.
  bool rows = false;     ///< Gives the accessors of dialect/port_row.cl, for CPU devices.
  bool bits = false;     ///< Gives `_read_bits`.
  /// Gives the grids of dialect/footprint.cl, and with `samples` also `_average`, `_average_inside` and `_holds`.
  bool averages = false;
  bool raw = false;  ///< Gives `_row`, the bytes of a row. Only for the s32 result of a collective stage.
};

/// Values baked into a kernel. Each new combination costs a compilation, so image sizes and weights are not.
using Defines = std::vector<std::pair<std::string, int>>;

/// A small kernel that runs first, and fills tables that the stage then reads as `$name`. It runs for an item only when
/// its arguments differ from the last ones. It may use doubles on a device with `has_doubles`.
struct Setup {
  Source source;  ///< Defines `$setup(CONTEXT_PARAMS, int index)`. It sees no image, and only its own `$` values.
  std::vector<Source> uses{};
  Defines defines{};
  /// Must call `Arguments::set_work`, and `Arguments::reserve` for each table.
  std::function<void(Arguments&)> arguments{};
};

/// A stage's kernel text and what it needs. In the text, `$name` is private to the stage.
struct Code {
  Source source;
  std::vector<Source> uses{};  ///< Helpers without `$` names or stage macros, included once in a kernel.
  Defines defines{};
  std::vector<Port> ports{Port{}};  ///< One for each input.
  /// Gives the `$` values. It runs again whenever the sizes or parameters that it asked for change, so it should be
  /// quick, and it must then give the same names and array lengths in the same order.
  std::function<void(Arguments&)> arguments{};
  std::vector<Source> parts{};  ///< Texts that come before `source`, and share its `$` names and macros.
  std::optional<Setup> setup{};
};

/// How a kernel reads memory, which is what the default rules choose a storage by.
enum class Pattern : std::uint8_t {
  stream,  ///< Wide loads along rows.
  gather,  ///< Single pixels, near each other.
  sample,  ///< Bilinear samples.
};

/// One way to launch a stage. Its source defines `$kernel(CONTEXT_PARAMS, SHARED uint* shared)`.
struct Variant {
  std::string name;  ///< Tuning records keep it, so a name never changes its meaning.
  Code code;
  int threads = 256;
  /// Unless the arguments call `set_groups`. Above 65,535 rows of groups, `GROUP_Y` may pass the last.
  Block block{};
  int shared_words = 0;  ///< It gets at least those of its ports' tiles.
  int span = 0;          ///< Samples in one `dst_store`; 0 for none.
  bool rows = false;     ///< Gives `dst_store_row`, `dst_store_bytes` and `dst_prefetch`, for CPU devices.
  Pattern pattern = Pattern::stream;
};

struct Footprint;
class Stage;
using StagePtr = std::shared_ptr<const Stage>;

/// One step of a graph. Immutable.
class Stage {
 public:
  enum class Kind : std::uint8_t {
    pointwise,      ///< `function` defines `$pixel(CONTEXT_PARAMS, int x, int y, Pixel input, ...)`.
    map,            ///< Reads about one pixel for each that it gives. `$pixel(CONTEXT_PARAMS, int x, int y)`.
    neighbourhood,  ///< Reads many. The same signature.
    /// Its groups measure or connect a whole image. It has one variant and no `function`, and its result is stored as
    /// it is. The variant may use `dst_row` on s32, and doubles if `DOUBLES` is 1.
    collective,
  };

  /// What a map's source defines besides `$pixel`.
  struct MapHelpers {
    /// `bool $place(CONTEXT_PARAMS, int* x, int* y)` moves an input position to its output position, or says that it
    /// has none. Every output pixel must come from exactly one. It lets the stage before write through the map.
    bool place = false;
    /// `bool $shift(CONTEXT_PARAMS, int* x, int* y, int count)` moves an output position to its input position, if
    /// `count` pixels from there lie in a row inside the input. It lets wide loads pass through the map.
    bool shift = false;
    /// It turns rows into columns, which a GPU does quickly only in the map's own kernel.
    bool transposes = false;
  };

  Stage(std::string name, Kind kind) : name_(std::move(name)), kind_(kind) {}
  virtual ~Stage() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Kind kind() const { return kind_; }

  /// Throws for formats that have no meaning here. By default, the first input's.
  [[nodiscard]] virtual Format output_format(std::span<const Format> inputs) const { return inputs.front(); }
  /// By default, the one size that all inputs but values must have. It is asked for each item, so it makes no text
  /// unless it fails.
  [[nodiscard]] virtual Size output_size(std::span<const Operand> inputs, const OptionReader& options) const;
  /// Whether it has faster code for known sizes. Large images then get a `fitted` plan for each size.
  [[nodiscard]] virtual bool gains_from_sizes() const { return false; }

  /// Which rows of its inputs a strip of its result needs; nothing if it needs all. The situation has the whole
  /// images' sizes. By default only a pointwise stage has one, and must then not look at `y` or the height.
  [[nodiscard]] virtual std::optional<Footprint> footprint(const Situation& whole) const;

  /// The general form, which always applies: one output pixel, not yet rounded. It runs as the variant `direct`.
  [[nodiscard]] virtual Code function(const Situation& situation) const = 0;
  /// Faster forms that apply here, the default first. Those beyond the device's threads or shared memory are dropped.
  [[nodiscard]] virtual std::vector<Variant> variants(const Situation& /*situation*/) const { return {}; }
  /// Whether the sizes may spare it so many launches that even a small image gets a `fitted` plan.
  [[nodiscard]] virtual bool splits_by_sizes() const { return false; }
  /// A chain of stages to run instead, such as rows and then columns. The first takes this stage's inputs. The answer
  /// must not depend on what is plain.
  [[nodiscard]] virtual std::vector<StagePtr> split(const Situation& /*situation*/) const { return {}; }

  /// For a stage whose cost follows a parameter: stages that give the same for some of its values, the cheapest first.
  [[nodiscard]] virtual std::span<const StagePtr> cheaper_forms() const { return {}; }
  /// The first of those that serves these values, or their count if none does.
  [[nodiscard]] virtual std::size_t cheapest_form(const OptionReader& /*options*/) const { return 0; }

  /// For a collective stage: others that are launched before it, in turn, with its inputs and its result. So one may
  /// clear what the next updates with atomics.
  [[nodiscard]] virtual std::span<const StagePtr> earlier_passes() const { return {}; }
  /// How many of a pointwise stage's last inputs are values, such as a mean or a table. They have any size, are stored,
  /// and are read through their ports instead of being passed to `$pixel`.
  [[nodiscard]] virtual std::size_t value_inputs() const { return 0; }

  /// Whether a neighbourhood's `function` is about as fast as its variants, so that a crop or pad may absorb it.
  [[nodiscard]] virtual bool is_light(const Situation& /*situation*/) const { return false; }
  /// Whether all its variants must give the same bytes, as those of a map must. Tuning drops one that does not.
  [[nodiscard]] virtual bool is_exact(const Situation& /*situation*/) const { return kind_ == Kind::map; }
  [[nodiscard]] virtual MapHelpers map_helpers() const { return {}; }
  /// Whether it may read or write s32, whose `Pixel` holds the integers' bits. A map that can place only moves them.
  [[nodiscard]] virtual bool takes_s32() const { return map_helpers().place; }
  /// What sets the cost besides formats and image sizes, such as `5x5`. Tuning records are kept by it.
  [[nodiscard]] virtual std::string workload(const Situation& /*situation*/) const { return {}; }

 private:
  std::string name_;
  Kind kind_;
};

/// Whether the device has the threads and the shared memory.
bool fits(const Variant& variant, const backend::Abilities& device);

/// The stage that changes nothing.
StagePtr copy_stage();

}  // namespace texflow::kernel
