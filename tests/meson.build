environment = {'G_SLICE': 'always-malloc', 'G_TEST_SRCDIR': meson.current_source_dir() / 'unit',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'leaks.supp' + ':print_suppressions=0',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1:exitcode=99', 'ASAN_OPTIONS': 'exitcode=99',
  'BWLENS': bwlens.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}

foreach name : ['kernels', 'layout', 'properties', 'statistics', 'text']
  test(name,
    executable('test_' + name, 'unit/test_@0@.c'.format(name), 'unit/sample_runs.c',
      dependencies: [core, collect], build_by_default: false),
    env: environment, protocol: 'tap', suite: 'unit', timeout: 600)
endforeach

test('simulation',
  executable('simulate', 'simulation/simulate.c', 'simulation/testbed.c',
    dependencies: core, build_by_default: false),
  args: ['1000'], suite: 'simulation', timeout: 1200, priority: 1)

# Built only so that they are compiled and linted with the rest.
executable('workload', 'cli/workload.c')
executable('awkward', 'cli/awkward.c')
executable('streamer', '../data/examples/streamer.c')

python = find_program('python3', required: false)
if python.found()
  foreach name : ['agreement', 'bottleneck', 'breakdowns', 'calm_numbers', 'counters', 'decisions', 'experiments', 'explorer', 'export', 'figures', 'gates',
      'includes', 'large_logs', 'lost_runs', 'manual', 'misreads', 'native', 'neighbours', 'paper_figures', 'pcm', 'perf', 'physics', 'post_mortem', 'recognition',
      'every_cpu', 'incidents', 'monitors', 'tables', 'record', 'record_events', 'recordings', 'report', 'robustness', 'runs', 'slips', 'usage']
    # The longest start first, so that none runs alone at the end.
    is_long = name in ['agreement', 'every_cpu', 'explorer', 'record_events', 'robustness']
    test(name, python, args: ['-m', 'unittest', 'test_' + name], workdir: meson.current_source_dir() / 'cli',
      depends: bwlens, env: environment, suite: 'cli', timeout: 1200, priority: is_long.to_int())
  endforeach
  # These time programs, so nothing may run beside them.
  foreach name : ['diagnose', 'peak']
    test(name, python, args: ['-m', 'unittest', 'test_' + name], workdir: meson.current_source_dir() / 'cli',
      depends: bwlens, env: environment, suite: 'cli', timeout: 1200, is_parallel: false)
  endforeach
endif

foreach target : ['logs', 'formulas']
  source = 'fuzz/fuzz_@0@.c'.format(target)
  if get_option('fuzzers')
    executable('fuzz_' + target, source, dependencies: core, link_args: '-fsanitize=fuzzer')
  else
    # Still compiled, so that the targets cannot rot unnoticed.
    static_library('fuzz_' + target, source, dependencies: core)
  endif
endforeach
