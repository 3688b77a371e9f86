collect_sources = files(
  'allowance.c',
  'child.c',
  'configurations.c',
  'events.c',
  'kernels.c',
  'machine.c',
  'peak.c',
  'perf.c',
  'recording.c',
  'system.c',
  'team.c',
)
