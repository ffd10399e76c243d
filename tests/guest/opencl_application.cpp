#include "runtime/backend/abilities.hpp"
#include "runtime/backend/opencl/api.hpp"
#include "tests/guest/application.hpp"
#include "tests/support/pictures.hpp"

namespace texflow::test {
namespace {

class OpenclApplication final : public Application {
 public:
  explicit OpenclApplication(const Device& like)
      : id_(backend::opencl::query<cl_device_id>(
            clGetCommandQueueInfo, static_cast<cl_command_queue>(like.create_stream().handle()), CL_QUEUE_DEVICE)),
        context_(clCreateContext(nullptr, 1, &id_, nullptr, nullptr, nullptr)),
        transfers_(clCreateCommandQueue(context_.get(), id_, 0, nullptr)),
        device_(Device::adopt(transfers_.get())) {}

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] Storage linear_texture() const override { return Storage::texel; }

  OwnStream create_stream() override {
    cl_command_queue queue = clCreateCommandQueue(context_.get(), id_, 0, nullptr);
    return {queue, {queue, clReleaseCommandQueue}};
  }

  std::shared_ptr<void> hold(const Stream& stream) override {
    cl_event gate = clCreateUserEvent(context_.get(), nullptr);
    backend::opencl::check(
        clEnqueueBarrierWithWaitList(static_cast<cl_command_queue>(stream.handle()), 1, &gate, nullptr),
        "hold a queue");
    return {gate, [](cl_event event) {
              clSetUserEventStatus(event, CL_COMPLETE);
              clReleaseEvent(event);
            }};
  }

  Surface linear(const cv::Mat& pixels) override {
    cl_mem buffer = clCreateBuffer(context_.get(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                   pixels.total() * pixels.elemSize(), pixels.clone().data, nullptr);
    return {View::opencl_buffer(buffer, size_of(pixels), format_of(pixels)), {buffer, clReleaseMemObject}};
  }

  // One-channel images hold fractions here, so that both kinds of image are tested.
  Surface tiled(const cv::Mat& pixels) override {
    const Format format = format_of(pixels);
    const cl_image_format texel = backend::opencl::image_format(backend::texel_format(format), pixels.channels() == 1);
    const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D,
                              .image_width = static_cast<std::size_t>(pixels.cols) * backend::texels_per_pixel(format),
                              .image_height = static_cast<std::size_t>(pixels.rows)};
    cl_mem image = clCreateImage(context_.get(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &texel, &shape,
                                 pixels.clone().data, nullptr);
    return {View::opencl_image(image, size_of(pixels), format), {image, clReleaseMemObject}};
  }

  cv::Mat read(const Surface& surface) override {
    const View& view = surface.view;
    cv::Mat pixels(view.size().height, view.size().width, cv_type(view.format()));
    auto* memory = static_cast<cl_mem>(view.handle());
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region{
        static_cast<std::size_t>(pixels.cols) * backend::texels_per_pixel(view.format()),
        static_cast<std::size_t>(pixels.rows), 1};
    backend::opencl::check(
        view.memory() == Memory::opencl_image
            ? clEnqueueReadImage(transfers_.get(), memory, CL_TRUE, origin.data(), region.data(), 0, 0, pixels.data, 0,
                                 nullptr, nullptr)
            : clEnqueueReadBuffer(transfers_.get(), memory, CL_TRUE, 0, pixels.total() * pixels.elemSize(), pixels.data,
                                  0, nullptr, nullptr),
        "read a surface");
    return pixels;
  }

 private:
  cl_device_id id_;
  backend::opencl::Owned<cl_context> context_;
  backend::opencl::Owned<cl_command_queue> transfers_;
  Device device_;
};

}  // namespace

std::unique_ptr<Application> opencl_application(const Device& like) {
  return std::make_unique<OpenclApplication>(like);
}

}  // namespace texflow::test
