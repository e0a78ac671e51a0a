library_sources += files(
  'a2xx.c',
  'assembly.c',
  'chart.c',
  'figures.c',
  'html.c',
  'listing.c',
  'mali400.c',
  'page.c',
  'paths.c',
  'pressure.c',
  'source.c',
)
page_style = files('page.css')
page_script = files('page.js')
