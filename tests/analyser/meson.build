foreach name : ['analyses', 'options']
  test(name, executable(name, name + '.c', dependencies: [internal, cmocka]), suite: 'analyser')
endforeach
