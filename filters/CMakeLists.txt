# The one list of filter families. Each has a folder in families/ with include/texflow/<family>.hpp, and a
# declare.cpp that defines text::declare_<family>.
set(families
    linear
    resize
    bilateral
    guided
    box
    edges
    rank
    warp
    geometry
    lookup
    video
    pointwise
    color
    arithmetic
    threshold
    statistics
    contrast
    structure
    pyramid
    denoise
    overlay
    custom
)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(includes ${CMAKE_CURRENT_SOURCE_DIR}/include ${generated}/include)
foreach(family ${families})
  list(APPEND includes ${CMAKE_CURRENT_SOURCE_DIR}/families/${family}/include)
  string(APPEND FAMILY_INCLUDES "#include <texflow/${family}.hpp>\n")
  string(APPEND FAMILY_DECLARATIONS "void declare_${family}(std::vector<StageDeclaration>& stages);\n")
  string(APPEND FAMILY_CALLS "    declare_${family}(stages);\n")
endforeach()
configure_file(texflow.hpp.in ${generated}/include/texflow/texflow.hpp @ONLY)
configure_file(faces/text/catalog.cpp.in ${generated}/catalog.cpp @ONLY)

texflow_objects(texflow_filters INCLUDES ${includes})
target_link_libraries(texflow_filters PUBLIC texflow_runtime)
# The work is in the kernels; this code only describes them, and builds faster so.
target_compile_options(texflow_filters PRIVATE $<$<CONFIG:Release>:-O1>)
target_sources(texflow_filters PRIVATE ${generated}/catalog.cpp)
list(TRANSFORM families PREPEND families/)
foreach(folder common catalog ${families} faces/text faces/by_name faces/calls)
  texflow_sources(texflow_filters ${folder})
  texflow_embed(texflow_filters filters/${folder} *.cl)
endforeach()
texflow_embed(texflow_filters data/pipelines *.flow)
