# What the simulator's protocol lacks: calls of an entry, and requests to a real GPU.
warpschool_module(session_protocol USES protocol)
