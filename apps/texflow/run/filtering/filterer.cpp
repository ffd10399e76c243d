#include "apps/texflow/run/filtering/filterer.hpp"

#include <texflow/devices.hpp>
#include <texflow/geometry.hpp>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

// Pinning a larger image would cost more than it saves.
constexpr std::uint64_t most_pinned = 8 << 20;

// For an EXIF orientation from 2 to 8.
Filter turning_upright(int orientation) {
  using Direction = Flip::Direction;
  const auto flip = [](Direction direction) -> Filter { return Flip({.direction = direction}); };
  constexpr std::array mirrors{Direction::horizontal, Direction::both, Direction::vertical};
  if (orientation < 5) return flip(mirrors.at(orientation - 2));
  return orientation == 5 ? flip(Direction::diagonal) : flip(Direction::diagonal) | flip(mirrors.at(orientation - 6));
}

}  // namespace

// The driver would copy it to pinned memory itself, for one thread at a time.
Image Filterer::source_image(Size size, Format format) {
  return packed_bytes(size, format) > most_pinned ? Image(size, format) : sources_.image(size, format);
}

Image Filterer::add(std::shared_ptr<const Stages> stages, const View& source, Size result,
                    std::optional<std::string>& failure) {
  Image image = results_.image(result, stages->result_format());
  tasks_[std::move(stages)].push_back({source, image, &failure});
  return image;
}

void Filterer::run() {
  for (auto& [stages, tasks] : std::exchange(tasks_, {})) {
    std::erase_if(tasks, [](const Task& task) { return task.failure->has_value(); });
    if (tasks.size() > 1 && !failure_of_batch(stages, tasks)) continue;
    // One at a time, so that only those fail that must.
    for (Task& task : tasks) {
      if (!*task.failure) *task.failure = failure_of_batch(stages, {&task, 1});
    }
  }
}

std::optional<std::string> Filterer::failure_of_batch(const std::shared_ptr<const Stages>& stages,
                                                      std::span<Task> tasks) {
  auto failure = failure_of([&] {
    batch_.clear();
    for (Task& task : tasks) batch_.add(task.source, task.result);
    // The library stages one large upload at a time. Any beside it would go the driver's way, and slow them all.
    const View& source = tasks.front().source;
    std::unique_lock turn(large_uploads_, std::defer_lock);
    if (device_.info().kind != DeviceKind::cpu && source.memory() == Memory::host &&
        packed_bytes(source.size(), source.format()) > most_pinned) {
      turn.lock();
    }
    runner_for(stages).run(batch_);
  });
  if (failure) runners_.erase(stages);  // With its scratch.
  return failure;
}

View Filterer::run_on_device(const std::shared_ptr<const Stages>& stages, const View& source, Size result) {
  const View view = device_result_.view(device_, result, stages->result_format());
  runner_for(stages).run(source, view);
  return view;
}

View Filterer::upright(const View& stored, int orientation) {
  if (orientation == 1) return stored;
  const std::pair key(orientation, stored.format());
  if (!turns_.contains(key)) {
    turns_.emplace(key, compile(turning_upright(orientation), stored.format(), device_).runner(stream()));
  }
  const Size size = orientation < 5 ? stored.size() : Size{stored.size().height, stored.size().width};
  const View turned = upright_.view(device_, size, stored.format());
  turns_.at(key).run(stored, turned);
  turns_.at(key).wait();
  return turned;
}

Image Filterer::download(const View& pixels) {
  Image copy(pixels.size(), pixels.format());
  device_.copy(pixels, copy, stream());
  device_.wait(stream());
  return copy;
}

const Stream& Filterer::stream() {
  if (!stream_) stream_ = independent_stream(device_);
  return *stream_;
}

Runner& Filterer::runner_for(const std::shared_ptr<const Stages>& stages) {
  if (const auto found = runners_.find(stages); found != runners_.end()) return found->second;
  constexpr std::size_t most_runners = 64;
  if (runners_.size() == most_runners) runners_.clear();
  return runners_.emplace(stages, stages->pipeline().runner(stream())).first->second;
}

void Filterer::release_memory() {
  runners_.clear();
  device_result_ = {};
  sources_.release();
  results_.release();
}

}  // namespace texflow::command
