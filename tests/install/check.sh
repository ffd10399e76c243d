#!/usr/bin/env bash
# Usage: check.sh BUILD_FOLDER
# Installs a build, moves the package, and uses it from outside the checkout. With TEXFLOW_TEST_FULL=1 it also
# compiles each header quite alone, builds the last commit as shared libraries through FetchContent, which takes
# minutes, and uses that package.
set -uo pipefail

root=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root/tests/install/consumer" "$work"
cd "$work" || exit
passed=0 failed=0 skipped=0

# Runs a function, stopping at its first failing command, and shows its output if it fails.
check() {
  local status
  (
    set -ex
    "$@"
  ) >log 2>&1
  status=$?
  if ((status == 0)); then
    ((++passed))
  else
    ((++failed))
    echo "FAILED $*"
    tail -n 60 log
  fi
}

skip() {
  ((++skipped))
  echo "SKIPPED $1: $2"
}

# Takes the build folder and the prefix.
install_and_move() {
  cmake --install "$1" --prefix "$work/before the move"
  mv "$work/before the move" "$2"
  if grep -rF -e "before the move" -e "$root/runtime" "$2" --include='*.cmake' --include='*.pc'; then return 1; fi
}

archive_holds_the_package() {
  cpack --config "$build/CPackConfig.cmake" -B archive
  mkdir unpacked
  tar -xf archive/*.tar.gz -C unpacked --strip-components=1
  diff <(cd unpacked && find . | sort) <(cd package && find . | sort)
}

command_runs() {
  unpacked/bin/texflow explain -p @web --size 4000x3000 --pixel u8x3 | grep resize
}

command_needs_no_driver() {
  readelf -d unpacked/bin/texflow >needed
  if grep -E 'NEEDED.*(OpenCL|cuda|nvrtc|nvjpeg)' needed; then return 1; fi
  if grep -re -lOpenCL package --include='*.cmake' --include='*.pc'; then return 1; fi
}

# Takes the build folder and CMake's options.
consumer_runs() {
  cmake -S consumer -B "$1" -G Ninja "${@:2}"
  cmake --build "$1"
  ctest --test-dir "$1" --output-on-failure --no-tests=error
}

missing_component_is_named() {
  mkdir wants-more
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(p NONE)' \
    'find_package(texflow REQUIRED COMPONENTS video)' >wants-more/CMakeLists.txt
  if cmake -S wants-more -B wants-more/build -G Ninja -DCMAKE_PREFIX_PATH="$work/package" 2>message; then return 1; fi
  grep "no component 'video'" message
}

# Takes the prefix.
pkg_config_links() {
  local flags libraries
  libraries=$(dirname "$(find "$work/$1" -name pkgconfig)")
  read -ra flags <<<"${CXXFLAGS:-} $(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs texflow-io)"
  "${CXX:-c++}" -std=c++20 consumer/io.cpp "${flags[@]}" -Wl,-rpath,"$libraries" -o by-pkg-config
  ./by-pkg-config
}

core_headers() { find package/include -name '*.hpp' ! -name opencv.hpp; }

strict=(-std=c++20 -Wall -Wextra -Werror -Ipackage/include)

# Takes the compiler and more options.
headers_compile_alone() {
  local header
  for header in $(core_headers); do
    echo "#include <${header#package/include/}>" | "$@" "${strict[@]}" -fsyntax-only -x c++ -
  done
}

# Parsing the standard library for every header takes a minute, so only a full run sees one that it fails to include.
headers_compile_after_the_standard_library() {
  core_headers | xargs grep -hE '^#include <[a-z_]+>' | sort -u >standard.hpp
  clang++ "${strict[@]}" -x c++-header standard.hpp -o standard.pch
  headers_compile_alone clang++ -include-pch standard.pch
}

headers_need_only_the_standard_library() {
  core_headers | xargs grep -h '#include' >includes
  if grep -vE '^#include <([a-z_]+|texflow/[a-z_0-9/]+\.hpp)>' includes; then return 1; fi
}

headers_compile_under_nvcc() {
  "$CUDACXX" -std=c++20 -Ipackage/include -x cu -c consumer/texflow.cpp -o by-nvcc.o
}

fetch_content_builds_only_libraries() {
  consumer_runs fetched -DBUILD_SHARED_LIBS=ON -DTEXFLOW_INSTALL=ON -DCMAKE_UNITY_BUILD=ON \
    -DTEXFLOW_URL="file://$root" -DTEXFLOW_COMMIT="$(git -C "$root" rev-parse HEAD)"
  test ! -e fetched/_deps/texflow-build/apps
  test ! -e fetched/_deps/texflow-build/tests
}

# Whatever is exported is a function or a member of a class that an installed header marks for export, or one of
# the three names that our libraries share.
only_the_api_is_exported() {
  local name
  find shared -name '*.so' -exec nm -DC --defined-only {} + | grep -E '^[0-9a-f]+ [^A]' >symbols
  if grep -v ' texflow::' symbols; then return 1; fi
  grep -oP '^[^:]* texflow::(ocv::|io::|text::)?\K\w+' symbols | grep -vxE 'log|calls|CorePool' | sort -u >names
  while read -r name; do grep -rqE "TEXFLOW_API.*\b$name\b" shared/include || echo "$name"; done <names >private
  if grep . private; then return 1; fi
}

check install_and_move "$build" package
check archive_holds_the_package
check command_runs
check command_needs_no_driver
check consumer_runs found -DCMAKE_PREFIX_PATH="$work/package"
check missing_component_is_named
check pkg_config_links package
check headers_need_only_the_standard_library
check headers_compile_after_the_standard_library
if [[ -x ${CUDACXX:-} ]]; then check headers_compile_under_nvcc; else skip headers "no nvcc"; fi

if [[ ${TEXFLOW_TEST_FULL:-} == 1 ]]; then
  check headers_compile_alone g++
  check headers_compile_alone clang++
  check fetch_content_builds_only_libraries
  check install_and_move fetched shared
  check only_the_api_is_exported
  check consumer_runs found-shared -DCMAKE_PREFIX_PATH="$work/shared"
  check pkg_config_links shared
else
  skip "shared libraries and FetchContent" "they need a second build; set TEXFLOW_TEST_FULL=1"
fi

echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
