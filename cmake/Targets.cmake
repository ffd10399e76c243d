# Helpers that every folder uses to declare its targets.

# The language level, the warnings, and includes written from the project's root.
function(texflow_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
  # Host tables must round as OpenCV's and Pillow's do, so nothing is contracted into an FMA.
  # GCC 12's -Wrestrict, -Wmaybe-uninitialized and -Wfree-nonheap-object fire inside the standard library.
  # Its -Wsubobject-linkage takes the sources of a unity build for headers.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-free-nonheap-object>
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                         $<$<BOOL:${TEXFLOW_WERROR}>:-Werror>)
endfunction()

# Adds every source file in these folders.
function(texflow_sources target)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# Makes the files that match `pattern` in `folder` (relative to the project's root) available through
# "<folder>/embedded.hpp", as `embedded::<stem>`, and all together as `embedded::<folder_with_underscores>`.
function(texflow_embed target folder pattern)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/${pattern})
  if(NOT files)
    return()
  endif()
  set(header ${PROJECT_BINARY_DIR}/generated/${folder}/embedded.hpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
  add_custom_command(OUTPUT ${header} DEPENDS ${files} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${folder} "-DFILES=${files}" -DHEADER=${header}
            -P ${script})
  target_sources(${target} PRIVATE ${header})
endfunction()

# Sets `result` to the link libraries in a target's `property` that this project does not build.
function(texflow_outside_libraries result target property)
  get_property(libraries TARGET ${target} PROPERTY ${property})
  foreach(library ${libraries})
    if(TARGET ${library})
      get_target_property(imported ${library} IMPORTED)
      if(NOT imported)
        list(REMOVE_ITEM libraries ${library})
      endif()
    endif()
  endforeach()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# Makes two libraries of the same objects: `name`, which users link and which exports only the public API, and the
# static `name_internal`, through which our own programs and tests also reach the rest.
# USES names other libraries made by this function. Call it once the objects have all their link libraries; what the
# library's own headers need may be linked to `name` as PUBLIC afterwards.
function(texflow_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;USES")
  add_library(${name})
  add_library(${name}_internal STATIC EXCLUDE_FROM_ALL)
  string(REGEX REPLACE "^texflow_" "" exported ${name})
  add_library(texflow::${exported} ALIAS ${name})
  # A minor release may add fields to structs that callers allocate, so it gets a SONAME of its own.
  set_target_properties(${name} PROPERTIES EXPORT_NAME ${exported} VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_compile_features(${name} PUBLIC cxx_std_20)
  if(BUILD_SHARED_LIBS)
    target_link_options(${name} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map
                        LINKER:--no-undefined)
    if(arg_USES)
      # What is not public is hidden from our other libraries too, so each gets its own copy of the stateless helpers.
      target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/core/numbers.cpp)
      target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:fmt::fmt>)
      texflow_defaults(${name})
    endif()
  endif()
  foreach(objects ${arg_OBJECTS})
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${objects}>)
    get_target_property(includes ${objects} TEXFLOW_PUBLIC_INCLUDES)
    foreach(include ${includes})
      target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${include}>)
    endforeach()
    texflow_outside_libraries(libraries ${objects} LINK_LIBRARIES)
    foreach(library ${libraries})
      target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:${library}>)
    endforeach()
    target_link_libraries(${name}_internal PUBLIC ${objects})
  endforeach()
  foreach(used ${arg_USES})
    target_link_libraries(${name} PUBLIC ${used})
    target_link_libraries(${name}_internal PUBLIC ${used}_internal)
  endforeach()
  if(TEXFLOW_INSTALL)
    # Deferred to the end of the calling folder, to see all of the target. EVAL expands the arguments now.
    cmake_language(EVAL CODE
      "cmake_language(DEFER CALL texflow_install_library ${name} OBJECTS ${arg_OBJECTS} USES ${arg_USES})")
  endif()
endfunction()

# An object library for texflow_library. INCLUDES holds its installed headers, LINKS what its objects link against.
function(texflow_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDES;LINKS")
  add_library(${name} OBJECT)
  texflow_defaults(${name})
  target_include_directories(${name} PUBLIC ${arg_INCLUDES})
  target_link_libraries(${name} PUBLIC ${arg_LINKS})
  set_target_properties(${name} PROPERTIES TEXFLOW_PUBLIC_INCLUDES "${arg_INCLUDES}")
endfunction()
