warpschool_module(protocol HOT)
