project('bwlens', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release', 'b_lto=true'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DBWLENS_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wconversion', '-Wformat=2', '-Wstrict-prototypes',
    '-Wmissing-prototypes', '-Wvla', '-Wundef', '-Wno-missing-field-initializers',
    # Nothing reads the floating-point flags, and keeping them exact stops loops from being vectorised.
    '-fno-trapping-math'),
  language: 'c')

libraries = [
  cc.find_library('m'),
  cc.find_library('csv', has_headers: ['csv.h']),
  dependency('glib-2.0', version: '>= 2.68', include_type: 'system'),
  dependency('gsl', version: '>= 2.5', include_type: 'system'),
  dependency('jansson', version: '>= 2.13'),
  dependency('threads'),
  dependency('zlib'),
  dependency('libzstd', version: '>= 1.4'),
  dependency('cairo', version: '>= 1.16', include_type: 'system'),
  dependency('pangocairo', version: '>= 1.44', include_type: 'system'),
]

embed = executable('embed', 'data/embed.c', native: true, override_options: ['b_sanitize=none'])
builtin_files = custom_target('builtin_files',
  input: files(
    'data/collect.tsv',
    'data/counters.tsv',
    'data/memories.tsv',
    'data/metrics.tsv',
    'data/monitors.tsv',
    'data/physics.tsv',
    'data/report/choice.js',
    'data/report/draw.js',
    'data/report/explore.js',
    'data/report/marks.js',
    'data/report/model.js',
    'data/report/page.css',
    'data/report/readout.js',
    'data/report/recording.js',
    'data/report/start.js',
    'data/report/tables.js',
    'data/report/tools.js',
    'data/styles.tsv',
    'data/system.tsv',
    'data/thresholds.tsv',
    'data/topdown.tsv',
  ),
  output: 'builtin_files.c',
  command: [embed, '@OUTPUT@', '@INPUT@'])

subdir('ingest')
subdir('stats')
subdir('plot')
core = declare_dependency(
  link_with: static_library('bwlens', builtin_files, ingest_sources, stats_sources, plot_sources,
    dependencies: libraries),
  include_directories: '.',
  dependencies: libraries)

subdir('collect')
collect = declare_dependency(link_with: static_library('collect', collect_sources, dependencies: core))

subdir('cli')
bwlens = executable('bwlens', cli_sources, dependencies: [core, collect], install: true)

install_man('docs/bwlens.1')
install_subdir('docs', install_dir: get_option('datadir') / 'doc/bwlens', strip_directory: true,
  exclude_files: ['bwlens.1', 'developing.md', 'options.py', 'figures/redraw'])
install_data('data/completion/bwlens.bash', rename: 'bwlens',
  install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('data/completion/_bwlens', install_dir: get_option('datadir') / 'zsh/site-functions')

subdir('tests')
