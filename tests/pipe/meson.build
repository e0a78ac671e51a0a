programs = {}
foreach name : ['drawing', 'errors', 'example', 'resources', 'sampling']
  programs += {
    name: executable(name, name + '.c', 'scene.c', dependencies: [internal, cmocka, libpng]),
  }
endforeach

foreach chip : ['mali400', 'a200']
  foreach name, program : programs
    picture = meson.current_build_dir() / chip + '.png'
    test(name + '-' + chip, gallite_command,
      args: ['model', '-t', chip, '--', program, name == 'example' ? [triangle, picture] : []],
      suite: 'pipe', protocol: 'exitcode', timeout: 900)
  endforeach
endforeach
