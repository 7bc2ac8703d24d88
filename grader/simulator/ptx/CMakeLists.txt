warpschool_module(ptx HOT USES support)
