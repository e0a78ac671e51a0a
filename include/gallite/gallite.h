/* gallite: compiles shaders for small GPUs. */
#ifndef GALLITE_H
#define GALLITE_H

/* What went wrong. The numbers are permanent; later releases may add more. */
enum gallite_error {
   GALLITE_OK = 0,
   GALLITE_ERROR_OUT_OF_MEMORY = 1,
   GALLITE_ERROR_ARGUMENT = 2,    /* the call itself is wrong, whatever the shader */
   GALLITE_ERROR_SYNTAX = 3,      /* the input cannot be parsed */
   GALLITE_ERROR_INVALID = 4,     /* it parses, but breaks a rule of its language */
   GALLITE_ERROR_LINK = 5,        /* the stages do not fit together */
   GALLITE_ERROR_UNSUPPORTED = 6, /* a feature that gallite or the target lacks */
   GALLITE_ERROR_LIMIT = 7,       /* too much of something: "needs N, the limit is M" */
   GALLITE_ERROR_INTERNAL = 8,    /* a fault in gallite */
};

#endif
