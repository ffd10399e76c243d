#include "tests/support/described_device.hpp"

#include "runtime/core/errors.hpp"
#include "runtime/core/internals.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::test {
namespace {

class IdleQueue : public backend::Queue {
 public:
  explicit IdleQueue(std::shared_ptr<backend::Context> context) : context_(std::move(context)) {}

  [[nodiscard]] void* handle() const override { return context_.get(); }
  void copy(const View& from, const View& to) override { context_->counters().count_copy(from, to); }
  void write(void*, std::size_t, std::span<const std::byte>) override {}
  void launch(const backend::Kernel&, const backend::Grid&, std::span<const std::byte>,
              std::span<const std::uint64_t>) override {
    ++context_->counters().launches;
  }
  void mark() override {}
  void wait_for_mark() override {}
  void wait() override {}
  bool capturing() override { return false; }
  double time(const std::function<void()>&) override { fail(ErrorKind::unsupported, "a description has no clock"); }

 private:
  std::shared_ptr<backend::Context> context_;
};

class DescribedContext : public backend::Context {
 public:
  DescribedContext(backend::Abilities abilities, Compiler compiler)
      : Context(std::move(abilities)), compiler_(std::move(compiler)) {}

  backend::Allocation allocate_linear(std::size_t bytes) override {
    ++counters().allocations;
    counters().bytes_held += bytes;
    return {reinterpret_cast<void*>(next_address_.fetch_add(round_up<std::size_t>(bytes, 4096))),
            [alive = shared_from_this(), bytes](void*) { alive->counters().bytes_held -= bytes; }};
  }
  backend::Allocation allocate_tiled(Size texels, Format texel) override {
    return allocate_linear(pixel_count(texels) * pixel_bytes(texel));
  }
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override {
    const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
    return {memory, memory->data()};
  }

  backend::Inspection inspect(const View& view, bool) override {
    if (view.memory() == Memory::cuda_pointer) return {.root_offset = reinterpret_cast<std::uintptr_t>(view.handle())};
    return {.root = view.handle(), .bytes = view.offset() + view.pitch() * view.size().height};
  }
  backend::Bound bind(const View& view, Storage storage, backend::Access) override {
    return {address_of(view), storage};
  }
  backend::Bound bind_volume(const Volume&) override { return {}; }

  std::string compiler_identity() override { return "described " + abilities().info.driver; }
  std::unique_ptr<backend::Kernel> compile(const std::string& name, const std::string& source,
                                           std::string& binary) override {
    if (compiler_) binary = compiler_(name, source);
    return std::make_unique<backend::Kernel>();
  }
  std::unique_ptr<backend::Kernel> load(const std::string&, const std::string&) override {
    return std::make_unique<backend::Kernel>();
  }

  std::shared_ptr<backend::Queue> create_queue(backend::Ordering) override { return borrow_queue(nullptr); }
  std::shared_ptr<backend::Queue> borrow_queue(void*) override {
    return std::make_shared<IdleQueue>(shared_from_this());
  }

 private:
  Compiler compiler_;
  std::atomic<std::uintptr_t> next_address_ = std::uintptr_t{1} << 32;
};

}  // namespace

backend::Abilities cuda_card(int compute_capability) {
  constexpr std::uint64_t memory = std::uint64_t{16} << 30;
  backend::Abilities card{.info = {.id = fmt::format("sm_{}", compute_capability),
                                   .name = "a described CUDA card",
                                   .api = Api::cuda,
                                   .kind = DeviceKind::discrete_gpu,
                                   .memory_bytes = memory},
                          .compute_capability = compute_capability,
                          .compute_units = compute_capability >= 90 ? 132 : 40,
                          .max_group_threads = 1024,
                          .max_shared_bytes = (compute_capability >= 90 ? 227U : 64U) << 10,
                          .max_argument_bytes = 4096,
                          .max_allocation = memory,
                          .cache_bytes = (compute_capability >= 90 ? 50U : 4U) << 20,
                          .max_tiled = {131072, 65536},
                          .max_pitch_texture = {131072, 65000},
                          .max_texture_pitch = 2097120};
  card.texel_formats[backend::index_of(Storage::array)].set();
  card.texel_formats[backend::index_of(Storage::pitch)].set();
  card.list_storages();
  return card;
}

backend::Abilities minimal_opencl_gpu() {
  backend::Abilities gpu{.info = {.id = "minimal",
                                  .name = "a described OpenCL GPU",
                                  .kind = DeviceKind::discrete_gpu,
                                  .memory_bytes = 1 << 30},
                         .max_allocation = 1 << 28,
                         .max_tiled = {8192, 8192},
                         .max_texels = 65536,
                         .has_doubles = false};
  for (const Format format : {Format::u8x4, Format::u16x4, Format::s16x4, Format::f16x4, Format::f32x4}) {
    for (const Storage storage : {Storage::image, Storage::texel}) {
      gpu.texel_formats[backend::index_of(storage)].set(static_cast<std::size_t>(format));
    }
  }
  gpu.list_storages();
  return gpu;
}

Device described_device(backend::Abilities abilities, Compiler compiler) {
  return Internals::device(std::make_shared<DescribedContext>(std::move(abilities), std::move(compiler)));
}

}  // namespace texflow::test
