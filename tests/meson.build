cmocka = dependency('cmocka')
python = find_program('python3')
test_env = {
  'GALLITE_SOURCE_DIR': meson.project_source_root(),
  'GALLITE_SHARED': get_option('shared'),
}

# Takes the place of the library's, in a program that links it.
unchunked_arena = static_library('unchunked-arena', '../src/util/arena.c',
  c_args: '-DCHUNK_SIZE=0', include_directories: includes).extract_all_objects(recursive: false)

subdir('passes')
subdir('spirv')
subdir('tgsi')
subdir('ir')
subdir('unit')
subdir('utgard')
subdir('a2xx')
if glslang.found()
  subdir('analyser')
  subdir('api')
  subdir('backends')
  subdir('check')
  subdir('cli')
  subdir('clc')
  subdir('dxil')
  subdir('glsl')
  subdir('piglit')
  subdir('vtest')
endif
if glslang.found() and libdrm.found()
  subdir('model')
  subdir('pipe')
  subdir('lima')
  subdir('freedreno')
  subdir('gl')
  subdir('fuzz')
  subdir('install')
  subdir('manual')
endif
