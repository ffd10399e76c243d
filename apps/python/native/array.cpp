#include "apps/python/native/array.hpp"

#include <algorithm>
#include <unordered_map>

namespace texflow::python {

/// DLPack's table of C functions, which describes an array some twenty times as fast as a capsule does.
struct ExchangeApi {
  std::uint32_t major;
  std::uint32_t minor;
  const void* earlier_version;
  void (*not_used[3])();
  int (*describe)(void* object, nb::dlpack::dltensor* tensor);
  int (*current_stream)(int device_type, std::int32_t device, void** stream);
};

/// One type of array, with its adapter from _frameworks.py.
struct Framework {
  nb::object type;
  nb::object adapter;
  nb::object empty;
  nb::object empty_like;
  const ExchangeApi* exchange = nullptr;
};

namespace {

const Framework& framework_of(nb::handle object) {
  static auto& known = *new std::unordered_map<PyObject*, Framework>;  // Python ends before static objects do.
  const nb::handle type = object.type();
  if (const auto found = known.find(type.ptr()); found != known.end()) return found->second;
  const nb::object adapter = nb::module_::import_("texflow._frameworks").attr("framework_of")(type);
  Framework framework{nb::borrow(type), adapter, adapter.attr("empty"), adapter.attr("empty_like")};
  constexpr const char* table_name = "dlpack_exchange_api";
  const nb::object table = adapter.attr("exchange_api");
  if (PyCapsule_IsValid(table.ptr(), table_name) != 0) {
    const auto* api = static_cast<const ExchangeApi*>(PyCapsule_GetPointer(table.ptr(), table_name));
    if (api->major == 1 && api->describe != nullptr) framework.exchange = api;
  }
  return known.emplace(type.ptr(), std::move(framework)).first->second;
}

/// The table describes such a tensor too, and its gradient would be lost without a word.
bool requires_grad(nb::handle object, nb::dlpack::dtype type) {
  if (static_cast<nb::dlpack::dtype_code>(type.code) == nb::dlpack::dtype_code::UInt) return false;
  static PyObject* const name = PyUnicode_InternFromString("requires_grad");
  return nb::getattr(object, nb::handle(name), nb::handle(Py_False)).is(Py_True);
}

[[noreturn]] void refuse_dtype(nb::handle object) {
  fail(ErrorKind::unsupported,
       "an array of {} is not supported; convert it to uint8, uint16, int16, float16 or float32",
       nb::str(nb::getattr(object, "dtype", object.type())).c_str());
}

std::optional<Sample> sample_for(nb::dlpack::dtype type) {
  using enum nb::dlpack::dtype_code;
  constexpr std::array<std::pair<nb::dlpack::dtype_code, int>, 8> types{
      {{UInt, 8}, {UInt, 16}, {Int, 16}, {Float, 16}, {Float, 32}, {Bfloat, 16}, {Int, 32}, {Float, 64}}};
  const auto* found =
      std::ranges::find(types, std::pair(static_cast<nb::dlpack::dtype_code>(type.code), int{type.bits}));
  if (found == types.end() || type.lanes != 1) return std::nullopt;
  return static_cast<Sample>(found - types.begin());
}

}  // namespace

const char* name_of(Sample sample) {
  constexpr std::array names{"uint8", "uint16", "int16", "float16", "float32", "bfloat16", "int32", "float64"};
  return names.at(static_cast<std::size_t>(sample));
}

Array::Array(nb::handle object, Access access) : object_(nb::borrow(object)), framework_(&framework_of(object)) {
  nb::dlpack::dltensor tensor;
  const ExchangeApi* exchange = framework_->exchange;
  if (exchange != nullptr && exchange->describe(object.ptr(), &tensor) != 0) throw nb::python_error();
  if (exchange == nullptr || requires_grad(object, tensor.dtype)) {
    const nb::object exported = framework_->adapter.attr("export")(object, access == Access::write);
    if (!nb::try_cast(exported, exported_, false)) refuse_dtype(object);
    tensor = {exported_.data_handle(),
              {exported_.device_type(), exported_.device_id()},
              static_cast<std::int32_t>(exported_.ndim()),
              exported_.dtype(),
              const_cast<std::int64_t*>(exported_.shape_ptr()),
              const_cast<std::int64_t*>(exported_.stride_ptr()),
              exported_.byte_offset()};
  }
  describe(tensor);
}

void Array::describe(const nb::dlpack::dltensor& tensor) {
  switch (tensor.device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: break;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: gpu_ = tensor.device.device_id; break;
    default: fail(ErrorKind::unsupported, "the array is neither on the host nor on a CUDA device; move it to one");
  }
  const std::optional<Sample> sample = sample_for(tensor.dtype);
  if (!sample) refuse_dtype(object_);
  sample_ = *sample;
  rank_ = tensor.ndim;
  require(rank_ <= shape_.size(), "an array has at most 4 dimensions, not {}", rank_);
  data_ = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  std::uint64_t packed_stride = 1;
  for (std::size_t axis = rank_; axis-- > 0;) {
    shape_[axis] = tensor.shape[axis];
    // Unsigned, since some releases of CuPy wrap a negative stride around.
    const std::uint64_t samples = tensor.strides != nullptr ? tensor.strides[axis] : packed_stride;
    strides_[axis] = static_cast<std::int64_t>(samples * bytes_of(sample_));
    packed_stride *= shape_[axis];
  }
}

bool Array::is_packed() const {
  std::int64_t packed_stride = bytes_of(sample_);
  for (std::size_t axis = rank_; axis-- > 0; packed_stride *= shape_[axis]) {
    if (strides_[axis] != packed_stride) return false;
  }
  return true;
}

Array Array::new_like(std::span<const std::int64_t> shape, Sample sample) const {
  if (!framework_->empty_like.is_none() && sample == sample_ && std::ranges::equal(shape, this->shape()) &&
      is_packed()) {
    return Array(framework_->empty_like(object_), Access::write);
  }
  const auto sides = nb::steal(PyTuple_New(std::ssize(shape)));
  for (Py_ssize_t axis = 0; const std::int64_t side : shape) {
    PyTuple_SetItem(sides.ptr(), axis++, PyLong_FromLongLong(side));
  }
  return Array(framework_->empty(object_, sides, name_of(sample)), Access::write);
}

Array Array::packed() const { return Array(framework_->adapter.attr("packed")(object_)); }

void Array::assign(const Array& source) const { framework_->adapter.attr("assign")(object_, source.object_); }

void Array::free_cached_memory() const { framework_->adapter.attr("free_cached_memory")(gpu_); }

CUstream_st* Array::stream() const {
  void* stream = nullptr;
  if (framework_->exchange == nullptr) {
    stream = PyLong_AsVoidPtr(framework_->adapter.attr("stream")(gpu_).ptr());
  } else if (framework_->exchange->current_stream(nb::device::cuda::value, gpu_, &stream) != 0) {
    throw nb::python_error();
  }
  return static_cast<CUstream_st*>(stream);
}

bool Array::may_overlap(const Array& other) const {
  const auto ends = [](const Array& array) {
    auto first = reinterpret_cast<std::intptr_t>(array.data_);
    auto last = first + bytes_of(array.sample_);
    for (std::size_t axis = 0; axis < array.rank_; ++axis) {
      (array.strides_[axis] < 0 ? first : last) += array.strides_[axis] * (array.shape_[axis] - 1);
    }
    return std::pair(first, last);
  };
  return gpu_ == other.gpu_ && ends(*this).first < ends(other).second && ends(other).first < ends(*this).second;
}

}  // namespace texflow::python
