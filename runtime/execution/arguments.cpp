#include "runtime/execution/arguments.hpp"

#include <bit>

#include "runtime/backend/transfer.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::execution {

void PlanArguments::reset(std::shared_ptr<const LoadedPlan> plan) {
  plan_ = std::move(plan);
  version_.reset();
  kernels_.clear();
  for (const auto& kernel : plan_->plan.kernels) kernels_.push_back(kernel.program.arguments);
}

void PlanArguments::update(const kernel::ParameterValues& values, std::uint64_t version, backend::Context& context,
                           backend::Queue& queue) {
  if (version_ == version) return;
  auto tables = std::make_shared<std::vector<std::byte>>();
  offsets_.clear();
  for (std::size_t index = 0; index < kernels_.size(); ++index) {
    kernel::PackedArguments& packed = kernels_[index];
    if (packed.variable && !values.empty()) packed = plan_->plan.kernels[index].program.layout.pack(values);
    tables->resize(round_up<std::size_t>(tables->size(), 16));
    offsets_.push_back(static_cast<int>(tables->size()));
    tables->insert(tables->end(), packed.tables.begin(), packed.tables.end());
  }
  if (!uploaded_ || *tables != *uploaded_) upload(std::move(tables), context, queue);
  version_ = version;
}

void PlanArguments::upload(std::shared_ptr<const std::vector<std::byte>> tables, backend::Context& context,
                           backend::Queue& queue) {
  uploaded_.reset();
  if (!tables->empty()) {
    // A capture runs nothing, so its tables go up beside it, into memory that no queued work reads.
    const bool capturing = queue.capturing();
    if (tables->size() > capacity_ || capturing) {
      if (memory_) queue.wait_for_mark();
      constexpr std::size_t smallest = 64 << 10;
      const std::size_t capacity = std::bit_ceil(std::max(tables->size(), smallest));
      memory_ = backend::allocate_bytes(context, capacity);
      capacity_ = capacity;
    }
    const auto beside = capturing ? context.create_queue(backend::Ordering::independent) : nullptr;
    (beside ? *beside : queue).write(memory_.get(), tables);
    if (beside) beside->wait();
  }
  uploaded_ = std::move(tables);
}

kernel::TablePlace PlanArguments::tables(int kernel) const {
  return plan_->plan.kernels[kernel].program.has_tables() ? kernel::TablePlace{memory_.get(), offsets_[kernel]}
                                                          : kernel::TablePlace{};
}

void PlanArguments::share(std::vector<backend::Allocation>& owners) {
  owners.push_back(memory_);
  capacity_ = 0;
}

}  // namespace texflow::execution
