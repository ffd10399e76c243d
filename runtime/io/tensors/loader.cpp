#include <texflow/devices.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/core/quiet_wait.hpp"
#include "runtime/io/interface/plain_images.hpp"
#include "runtime/io/tensors/decoding.hpp"
#include "runtime/io/tensors/filtering.hpp"
#include "runtime/system/forks.hpp"

namespace texflow::io {

class TensorLoader::State {
 public:
  State(const Pipeline& pipeline, const TensorLoaderOptions& options)
      : pipeline_(pipeline), decoder_(pipeline.device(), pipeline.input_formats().front(), options) {
    constexpr int lane_count = 4;
    for (int lane = 0; lane < lane_count; ++lane) {
      lanes_.push_back({{pipeline.device(), pipeline.input_formats().front(), options.arena_bytes},
                        independent_stream(pipeline.device()),
                        ItemFilter(pipeline)});
    }
    for (Lane& lane : lanes_) idle_.push_back(&lane);
  }

  [[nodiscard]] bool uses_nvjpeg() const { return decoder_.uses_nvjpeg(); }

  Loaded load(std::span<const ByteSpan> files, const Tensor& tensor, const Draw& draw) {
    refuse_if_forked();
    require(std::ssize(files) == tensor.count(), "tensor loader: there are {} files, but the tensor has {} images",
            files.size(), tensor.count());
    if (files.empty()) return {};
    const Format format = pipeline_.output_formats().front();
    require(tensor[0].format() == format, "tensor loader: the tensor is {}, but the pipeline gives {}",
            tensor[0].format(), format);
    require(tensor[0].writable(), "tensor loader: the tensor is read-only");

    std::vector<FileItem> items;
    for (int index = 0; const ByteSpan file : files) items.push_back({.file = file, .index = index++});
    const Lease lease(*this);
    decoder_.measure(items);
    for (std::span<FileItem> waiting = items; !waiting.empty();) {
      const std::span<FileItem> wave = lease.lane->arena.place(waiting);
      decoder_.decode(wave, lease.lane->decoding);
      if (draw) draw_settings(wave, draw);
      lease.lane->filter.run(wave, tensor);
      for (FileItem& item : wave) item.image = {};
      waiting = waiting.subspan(wave.size());
    }

    Loaded loaded;
    for (const FileItem& item : items) {
      loaded.errors.push_back(item.error);
      if (!item.error && !item.losses.empty()) warn_of_losses(item.losses, fmt::format("item {}: loading", item.index));
      loaded.by_nvjpeg += item.for_nvjpeg ? 1 : 0;
    }
    return loaded;
  }

 private:
  /// What a call needs to itself.
  struct Lane {
    PixelArena arena;
    Stream decoding;  ///< Apart from the default stream, on which the caller may be training.
    ItemFilter filter;
  };

  /// Takes the lane that was used last, so that calls in turn need the memory of one.
  struct Lease {
    explicit Lease(State& from) : state(from) {
      std::unique_lock lock(state.idle_mutex_);
      state.lane_freed_.wait(lock, [&] { return !state.idle_.empty(); });
      lane = state.idle_.back();
      state.idle_.pop_back();
    }
    ~Lease() {
      if (std::uncaught_exceptions() > 0) {  // Queued work must not outlast the call's memory.
        wait_quietly([&] { state.pipeline_.device().wait(lane->decoding); });
        wait_quietly([&] { lane->filter.wait(); });
      }
      const std::lock_guard lock(state.idle_mutex_);
      state.idle_.push_back(lane);
      state.lane_freed_.notify_one();
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    State& state;
    Lane* lane = nullptr;
  };

  void draw_settings(std::span<FileItem> items, const Draw& draw) {
    const std::lock_guard lock(draw_mutex_);
    for (FileItem& item : items) {
      if (!item.error) item.settings = draw(item.index, item.size);
    }
  }

  Pipeline pipeline_;
  ItemDecoder decoder_;
  std::vector<Lane> lanes_;
  std::vector<Lane*> idle_;
  std::mutex idle_mutex_;
  std::condition_variable lane_freed_;
  std::mutex draw_mutex_;
};

TensorLoader::TensorLoader(const Pipeline& pipeline, const TensorLoaderOptions& options) {
  constexpr std::size_t most_arena_bytes = std::size_t{1} << 37;
  require(pipeline.input_formats().size() == 1 && pipeline.output_formats().size() == 1,
          "tensor loader: the pipeline must have one input and one output, not {} and {}",
          pipeline.input_formats().size(), pipeline.output_formats().size());
  require(options.threads >= 0 && options.threads <= 1024, "tensor loader: threads is 0 to 1024, not {}",
          options.threads);
  require(options.arena_bytes <= most_arena_bytes, "tensor loader: arena_bytes is at most {}, not {}", most_arena_bytes,
          options.arena_bytes);
  refuse_if_forked();
  state_.reset(new State(pipeline, options), [](const State* state) {
    if (!forked_from_devices()) delete state;  // A child would wait for threads that it does not have.
  });
}

bool TensorLoader::uses_nvjpeg() const { return state_->uses_nvjpeg(); }

Loaded TensorLoader::load(std::span<const ByteSpan> files, const Tensor& tensor, const Draw& draw) const {
  return state_->load(files, tensor, draw);
}

std::future<Loaded> TensorLoader::start(std::vector<ByteSpan> files, const Tensor& tensor, Draw draw) const {
  return std::async(std::launch::async, [state = state_, files = std::move(files), tensor, draw = std::move(draw)] {
    return state->load(files, tensor, draw);
  });
}

}  // namespace texflow::io
