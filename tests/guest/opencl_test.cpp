// What only OpenCL has: aliases of one memory, access flags, unordered queues and counted references.
#include <thread>

#include "runtime/backend/backend.hpp"
#include "runtime/backend/opencl/api.hpp"
#include "runtime/core/internals.hpp"
#include "tests/guest/frames.hpp"

namespace texflow::test {
namespace {

using backend::opencl::Owned;
using backend::opencl::query;

cl_mem memory_in(const Surface& surface) { return static_cast<cl_mem>(surface.view.handle()); }
cl_context context_of(const Surface& surface) {
  return query<cl_context>(clGetMemObjectInfo, memory_in(surface), CL_MEM_CONTEXT);
}

}  // namespace

TEST_CASE("Overlaps show through sub-buffers, shared host memory and images over buffers") {
  Application* application = application_with(Api::opencl);
  if (application == nullptr) SKIP_TEST("there is no OpenCL device");
  const Pipeline pipeline = compile(blur_filter(), Format::u8x4, application->device());
  const Surface whole = application->linear(frame(0));
  const auto half_in = [](const Owned<cl_mem>& buffer) {
    return View::opencl_buffer(buffer.get(), {128, 24}, Format::u8x4);
  };

  const cl_buffer_region lower{24 * whole.view.pitch(), 24 * whole.view.pitch()};
  const Owned<cl_mem> part(clCreateSubBuffer(memory_in(whole), 0, CL_BUFFER_CREATE_TYPE_REGION, &lower, nullptr));
  CHECK_REFUSED(pipeline.run(whole.view.roi({0, 1, 128, 24}), half_in(part)), "overlaps");

  const cv::Mat host = frame(0);
  const auto over_row = [&](int y) {
    return Owned<cl_mem>(
        clCreateBuffer(context_of(whole), CL_MEM_USE_HOST_PTR, lower.size, host.data + y * host.step, nullptr));
  };
  CHECK_REFUSED(pipeline.run(half_in(over_row(0)), half_in(over_row(16))), "overlaps");

  if (!Internals::context(application->device()).abilities().images_alias_buffers) return;
  const cl_image_format format = backend::opencl::image_format(Format::u8x4);
  cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 128, .image_height = 48};
  shape.buffer = memory_in(whole);
  const Owned<cl_mem> image(clCreateImage(context_of(whole), 0, &format, &shape, nullptr, nullptr));
  CHECK_REFUSED(pipeline.run(View::opencl_image(image.get(), {128, 48}, Format::u8x4), whole.view), "overlaps");
}

TEST_CASE("OpenCL memory and queues that texflow cannot use are refused") {
  Application* application = application_with(Api::opencl);
  if (application == nullptr) SKIP_TEST("there is no OpenCL device");
  const Pipeline pipeline = two_blurs(*application);
  const Surface surface = application->linear(frame(0));

  const Device other = Device::open(application->device().info().id);
  CHECK_REFUSED(pipeline.run(other.allocate({128, 48}, Format::u8x4), surface.view), "another OpenCL context");
  CHECK_REFUSED(pipeline.runner(other.create_stream()), "another OpenCL context");
  CHECK_REFUSED(pipeline.runner(static_cast<CUstream_st*>(nullptr)), "belongs to CUDA");

  const Owned<cl_mem> fixed(clCreateBuffer(context_of(surface), CL_MEM_READ_ONLY, 1 << 16, nullptr, nullptr));
  CHECK_REFUSED(pipeline.run(surface.view, View::opencl_buffer(fixed.get(), {128, 48}, Format::u8x4)), "read-only");

  auto* id = query<cl_device_id>(clGetContextInfo, context_of(surface), CL_CONTEXT_DEVICES);
  const Owned<cl_command_queue> unordered(
      clCreateCommandQueue(context_of(surface), id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr));
  if (unordered) CHECK_REFUSED(pipeline.runner(unordered.get()), "in order");
}

TEST_CASE("A runner's images do not hoard the buffers that the caller has released") {
  Application* application = application_with(Api::opencl);
  if (application == nullptr) SKIP_TEST("there is no OpenCL device");
  Runner runner = two_blurs(*application).runner();
  const Surface output = application->linear(frame(0));
  const auto alive = std::make_shared<int>();
  for (int turn = 0; turn < 200; ++turn) {
    const Surface input = application->linear(frame(0));
    const auto forget = [](cl_mem /*memory*/, void* copy) { delete static_cast<std::shared_ptr<int>*>(copy); };
    clSetMemObjectDestructorCallback(memory_in(input), forget, new std::shared_ptr(alive));
    runner.run(input.view, output.view);
    runner.wait();
  }
  CHECK(alive.use_count() < 80);
}

// On PoCL, every buffer, image, program, queue and event holds a reference to its context.
TEST_CASE("No OpenCL object outlives the device") {
  Application* application = application_with(Api::opencl);
  if (application == nullptr) SKIP_TEST("there is no OpenCL device");
  auto* id = query<cl_device_id>(clGetContextInfo, context_of(application->linear(frame(0))), CL_CONTEXT_DEVICES);
  const Owned<cl_context> context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr));
  const auto references = [&] { return query<cl_uint>(clGetContextInfo, context.get(), CL_CONTEXT_REFERENCE_COUNT); };
  std::uint64_t expected = references();
  for (const Storage storage : {Storage::buffer, Storage::image, Storage::texel}) {
    const Owned<cl_command_queue> queue(clCreateCommandQueue(context.get(), id, 0, nullptr));
    const Device device = Device::adopt(queue.get());
    const Pipeline pipeline = compile(blur_filter() | blur_filter(), Format::u8x4, device, {.storage = storage});
    const Image input({128, 48}, Format::u8x4);
    Image output({128, 48}, Format::u8x4);
    Runner runner = pipeline.runner(device.create_stream());
    runner.run(input, output);
    runner.wait();
    pipeline.run(input, output);
    CHECK(references() > expected);
    // PoCL 3.1 never gives back the reference of an image over a buffer. One that we kept would keep its buffer too.
    if (storage == Storage::texel) expected += device.counters().textures;
  }
  // A driver's threads let go of finished commands in their own time.
  for (int turn = 0; turn < 1000 && references() > expected; ++turn) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  CHECK(references() <= expected);
}

}  // namespace texflow::test
