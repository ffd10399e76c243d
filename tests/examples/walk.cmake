# Builds the filter that docs/architecture.md walks through adding, from that very text, into the conformance suite.
# Each block of code is the file that the paragraph before it names.
set(page_path ${PROJECT_SOURCE_DIR}/docs/architecture.md)
set(walk ${CMAKE_CURRENT_BINARY_DIR}/walk)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_path})
file(READ ${page_path} page)

# Keeps a file's time unless its text changes.
function(keep_new_text path)
  file(COPY_FILE ${path}.new ${path} ONLY_IF_DIFFERENT)
endfunction()

while(page MATCHES "\n\n([^\n]+\n)+\n```c(pp)?\n")
  set(introduction "${CMAKE_MATCH_0}")
  if(NOT introduction MATCHES "`([a-z_/]+\\.(hpp|cpp|cl))`")
    message(FATAL_ERROR "${page_path} names no file for the code after:${introduction}")
  endif()
  set(path ${walk}/${CMAKE_MATCH_1})
  string(FIND "${page}" "${introduction}" start)
  string(LENGTH "${introduction}" length)
  math(EXPR start "${start} + ${length}")
  string(SUBSTRING "${page}" ${start} -1 page)
  string(FIND "${page}" "```" end)
  string(SUBSTRING "${page}" 0 ${end} code)
  file(WRITE ${path}.new "${code}")
  keep_new_text(${path})
  if(path MATCHES "\\.cpp$")
    target_sources(texflow-test-conformance PRIVATE ${path})
  endif()
endwhile()

set(embedded ${walk}/filters/families/relief/embedded.hpp)
execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${walk} -DFOLDER=filters/families/relief -DFILES=${walk}/filters/families/relief/emboss.cl
                        -DHEADER=${embedded}.new -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
                COMMAND_ERROR_IS_FATAL ANY)
keep_new_text(${embedded})
target_include_directories(texflow-test-conformance PRIVATE ${walk} ${walk}/filters/families/relief/include)
target_sources(texflow-test-conformance PRIVATE walk_test.cpp)
