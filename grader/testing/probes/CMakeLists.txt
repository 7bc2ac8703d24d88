warpschool_module(probes USES machine)

add_executable(record_probes record_main.cc)
target_link_libraries(record_probes PRIVATE probes ${CMAKE_DL_LIBS})
