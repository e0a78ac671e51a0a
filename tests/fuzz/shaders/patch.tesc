#version 450
layout(vertices = 3) out;
layout(location = 0) in vec2 coord[];
layout(location = 0) out vec2 moved[];
layout(location = 1) patch out vec4 centre;

void main()
{
   moved[gl_InvocationID] = coord[gl_InvocationID];
   gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
   barrier();
   centre = vec4(moved[0], moved[2]);
   gl_TessLevelInner[0] = 2.0;
   for (int i = 0; i < 3; i++)
      gl_TessLevelOuter[i] = length(coord[i]);
}
