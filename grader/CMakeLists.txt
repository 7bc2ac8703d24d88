# From the bottom up: a module can use only those that come before it. See docs/architecture.md.
foreach(folder
    support results
    simulator/target simulator/protocol simulator/ptx simulator/machine simulator/checks
    simulator/runtime
    execution/protocol execution/guest execution/sandbox execution/sandbox/warden
    execution/toolchain execution/sessions execution/gpu
    course/api course
    grading
    report
    teaching/classroom teaching/authoring
    study/tools study
    cli
    testing testing/probes testing/classes)
  add_subdirectory(${folder})
endforeach()
