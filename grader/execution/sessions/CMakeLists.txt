warpschool_module(sessions HOT USES runtime sandbox session_protocol toolchain)
add_dependencies(sessions sim_driver)
