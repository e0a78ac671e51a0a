/* Some GLSL crashes glslang, and must not take the command with it. */
#pragma once

/* From now on, such a crash on this thread fails the one compile. Any other stays fatal. */
void cli_survive_glslang(void);
