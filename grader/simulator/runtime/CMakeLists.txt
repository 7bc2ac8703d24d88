warpschool_module(runtime HOT USES checks protocol)
