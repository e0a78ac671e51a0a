#version 450
// Tessellates terrain by distance. Each corner finds its own level of detail, and each edge takes
// the greater of its two corners', so that neighbouring patches agree.
layout(vertices = 4) out;

layout(location = 0) in vec2 corner[];
layout(location = 0) out vec2 ground[];
layout(location = 1) out float detail[];

layout(binding = 0) uniform Camera {
   mat4 view_projection;
   vec3 eye;
};
layout(binding = 1) uniform sampler2D heights;

void main()
{
   vec2 here = corner[gl_InvocationID];
   vec3 position = vec3(here, textureLod(heights, here, 0.0).r);
   ground[gl_InvocationID] = here;
   detail[gl_InvocationID] = clamp(8.0 / distance(position, eye), 1.0, 64.0);

   barrier();

   gl_TessLevelOuter[gl_InvocationID] =
      max(detail[(gl_InvocationID + 3) % 4], detail[gl_InvocationID]);
   if (gl_InvocationID < 2)
      gl_TessLevelInner[gl_InvocationID] = (detail[0] + detail[1] + detail[2] + detail[3]) / 4.0;
}
