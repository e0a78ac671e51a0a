/* The environment variables that steer the preloaded library. They are read whenever the device
 * is opened. Files are appended to, a line at a time, so many processes can share them. */
#pragma once

/* The chip, such as "mali450". If it is not set, there is no GPU at all. */
#define MODEL_ENV_CHIP "GALLITE_MODEL"

/* A file that gets each fault, as standard error does. Like the kernel, the model does not tell
 * the program whose job it was. */
#define MODEL_ENV_FAULTS "GALLITE_MODEL_FAULTS"

/* A file that gets the number of instructions executed for each frame. */
#define MODEL_ENV_STATISTICS "GALLITE_MODEL_STATISTICS"

/* An arithmetic operation, named as in the GPU's assembly, that fragment shaders then get wrong. */
#define MODEL_ENV_DEFECT "GALLITE_MODEL_DEFECT"

/* If set, an Adreno does what Mesa means in two places: see a2xx/gpu/excuses.c. */
#define MODEL_ENV_EXCUSE_MESA "GALLITE_MODEL_EXCUSE_MESA"

/* What drmGetVersion() describes the driver as. It is the only sign that this is no board. */
#define MODEL_DESCRIPTION "gallite model"
