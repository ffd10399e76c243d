# Image files. A codec that the machine lacks is left out, and named when a file needs it.
find_package(PkgConfig REQUIRED)

# Every format's colours and metadata go through these.
pkg_check_modules(TEXFLOW_MEANING QUIET lcms2 pugixml libmd zlib)
if(NOT TEXFLOW_MEANING_FOUND)
  message(FATAL_ERROR "texflow: image files need liblcms2-dev, libpugixml-dev, libmd-dev and zlib1g-dev")
endif()

set(sources)
set(links fmt::fmt Threads::Threads ${CMAKE_DL_LIBS} ${TEXFLOW_MEANING_LINK_LIBRARIES})
set(includes ${TEXFLOW_MEANING_INCLUDE_DIRS})
set(definitions)

# Builds `files` and defines TEXFLOW_HAS_<part> as 1 if `found`; else says which package would bring the part.
macro(texflow_io_part part found package files)
  if(${found})
    list(APPEND sources ${files})
    list(APPEND definitions TEXFLOW_HAS_${part}=1)
  else()
    message(STATUS "texflow: ${part} is left out; it needs ${package}")
    list(APPEND definitions TEXFLOW_HAS_${part}=0)
  endif()
endmacro()

macro(texflow_io_codec part modules package files)
  pkg_check_modules(TEXFLOW_${part} QUIET ${modules})
  texflow_io_part(${part} TEXFLOW_${part}_FOUND ${package} "${files}")
  list(APPEND links ${TEXFLOW_${part}_LINK_LIBRARIES})
  list(APPEND includes ${TEXFLOW_${part}_INCLUDE_DIRS})
endmacro()

texflow_io_codec(JPEG libjpeg libjpeg-dev "codecs/jpeg.cpp;codecs/jpeg_source.cpp;codecs/jpeg_scan.cpp")
texflow_io_codec(PNG libpng libpng-dev "codecs/png_read.cpp;codecs/png_write.cpp")
file(GLOB tiff_files CONFIGURE_DEPENDS codecs/tiff_*.cpp)
texflow_io_codec(TIFF "libtiff-4>=4.5" libtiff-dev "${tiff_files}")
# It comes with libtiff-dev. Without it, zlib reads a TIFF's Deflate blocks at half the speed.
texflow_io_codec(LIBDEFLATE libdeflate libdeflate-dev "")
texflow_io_codec(WEBP "libwebp;libwebpdemux;libwebpmux" libwebp-dev codecs/webp.cpp)
texflow_io_codec(AVIF "libavif>=0.11" libavif-dev codecs/avif.cpp)
texflow_io_codec(HEIC "libheif>=1.15" libheif-dev codecs/heic.cpp)

# giflib has no pkg-config file of its own.
find_package(GIF 5.2 QUIET)
texflow_io_part(GIF GIF_FOUND libgif-dev codecs/gif.cpp)
if(GIF_FOUND)
  list(APPEND links ${GIF_LIBRARIES})
  list(APPEND includes ${GIF_INCLUDE_DIRS})
endif()

find_path(TEXFLOW_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
texflow_io_part(STB TEXFLOW_STB_INCLUDE_DIR libstb-dev "codecs/stb.cpp;codecs/bmp.cpp;codecs/tga.cpp;codecs/radiance.cpp")
if(TEXFLOW_STB_INCLUDE_DIR)
  list(APPEND includes ${TEXFLOW_STB_INCLUDE_DIR})
endif()

# Only the header is needed: nvJPEG is loaded at run time.
set(has_nvjpeg OFF)
if(TEXFLOW_HAS_CUDA AND TEXFLOW_JPEG_FOUND AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.1)
  find_path(TEXFLOW_NVJPEG_INCLUDE_DIR nvjpeg.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  if(TEXFLOW_NVJPEG_INCLUDE_DIR)
    set(has_nvjpeg ON)
    list(APPEND includes ${TEXFLOW_NVJPEG_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  endif()
endif()
texflow_io_part(NVJPEG has_nvjpeg "libjpeg-dev and the CUDA Toolkit 12.1 or later, with nvJPEG"
                "gpu/nvjpeg.cpp;gpu/decoder.cpp;gpu/encoder.cpp")
if(NOT has_nvjpeg)
  list(APPEND sources gpu/without_nvjpeg.cpp)
endif()

texflow_objects(texflow_io_objects INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}/include LINKS ${links})
texflow_sources(texflow_io_objects interface containers meaning tensors)
target_sources(texflow_io_objects PRIVATE codecs/reader.cpp codecs/pnm.cpp gpu/supports.cpp ${sources})
target_link_libraries(texflow_io_objects PRIVATE texflow_runtime)
target_include_directories(texflow_io_objects SYSTEM PRIVATE ${includes})
target_compile_definitions(texflow_io_objects PRIVATE ${definitions})
# It holds the whole of stb_image, macros included.
set_source_files_properties(codecs/stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
texflow_library(texflow_io OBJECTS texflow_io_objects USES texflow)
