#version 450
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;
layout(binding = 0) uniform Shape { mat3x2 corners; };
layout(binding = 1) uniform sampler2DArray heights;
layout(location = 0) out Corner { flat int number; vec4 height; };

void main()
{
   for (int i = 0; i < 3; i++) {
      number = textureSize(heights, 0).z - i;
      height = textureGatherOffset(heights, vec3(corners[i], 1.0), ivec2(1, -1));
      gl_Position = gl_in[0].gl_Position + texelFetch(heights, ivec3(i), 0);
      EmitVertex();
   }
   EndPrimitive();
}
