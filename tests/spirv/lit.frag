#version 450

layout(binding = 0) uniform sampler2DArray layers;
layout(binding = 1) uniform sampler2DShadow shadows[2];
layout(location = 0) uniform vec3 light = vec3(0, 0, 1);
layout(location = 2) flat in int which;
layout(location = 5) in vec3 normal;
layout(location = 1) out vec4 color;

float lit(sampler2DShadow map)
{
   return textureProjOffset(map, gl_FragCoord, ivec2(1, 0));
}

void main()
{
   if (!gl_FrontFacing)
      discard;
   precise float facing = dot(refract(normal, light, 0.5), cross(normal, light)) * lit(shadows[1]);
   color = facing * textureGrad(layers, vec3(gl_PointCoord, which), dFdx(normal.xy), fwidth(normal.yz));
}
