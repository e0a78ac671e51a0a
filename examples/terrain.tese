#version 450
// Lifts each point of a terrain patch to its height. The corners run anticlockwise from (0, 0).
layout(quads, fractional_odd_spacing) in;

layout(location = 0) in vec2 ground[];
layout(location = 0) out vec2 uv;

layout(binding = 0) uniform Camera {
   mat4 view_projection;
   vec3 eye;
};
layout(binding = 1) uniform sampler2D heights;

void main()
{
   uv = mix(mix(ground[0], ground[1], gl_TessCoord.x), mix(ground[3], ground[2], gl_TessCoord.x),
            gl_TessCoord.y);
   gl_Position = view_projection * vec4(uv, textureLod(heights, uv, 0.0).r, 1.0);
}
