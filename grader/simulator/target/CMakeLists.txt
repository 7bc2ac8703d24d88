warpschool_module(target USES results)
