#include "runtime/tuning/testbed.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/planner/outline.hpp"

namespace texflow::tuning {

Testbed::Testbed(backend::Context& context, const kernel::Fusion& fusion, int sets)
    : context_(context), queue_(context.create_queue(backend::Ordering::independent)), sets_(sets), binder_(context) {
  const kernel::Term& result = fusion.terms.back();
  // Floats that become integers may be fractions or levels, and the wrong guess would give a flat result.
  const float white = is_float(depth_of(result.format)) ? 1 : 255;
  for (const int read : fusion.reads()) add_operand(fusion.terms[read], fusion.terms[read].traits, white);
  add_operand(result, fusion.written, std::nullopt);
  actual_ = pinned_like(operands_.back().content);
}

Testbed::~Testbed() {
  try {
    queue_->wait();
  } catch (const Error& error) {
    log(LogLevel::debug, error.what());  // Whoever queued the work has heard of it.
  }
}

Image Testbed::pinned_like(const Image& other) {
  return {other.size(), other.format(), context_.allocate_pinned(other.byte_count())};
}

void Testbed::add_operand(const kernel::Term& term, const kernel::ImageTraits& traits,
                          const std::optional<float>& white) {
  const planner::StoredImage stored{.size = term.size, .format = term.format, .traits = traits};
  const Format format = traits.planar ? make_format(depth_of(term.format), 1) : term.format;
  // A caller's unaligned rows straddle cache lines, so these do too.
  const int shift = traits.alignment == 16 ? 0 : traits.alignment / std::gcd(traits.alignment, pixel_bytes(format));
  const Size whole{stored.scratch_size().width + shift,
                   stored.scratch_size().height * (traits.planar ? channels_of(term.format) : 1)};
  Image content =
      white ? trial_picture(whole, format, static_cast<unsigned>(operands_.size()), *white) : Image(whole, format);
  if (!white) {
    content = pinned_like(content);
    std::memset(content.data(), 0xff, content.byte_count());  // White, or not a number: what is not written shows.
  }
  const Point origin{stored.scratch_origin().x + shift, stored.scratch_origin().y};
  operands_.push_back({term.size, term.format, traits, origin, content, {}});
}

const View& Testbed::memory(Operand& operand, Storage storage, int set) {
  const bool tiled = backend::is_tiled(storage);
  auto& sets = operand.memory.at(tiled ? 1 : 0);
  while (std::ssize(sets) <= set) {
    backend::OwnedImage image = backend::allocate_image(context_, operand.content.size(), operand.content.format(),
                                                        tiled ? storage : Storage::buffer);
    queue_->copy(sets.empty() ? operand.content.view() : sets.front().view, image.view);
    sets.push_back(std::move(image));
  }
  return sets[set].view;
}

kernel::LocatedImage Testbed::locate(Operand& operand, Storage storage, int set) {
  View whole = memory(operand, storage, set);
  if (operand.traits.planar) {
    const Size plane{whole.size().width, whole.size().height / channels_of(operand.format)};
    whole = backend::linear_view(context_.abilities().info.api, whole.handle(), plane, operand.format, 0)
                .planar(whole.pitch());
  }
  return {whole.roi({operand.origin.x, operand.origin.y, operand.size.width, operand.size.height}), whole,
          operand.origin};
}

Testbed::Loaded Testbed::load(const kernel::Program& program) {
  Loaded loaded{std::make_unique<kernel::LoadedProgram>(context_, program), kernel::Dispatch(context_),
                std::vector<int>(program.images.size())};
  std::iota(loaded.images.begin(), loaded.images.end(), 0);
  loaded.dispatch.reset({loaded.program.get(), 1}, loaded.images.size());
  loaded.dispatch.begin(0, 1);
  loaded.dispatch.add({program.fusion->sizes(), *program.fusion->conditions.parameters});
  loaded.sets.resize(sets_);
  for (int set = 0; set < sets_; ++set) {
    for (std::size_t index = 0; const kernel::ImageUse use : program.images) {
      loaded.sets[set].push_back(binder_.bind(locate(operands_[index++], use.storage, set), use));
    }
  }
  return loaded;
}

void Testbed::launch(Loaded& kernel, int set) { launch_rows(kernel, set, INT_MAX); }

void Testbed::launch_rows(Loaded& kernel, int set, int group_rows) {
  kernel.dispatch.unbind();
  for (const int image : kernel.images) kernel.dispatch.bind(image, kernel.sets[set][image]);
  kernel.dispatch.prepare(*queue_, *kernel.program->program->fusion->conditions.parameters, binder_);
  kernel.dispatch.launch(*queue_, 0, kernel.images, group_rows);
}

double Testbed::forecast(Loaded& kernel) {
  launch_rows(kernel, 0, 1);  // Some drivers finish compiling at the first launch.
  queue_->wait();
  const Size groups = kernel.dispatch.groups(0);
  const int filling_the_device = divide_up(8 * context_.abilities().compute_units, groups.width);
  const int rows = std::min(groups.height, std::max(filling_the_device, groups.height / 32));
  const auto start = std::chrono::steady_clock::now();
  launch_rows(kernel, 0, rows);
  queue_->wait();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() * groups.height /
         rows;
}

void Testbed::run_into(Image& result, Loaded& kernel, int group_rows) {
  Operand& written = operands_.back();
  const View target = memory(written, kernel.sets.front().back().storage, 0);
  queue_->copy(written.content, target);
  launch_rows(kernel, 0, group_rows);
  queue_->copy(target, result);
  queue_->wait();
}

void Testbed::expect(const kernel::Program& reference, double affordable) {
  Loaded kernel = load(reference);
  const int all = kernel.dispatch.groups(0).height;
  const double share = std::min(1.0, affordable / forecast(kernel));
  const int group_rows = std::max(1, static_cast<int>(share * all));
  expected_ = Image(actual_.size(), actual_.format());
  run_into(expected_, kernel, group_rows);
  expected_rows_ =
      group_rows == all ? expected_.size().height : group_rows * divide_up(operands_.back().size.height, all);
}

Difference Testbed::check(Loaded& kernel) {
  run_into(actual_, kernel, INT_MAX);
  return difference(actual_, expected_, expected_rows_);
}

}  // namespace texflow::tuning
