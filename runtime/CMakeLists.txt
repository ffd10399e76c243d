texflow_objects(texflow_runtime INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}/include
                LINKS fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
texflow_sources(texflow_runtime core system backend backend/staging backend/opencl kernel graph planner tuning
                execution)
texflow_embed(texflow_runtime runtime/kernel/dialect *.cl)
texflow_embed(texflow_runtime data/rules *.json)
target_link_libraries(texflow_runtime PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(texflow_runtime SYSTEM PRIVATE ${TEXFLOW_XXHASH_INCLUDE_DIR})
target_include_directories(texflow_runtime SYSTEM PUBLIC ${TEXFLOW_OPENCL_INCLUDE_DIR})
target_compile_definitions(texflow_runtime PUBLIC CL_TARGET_OPENCL_VERSION=120
                           TEXFLOW_HAS_CUDA=$<BOOL:${TEXFLOW_HAS_CUDA}>)
target_compile_definitions(texflow_runtime PRIVATE TEXFLOW_RELEASE="${PROJECT_VERSION}")

if(TEXFLOW_HAS_CUDA)
  texflow_sources(texflow_runtime backend/cuda)
  target_include_directories(texflow_runtime SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(texflow_runtime PRIVATE TEXFLOW_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
