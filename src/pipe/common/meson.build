installed_headers += files('../../../include/gallite/pipe.h')
